"The bytes that a call allocates once it has been compiled."
function allocated(f::F, arguments::Vararg{Any,N}) where {F,N}
    f(arguments...)
    # The first call on a thread makes its frame, and finalizers may run at any time.
    return minimum(_ -> @allocated(f(arguments...)), 1:3)
end

# The interpreter of --compile=min allocates for any call.
Base.JLOptions().compile_enabled == 1 && @testset "a call allocates nothing" begin
    x, y, D = ones(Float32, 2, 3), ones(Float32, 2, 3), DeviceArray(ones(Float32, 2, 3))
    stream, xs = Stream(), [x, y]
    @test allocated(zero!, x) == 0
    @test allocated(D -> (zero!(D; stream); nothing), D) == 0
    @test allocated(x -> (zero!(view(x, 2, :)); nothing), x) == 0
    @test allocated(Ops.softmax!, y, x, 1) == 0
    @test allocated(Ops.add!, y, x, 1, 0.5) == 0
    @test allocated(Ops.reduce_sum!, ones(Float32, 1), x, 1, 2) == 0
    @test allocated(Ops.argmax!, [0, 0, 0], x, 1) == 0
    @test allocated(Ops.index_select!, y, x, 1, [2, 1]) == 0
    @test allocated(foreach_copy!, xs, xs) == 0
    @test allocated(foreach_add!, xs, xs, (1, 2.5)) == 0
    synchronize(stream)
end

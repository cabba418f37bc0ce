# Strict mode and the vendor stand-in defer queued work, so there a missing wait shows.

@testset "a DeviceArray is an array" begin
    D = DeviceArray([1 2; 3 4]')
    D[2, 1] = 7
    @test D == Array(D) == [1 3; 7 4]
    @test contains(repr("text/plain", D), "7  4")
    @test Array(DeviceArray{Float32}(undef, 2, 0)) == zeros(2, 0)
    @test_throws BoundsError D[5]
    @test_throws BoundsError D[0] = 1
    @test_throws BoundsError copyto!(D, collect(1:5))
    @test_throws BoundsError copyto!([1], D)
    @test_throws ArgumentError DeviceArray{String}(undef, 1)
    @test_throws ArgumentError DeviceArray{Int}(undef, -1)
    @test_throws ArgumentError DeviceArray{Int}(undef, 2^40, 2^40)
    test_refused(() -> DeviceArray{UInt8}(undef, 2^60), 207001, "")
end

@testset "copies have their own memory" begin
    D = DeviceArray([1, 2])
    copies = (copy(D), deepcopy(D))
    zero!(D; stream=deepcopy(Stream()))
    @test Array.(copies) == ([1, 2], [1, 2])
    @test Array(D) == [0, 0]
end

@testset "any true byte of a device arrives as a valid Bool" begin
    D = DeviceArray{Bool}(undef, 3)
    foreach_copy!([reinterpret(UInt8, D)], [UInt8[0, 2, 255]])
    @test reinterpret(UInt8, Array(D)) == [0, 1, 1]
end

@testset "streams take turns on an array" begin
    first, second, x, y = Stream(), Stream(), DeviceArray(Int32[5]), DeviceArray(Int32[0])
    foreach_sub_scalar!([x], [x], 1; stream=first)
    foreach_copy!([y], [x]; stream=second)
    zero!(x; stream=first)
    @test (Array(x), Array(y)) == ([0], [4])
end

@testset "host arrays are done with when the call returns" begin
    stream, D, A = Stream(), DeviceArray{Int32}(undef, 2), Int32[1, 2]
    foreach_copy!([D], [A]; stream)
    fill!(A, 9)
    @test foreach_sub_scalar!([A], [D], 1; stream) == [[0, 1]]
end

@testset "queued work outlives its stream and its inputs" begin
    D = DeviceArray{Int}(undef, 64)
    @noinline queue_and_forget(D) = foreach_copy!([D], [DeviceArray(fill(3, 64))]; stream=Stream())
    queue_and_forget(D)
    for _ in 1:2
        GC.gc()
        DeviceArray(fill(4, 64))
    end
    @test Array(D) == fill(3, 64)
end

@testset "finalize ends no stream that is in reach" begin
    stream, D = Stream(), DeviceArray([1])
    zero!(D; stream)
    finalize(stream)
    @test Array(Ops.inplace_adds!(D, 2; stream)) == [2]
end

@testset "what a finalizer has released is refused" begin
    stream, D = Stream(), DeviceArray([1])
    finalize(stream.owner)
    test_refused(() -> zero!(D; stream), INVALID, "finalized")
    finalize(D.buffer)
    test_refused(() -> zero!(D), INVALID, "finalized")
end

@testset "views are fetched whole" begin
    A = sample(3, 4)
    D = DeviceArray(A)
    @test (length(D), ndims(D)) == (12, 2)
    @test Array(view(D, 3:-2:1, 2:3)) == A[3:-2:1, 2:3]
    @test Array(view(D, 2:5)) == A[2:5]
    @test Array(view(D, [3, 1], 2)) == A[[3, 1], 2]
    @test Array(vec(view(D, 1:2, :))) == vec(A[1:2, :])
    @test copyto!(zeros(13), D) == [vec(A); 0]
    misaligned = reinterpret(Float32, view(DeviceArray(ones(UInt8, 9)), 2:9))
    test_refused(() -> zero!(misaligned), INVALID, "align")
end

@testset "the host's view of a DeviceArray keeps it alive" begin
    @noinline shared() = host_array(Ops.inplace_one!(DeviceArray{Int}(undef, 2^10, 2^7)))
    A = shared()
    @test (A !== nothing) == (OpenACLNN.backend() === :cpu && !Raw.openaclnnIsStrict())
    if A !== nothing
        A = vec(A)
        foreach(_ -> (GC.gc(); DeviceArray(fill(2, 2^17))), 1:2)
        @test all(isone, A)
        D = DeviceArray([1, 2])
        host_array(D)[2] = 7
        @test Array(D) == [1, 7] && Base.mightalias(D, host_array(D))
    end
end

@testset "device memory starts the collector" begin
    peak = maximum(1:24) do _
        DeviceArray{UInt8}(undef, 32 * 2^20)
        OpenACLNN.ALLOCATED_BYTES[]
    end
    @test peak <= 10 * 32 * 2^20
end

@testset "a context of the program stays current" begin
    own, current, D = Ref(C_NULL), Ref(C_NULL), DeviceArray([1])
    @test OpenACLNN.Raw.aclrtCreateContext(own, 0) == 0
    zero!(D)
    @test OpenACLNN.Raw.aclrtGetCurrentContext(current) == 0
    @test current[] == own[]
    @test OpenACLNN.Raw.aclrtDestroyContext(own[]) == 0
    @test Array(D) == [0]
end

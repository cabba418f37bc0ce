# Destinations: what is returned, allocated and inferred.

@testset "a call returns the destinations that it was given" begin
    A, values, indices = sample(2, 3), zeros(2, 3), zeros(Int, 2, 3)
    @test Ops.neg!(values, A) === values
    @test Ops.sort!(values, indices, A, 1) === (values, indices)
    @test Ops.rms_norm!(values, A, ones(2)) === values
    @test Ops.sort!(values, undef, A, 1)[2] == indices
end

@testset "undef is allocated where the operands are" begin
    A = Float32[1 2]
    @test Ops.gt_scalar!(undef, A, 1) isa Matrix{Bool}
    @test Ops.add!(undef, A, DeviceArray(A)) isa DeviceArray{Float32,2}
    @test foreach_neg!(undef, [DeviceArray(A)])[1] isa DeviceArray{Float32,2}
    @test foreach_neg!(undef, Iterators.Stateful([A])) == [-A]
    @test isempty(foreach_neg!(undef, []))
end

@testset "infer tells, and writes nothing" begin
    A, values = sample(2, 3), zeros(1, 3)
    @test infer(Ops.matmul!, undef, A, A') == (eltype=Float64, size=(2, 2))
    @test infer(Ops.tril!, undef, A) == (eltype=Float64, size=(2, 3))
    @test infer(Ops.max_dim!, values, undef, A, 1) == (eltype=Int64, size=(1, 3))
    @test infer(foreach_div!, undef, [[1, 2]], 2) == [(eltype=Float32, size=(2,))]
    @test iszero(values)
    @test_throws AclError infer(Ops.matmul!, undef, A, A)
    @test_throws ArgumentError Ops.inplace_relu!(1.0)
end

@testset "an iterator may call operators, and drop what it has given" begin
    function member(i)
        GC.gc(false)
        return Ops.muls!(undef, fill(1.0, 64), i)
    end
    @test Ops.cat!(zeros(192), (member(i) for i in 1:3), 1) == repeat(1:3; inner=64)
end

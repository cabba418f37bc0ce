# Dimensions count from 1, as in Base. The extents differ, so that a wrong one shows in the size.

const X = sample(4, 2, 6)

softmax(A; dims) = exp.(A) ./ sum(exp.(A); dims)
half(A, dim, which) = copy(selectdim(A, dim, (1:(size(A, dim) ÷ 2)) .+ which * size(A, dim) ÷ 2))

@testset "dimension $dim" for dim in 1:3
    p, n = softmax(X; dims=dim), size(X, dim)
    @test Ops.softmax!(similar(X), X, dim) ≈ p
    @test Ops.log_softmax!(undef, X, dim) ≈ log.(p)
    @test Ops.softmax_backward!(undef, X, p, dim) ≈ p .* (X .- sum(X .* p; dims=dim))
    @test Ops.cumsum!(undef, X, dim) ≈ cumsum(X; dims=dim)
    @test Ops.cumprod!(undef, X, dim) ≈ cumprod(X; dims=dim)
    @test Ops.prod_dim!(undef, X, dim) ≈ prod(X; dims=dim)
    @test Ops.glu!(undef, X, dim) ≈ half(X, dim, 0) ./ (1 .+ exp.(-half(X, dim, 1)))
    @test Ops.cat!(undef, [half(X, dim, 0), half(X, dim, 1)], dim) == X
    planes = (X[:, :, 1], p[:, :, 1])
    @test Ops.stack!(undef, planes, dim) == stack(planes; dims=dim)
    doubled = selectdim(X, dim, repeat(1:n; inner=2))
    @test Ops.repeat_interleave_int_with_dim!(undef, X, 2, dim, 2n) == doubled
    @test Ops.repeat_interleave_grad!(undef, copy(doubled), fill(2, n), dim) == 2X
end

@testset "dimensions $dims" for dims in (2, (1, 3), [3, 2], :)
    whole = dims isa Colon ? (1, 2, 3) : dims
    total = sum(X; dims=whole)
    @test Ops.reduce_sum!(undef, X, dims) ≈ total
    @test Ops.mean!(similar(total), X, dims) ≈ total * (length(total) / length(X))
    @test Ops.amax!(undef, X, dims) == maximum(X; dims=whole)
    @test Ops.norm!(undef, X, 1, dims) ≈ total
    @test Ops.flip!(undef, X, dims) == reverse(X; dims=Tuple(whole))
end

@testset "dimensions may be spelt out, or left out" begin
    @test Ops.reduce_sum!(zeros(2), X, 1, 3) ≈ vec(sum(X; dims=(1, 3)))
    @test Ops.reduce_sum!(undef, X, 1; keepdim=false) ≈ sum(X; dims=1)[1, :, :]
    @test Ops.reduce_sum!(fill(0.0), X)[] ≈ sum(X)
    @test Ops.reduce_sum!(undef, fill(2.0)) == fill(2.0)
    @test Ops.var_correction!(undef, [1.0 3; 5 5], 2) == [2; 0;;]
end

@testset "totals are as wide as in Base" begin
    @test Ops.reduce_sum!(undef, Int8[100, 100]) == [200]
    @test Ops.cumsum!(undef, [true, true], 1) == [1, 2]
    @test Ops.mean!(undef, [1, 2]) == [1.5]
    @test Ops.reduce_sum!([0.0], Float16[2048, 1]) == [2049]
    @test_throws AclError Ops.reduce_sum!([0], [0.5, 0.5])
end

@testset "lists with an entry for each dimension" begin
    @test Ops.permute!(undef, X, (2, 3, 1)) == permutedims(X, (2, 3, 1))
    @test Ops.permute!(undef, X, (1, 3, 2)) == permutedims(X, (1, 3, 2))
    @test Ops.repeat!(undef, [1 2; 3 4], (1, 2, 3)) == repeat([1 2; 3 4], 1, 2, 3)
    @test Ops.roll!(undef, X, (1, -2), (1, 3)) == circshift(X, (1, 0, -2))
    @test Ops.roll!(undef, X, (1, 0, 2), :) == circshift(X, (1, 0, 2))
end

@testset "no dimension wraps" for dim in (0, -1, 4, typemin(Int))
    out = zeros(size(X))
    test_refused(() -> Ops.softmax!(out, X, dim), INVALID, "dim is $dim, outside 1:3")
    test_refused(() -> Ops.flip!(out, X, 1, dim), INVALID, "dims[2] is $dim, outside 1:3")
    @test iszero(out)
end

@testset "what is no dimension is refused" begin
    test_refused(() -> Ops.softmax!(undef, X, 1.0), INVALID, "dim is of type Float64")
    test_refused(() -> Ops.softmax!(undef, X, true), INVALID, "dim is of type Bool")
    test_refused(() -> Ops.reduce_sum!(undef, X, ()), INVALID, "dims is empty")
end

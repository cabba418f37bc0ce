# Indices count from 1, on their way in and on their way out.

"`A[index[I], ...]` for each `I`, with the index at `dim`."
function gathered(A, dim, index)
    return [A[Base.setindex(Tuple(I), index[I], dim)...] for I in CartesianIndices(index)]
end

@testset "results along dimension $dim" for dim in 1:2
    A = sample(3, 5)
    sorted, n = sort(A; dims=dim), size(A, dim)
    at(positions) = copy(selectdim(sorted, dim, positions))
    @test gathered(A, dim, Ops.argmax!(undef, A, dim)) == at(n:n)
    @test gathered(A, dim, Ops.argmin!(undef, A, dim)) == at(1:1)
    @test gathered(A, dim, Ops.argsort!(zeros(Int32, 3, 5), A, dim)) == sorted
    for (expected, (values, indices)) in Any[
        sorted => Ops.sort!(undef, undef, A, dim),
        at(n:-1:(n - 1)) => Ops.topk!(undef, undef, A, 2, dim),
        at(2:2) => Ops.kthvalue!(undef, undef, A, 2, dim),
        at(n:n) => Ops.max_dim!(undef, undef, A, dim),
        at(cld(n, 2):cld(n, 2)) => Ops.median_dim!(undef, undef, A, dim),
        accumulate(max, A; dims=dim) => Ops.cummax!(undef, undef, A, dim),
    ]
        @test values == gathered(A, dim, indices) == expected
    end
end

@testset "indices along dimension $dim" for dim in 1:2
    A, picks = sample(3, 5), [3, 1]
    index, slices = rand(rng, 1:size(A, dim), 3, 5), copy(selectdim(A, dim, picks))
    @test Ops.gather!(undef, A, dim, index) == gathered(A, dim, index)
    @test Ops.index_select!(undef, A, dim, picks) == slices
    @test Ops.gather_v2!(undef, A, dim, index) == (dim == 1 ? A[index, :] : A[:, index])

    added = zero(A)
    for I in CartesianIndices(index)
        added[Base.setindex(Tuple(I), index[I], dim)...] += A[I]
    end
    @test Ops.scatter_add!(undef, zero(A), dim, index, A) ≈ added
    @test Ops.inplace_scatter!(zero(A), dim, index, A; reduce=:add) ≈ added
    @test Ops.scatter_value!(undef, zero(A), dim, index, 1) == (added .> 0)

    marks = zero(A)
    selectdim(marks, dim, picks) .= 1
    @test Ops.index_fill!(undef, zero(A), dim, picks, 1) == marks
    @test Ops.inplace_index_fill_tensor!(zero(A), dim, (3, 1), 1) == marks
    @test Ops.index_copy!(undef, zero(A), dim, picks, slices) == marks .* A
    @test Ops.index_add!(undef, zero(A), dim, picks, slices, 2) == 2marks .* A
end

@testset "linear indices, and columns" begin
    A, index = sample(3, 4), [4 1; 2 4]
    @test Ops.take!(undef, A, index) == A[index]
    @test Ops.take!(undef, A, 12:-5:1) == A[12:-5:1]
    @test Array(Ops.take!(undef, A, view(DeviceArray(UInt8.(index)), 2, :))) == A[[2, 4]]
    @test Ops.inplace_put!([1 2; 3 4], [2], [9]) == [1 2; 9 4]
    @test Ops.embedding!(undef, A, index) == A[:, index]
    uses(; padding_idx) = Ops.embedding_dense_backward!(undef, ones(1, 2, 2), index, 4; padding_idx)
    @test (uses(; padding_idx=0), uses(; padding_idx=1)) == ([1 1 0 2], [0 1 0 2])
    @test Ops.embedding_renorm!([3.0 3; 4 4], [2], 1, 2) ≈ [3 0.6; 4 0.8] rtol = 1e-6
    @test Ops.repeat_interleave_tensor!(undef, [2, 0, 1], 3) == [1, 1, 3]
end

@testset "classes" begin
    scores, classes = sample(3, 2), [3, 1]
    @test Ops.one_hot!(undef, classes, 3, 1, 0, 1) == [0 1; 0 0; 1 0]
    @test Ops.one_hot!(undef, classes, 3, 1, 0, 2) == [0 0 1; 1 0 0]
    loss(classes; options...) = Ops.nll_loss!(undef, undef, scores, classes; options...)[1]
    @test loss(classes; reduction=:none) == -[scores[3, 1], scores[1, 2]]
    @test loss(classes; ignore_index=1)[] == loss([3, 0]; ignore_index=0)[] == -scores[3, 1]
    test_refused(() -> loss([2, 0]), INVALID, "target[2] is 0, outside 1:3")
    pixels = sample(2, 1, 3, 1)
    each, _ = Ops.nll_loss2d!(undef, undef, pixels, [3; 1;;;]; reduction=:none)
    @test vec(each) == -[pixels[1, 1, 3, 1], pixels[2, 1, 1, 1]]
end

@testset "searches" begin
    sequence, values = [1, 3, 3, 7], [0, 3, 9]
    @test Ops.search_sorted!(undef, sequence, values) == [1, 2, 5]
    @test Ops.search_sorted!(undef, sequence, values; right=true) == [1, 4, 5]
    @test Ops.search_sorted!(undef, reverse(sequence), values; sorter=4:-1:1) == [1, 2, 5]
    @test Ops.search_sorted!(undef, [1 5; 3 7], [2 2]) == [2 1]
end

@testset "maxima of windows" begin
    x = sample(4, 3, 1)
    maxima, where = Ops.max_pool2d_with_indices!(undef, undef, x, (2, 3))
    @test maxima == x[where] == [maximum(x[1:2, :, :]); maximum(x[3:4, :, :]);;;]
    back = Ops.max_pool2d_with_indices_backward!(undef, maxima, x, where, (2, 3))
    @test back == x .* in.(x, Ref(maxima))
    @test Ops.adaptive_max_pool2d!(undef, undef, x, (2, 1)) == (maxima, where)
end

@testset "sizes that depend on the data, in a $place" for place in (Array, DeviceArray)
    A = [0 5 0; 7 5 2]
    found, mask = stack(Tuple.(findall(!iszero, A))), A .> 4
    @test Array(Ops.nonzero!(undef, place(A))) == found
    @test Array(Ops.nonzero_v2!(place(zeros(Int, 12)), A; stream=Stream())) == found'
    @test size(Ops.nonzero!(undef, place(zero(A)))) == (2, 0)
    @test Array(Ops.masked_select!(undef, place(A), mask)) == A[mask]
    values, inverse, counts = map(Array, Ops.unique2!(undef, undef, undef, place(A)))
    @test (values, values[inverse], counts) == ([0, 2, 5, 7], A, [2, 1, 2, 1])
    columns, inverse, _ = map(Array, Ops.unique_dim!(undef, undef, undef, place([2 1 2; 0 3 0]), 2))
    @test (columns, inverse) == ([1 2; 3 0], [2, 1, 2])
    @test Array(Ops.unique_consecutive!(undef, undef, undef, place(A))[1]) == [0, 7, 5, 0, 2]
end

@testset "a result is packed into its destination" begin
    room = zeros(Int, 4)
    Ops.masked_select!(room, [1, 2, 3], [true, false, true])[2] = 9
    @test room == [1, 9, 0, 0]
    @test_throws AclError Ops.masked_select!(zeros(Int, 1), [1, 2], [true, true])
end

@testset "no index wraps" for bad in (0, -1, 4, typemax(UInt))
    A, out = [1, 2, 3], [0]
    test_refused(() -> Ops.take!(out, A, [bad]), INVALID, "index[1] is $bad, outside 1:3")
    test_refused(() -> Ops.inplace_index_fill!(A, 1, [bad], 0), INVALID, "outside 1:3")
    test_refused(() -> Ops.inplace_index_fill_tensor!(A, 1, [bad], 0), INVALID, "outside 1:3")
    @test (A, out) == ([1, 2, 3], [0])
end

@testset "what cannot hold an index is refused" begin
    test_refused(() -> Ops.take!(undef, [1], [true]), INVALID, "index[1] is of type Bool")
    test_refused(() -> Ops.take!(undef, [1], [1.0]), INVALID, "index[1] is of type Float64")
    test_refused(() -> Ops.argmax!(Int8[0], collect(1:128), 1), INVALID, "out holds Int8")
end

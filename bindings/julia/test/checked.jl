# The module `Checked`, with one operator for each kind of argument.

@testset "a scalar may be $(repr(alpha))" for alpha in (2, 2.0f0, big(2), 2//1)
    xs = [Float32[1, 2], Float32[3]]
    Checked.foreach_add_list_v2!(xs, [Float32[10, 20], Float32[30]], alpha, xs)
    @test xs == [[21, 42], [63]]
end

@testset "a scalar keeps its value, or is refused" begin
    A, out, norm = [1, 9, 2], [0.0], fill(0.0f0)
    Checked.inplace_adds!(@view(A[3:-2:1]), 2^62 + 1, true)
    test_refused(() -> Checked.inplace_adds!(A, big(2)^64, 1), INVALID, "range of UInt64")
    test_refused(() -> Checked.inplace_adds!(A, -big(2)^64, 1), INVALID, "range of Int64")
    test_refused(() -> Checked.inplace_adds!(A, big"1e400", 1), INVALID, "range of Float64")
    test_refused(() -> Checked.inplace_adds!(A, "1", 1), INVALID, "other is of type String")
    test_refused(() -> Checked.inplace_adds!(A, 1im, 1), INVALID, "other")
    test_refused(() -> Checked.inplace_adds!(A, 1, 0.5), INVALID, "alpha is 0.5")
    @test A == [2^62 + 2, 9, 2^62 + 3]

    Checked.muls!([1.0], UInt64(2)^63, out)
    Checked.foreach_norm!([Float32[3, -4]], Inf, [norm])
    @test (out[], norm[]) == (2.0^63, 4)
end

@testset "each member may have a number of its own" begin
    xs, outs = [Float32[2, 4], Float32[3]], [Float32[0, 0], Float32[0]]
    divide(scalars) = Checked.foreach_div_scalar_list!(xs, scalars, outs)
    divide((2, 0.5))
    @test_throws "scalars has 1 elements" divide([1])  # with the vendor's status on an NPU
    test_refused(() -> divide([1, nothing]), INVALID, "scalars[2] is of type Nothing")
    @test outs == [[1, 2], [6]]
    Checked.foreach_addcmul_scalar_list!(xs, xs, xs, Float32[1, 2], outs)
    @test outs == [[6, 20], [21]]
end

@testset "operands in place are read and written" begin
    grads, found = [Float32[2, 4]], Float32[7]
    Checked.foreach_non_finite_check_and_unscale!(grads, found, Float32[0.5])
    @test (grads, found) == ([[1, 2]], [7])
end

@testset "queued work outlives its scalars" begin
    stream, Ds = Stream(), [DeviceArray(Float32[1, 2])]
    foreach(factor -> Checked.foreach_mul_scalar_list!(Ds, [factor], Ds; stream), (2, 3))
    @test Array(Ds[1]) == [6, 12]
end

@testset "an int array and a data type" begin
    A, out = [1.5 2.5; 3.5 4.5], zeros(2)
    sum_over(dims, T) = Checked.reduce_sum!(A, dims, false, T, out)
    sum_over([0], Int64)  # the library's first axis is Julia's last
    test_refused(() -> sum_over([2], Int64), INVALID, "dims[0] is 2")
    test_refused(() -> sum_over([0.5], Int64), INVALID, "dims[0]")
    test_refused(() -> sum_over(nothing, Int64), INVALID, "not a collection")
    test_refused(() -> sum_over([0], 9), INVALID, "dtype is of type Int64, not a type")
    @test out == [3, 7]
end

@testset "the longest signature, with a string and absent arguments" begin
    query, value, out = ones(Float32, 2, 1, 1, 1), Float32[3; 4;;;;], zeros(Float32, 2, 1, 1, 1)
    absent, options = fill(nothing, 21), (1, 1.0, 65535, 65535, "BNSD", 1, 0, 0, 0, 0, false, 0, 0)
    attend = Checked.fused_infer_attention_score_v2!
    attend(query, [query], [value], absent..., options..., out, nothing)
    @test out == value
end

@testset "what C cannot hold is refused" begin
    A = ones(2, 2)
    test_refused(() -> Checked.mm!(A, A, copy(A), 128), INVALID, "cubeMathType is 128")
    test_refused(() -> Checked.inplace_normal!(A, 1e39, 1, 0, 0), INVALID, "mean")
    test_refused(() -> Checked.gelu_backward_v2!(A, A, "a\0b", A), INVALID, "null character")
    @test all(isone, A)
end

@testset "a convolution is a correlation on (width, channels, samples)" begin
    x, w = sample(5, 2, 1), sample(2, 2, 3)
    y = Checked.convolution!(x, w, nothing, [1], [0], [1], false, [0], 1, undef, 0)
    @test y ≈ [dot(x[i:(i + 1), :, 1], w[:, :, c]) for i in 1:4, c in 1:3, _ in 1:1]
    @test !isdefined(Ops, :convolution!)
end

# Operators of each file of spec/ against Base. Those with dimensions or indices are in their own
# files, and convolution and attention, which are only in `Checked`, in checked.jl.

sigmoid(x) = 1 / (1 + exp(-x))
average(A; dims) = sum(A; dims) ./ (length(A) ÷ length(sum(A; dims)))

function standardised(A; dims)
    centred = A .- average(A; dims)
    return centred ./ sqrt.(average(centred .^ 2; dims) .+ 1e-5)
end

@testset "element by element, leading dimensions align" begin
    A, B, v = sample(3, 3), sample(3, 3), sample(3)
    @test Ops.add!(similar(A), A, v, 2) ≈ A .+ 2 .* v
    @test Ops.sub!(undef, v', v) ≈ v' .- v
    @test Ops.mul!(undef, A, 3) ≈ 3A
    @test Ops.inplace_addcmul!(copy(A), B, v) ≈ A .+ B .* v
    @test Ops.div_mods!(undef, [-7, 7], 2, :floor) == [-4, 3]
    @test Ops.div_mods!(undef, [-7, 7], 2, :trunc) == [-3, 3]
    @test Ops.exp!(undef, A) ≈ exp.(A)
    @test Ops.silu!(undef, A) ≈ A .* sigmoid.(A)
    @test Ops.gelu_v2!(undef, 1.0; approximate=:tanh)[] ≈ (1 + tanh(sqrt(2 / pi) * 1.044715)) / 2
    @test Ops.lt_tensor!(undef, A, v) == (A .< v)
    @test Ops.s_where!(undef, v .> 0.4, A, B) == ifelse.(v .> 0.4, A, B)
    @test Ops.clamp!(undef, A, nothing, 0.5) == min.(A, 0.5)
    test_refused(() -> Ops.div_mods!(A, A, 2, :up), INVALID, "mode is :up, not one of")
    @test_throws AclError Ops.add!(undef, sample(2, 3), v)
end

@testset "matrix products" begin
    A, B, C, u, v = sample(2, 3), sample(3, 4), sample(2, 4), sample(2), sample(3)
    @test Ops.matmul!(similar(C), A, B) ≈ Ops.mm!(undef, A, B) ≈ A * B
    @test Ops.matmul!(undef, A, v) ≈ Ops.mv!(undef, A, v) ≈ A * v
    @test Ops.matmul!(undef, u, A) ≈ A' * u
    @test Ops.dot!(undef, v, v)[] ≈ dot(v, v)
    @test Ops.ger!(undef, u, v) ≈ u * v'
    @test Ops.addr!(undef, u, u, v; alpha=2) ≈ u .+ 2u * v'
    @test Ops.inplace_addr!(copy(A), u, v) ≈ A + u * v'
    @test Ops.addmm!(undef, u, A, B; beta=3, alpha=2) ≈ 3u .+ 2A * B
    @test Ops.inplace_addmm!(copy(C), A, B) ≈ C + A * B
    @test Ops.addmv!(undef, u, A, v; beta=3, alpha=2) ≈ 3u + 2A * v

    As, Bs = sample(2, 3, 5), sample(3, 4, 5)
    products = stack(As[:, :, b] * Bs[:, :, b] for b in 1:5)
    @test Ops.batch_mat_mul!(undef, As, Bs) ≈ Ops.matmul!(undef, As, Bs) ≈ products
    @test Ops.matmul!(undef, As, v) ≈ stack(As[:, :, b] * v for b in 1:5)
    @test Ops.baddbmm!(undef, C, As, Bs) ≈ C .+ products
    @test Ops.inplace_baddbmm!(copy(products), As, Bs) ≈ 2products
    total = C + sum(products; dims=3)[:, :, 1]
    @test Ops.addbmm!(undef, C, As, Bs) ≈ Ops.inplace_addbmm!(copy(C), As, Bs) ≈ total

    T = sample(3, 3) + I
    x, whole = Ops.triangular_solve!(undef, undef, B, T)
    @test triu(T) * x ≈ B && whole == T
    @test tril(T)' * Ops.triangular_solve!(x, whole, B, T; upper=false, transpose=true)[1] ≈ B
end

@testset "triangles, with diagonal $k" for k in -1:1
    A, As = sample(3, 4), sample(3, 4, 2)
    @test Ops.tril!(undef, A, k) == Ops.inplace_tril!(copy(A), k) == tril(A, k)
    @test Ops.triu!(similar(A), A, k) == Ops.inplace_triu!(copy(A), k) == triu(A, k)
    @test Ops.tril!(undef, As, k)[:, :, 2] == tril(As[:, :, 2], k)
end

@testset "an extent of 1 in a destination transposes nothing" begin
    A, out = sample(2, 2), zeros(1, 2, 2)
    test_refused(() -> Ops.tril!(out, A), INVALID, "matrices of size (1, 2), but needs (2, 2)")
    test_refused(() -> Ops.triu!(out, A), INVALID, "out has matrices")
    test_refused(() -> Ops.triangular_solve!(undef, out, A, A), INVALID, "m_out has matrices")
    columns = reshape(A, 2, 1, 2)
    test_refused(() -> Ops.triangular_solve!(zero(A), undef, columns, A), INVALID, "x_out has")
    @test iszero(out)
    @test Ops.tril!(zeros(2, 2, 1), A)[:, :, 1] == tril(A)
    @test Ops.triangular_solve!(zeros(2), undef, A[:, 1:1], A)[1] ≈ triu(A) \ A[:, 1]
end

@testset "creation" begin
    @test Ops.arange!(undef, 1, 5, 1) == 1:4
    @test Ops.eye!(zeros(2, 3), 2, 3) == [1 0 0; 0 1 0]
    @test Ops.linspace!(zeros(5), 0, 1, 5) == 0:0.25:1
    @test Ops.inplace_fill_scalar!(zeros(2), 3) == [3, 3]
    @test Ops.cast!(zeros(Float32, 1), [0.1]) == [0.1f0]
end

@testset "pads go by dimension" begin
    A = sample(3, 4, 1)
    @test Ops.constant_pad_nd!(undef, [1 2], (1, 0, 0, 2), 9) == [9 9 9 9; 1 2 9 9]
    @test Ops.reflection_pad2d!(undef, A, (1, 0, 0, 2)) == A[[2, 1, 2, 3], [1, 2, 3, 4, 3, 2], :]
    @test Ops.circular_pad1d!(undef, A, (0, 1)) == A[[1, 2, 3, 1], :, :]
end

@testset "norms have samples last" begin
    x, w, b = sample(2, 3, 4, 5), sample(2, 3), sample(2, 3)
    @test Ops.layer_norm!(undef, x, (2, 3), w, b) ≈ standardised(x; dims=(1, 2)) .* w .+ b
    _, means, rstd = Ops.layer_norm!(undef, x, (2, 3); mean_out=undef, rstd_out=undef)
    @test means ≈ average(x; dims=(1, 2))
    dbias = Ops.layer_norm_backward!(nothing, nothing, undef, x, x, (2, 3), means, rstd, w, b)
    @test dbias ≈ sum(x; dims=(3, 4))[:, :, 1, 1]
    @test Ops.rms_norm!(undef, x, w) ≈ x ./ sqrt.(average(x .^ 2; dims=(1, 2)) .+ 1e-5) .* w
    grouped = reshape(standardised(reshape(x, 2, 6, 2, 5); dims=(1, 2)), size(x))
    @test Ops.group_norm!(undef, x, nothing, nothing, 2) ≈ grouped
    running = zeros(4)
    y, _, _ = Ops.batch_norm!(undef, undef, undef, x, nothing, nothing, running, ones(4), true, 1)
    @test y ≈ standardised(x; dims=(1, 2, 4))
    @test running ≈ vec(average(x; dims=(1, 2, 4)))
end

@testset "losses" begin
    A, B = sample(2, 3), sample(2, 3)
    @test Ops.mse_loss!(undef, A, B)[] ≈ sum(abs2, A - B) / 6
    @test Ops.l1_loss!(undef, A, B; reduction=:sum)[] ≈ sum(abs, A - B)
    @test Ops.l1_loss!(undef, A, B; reduction=:none) ≈ abs.(A - B)
    loss, _ = Ops.softmax_cross_entropy_with_logits!(undef, undef, A, B)
    @test loss ≈ -vec(sum(B .* (A .- log.(sum(exp.(A); dims=1))); dims=1))
end

@testset "windows and sizes go by dimension" begin
    x = sample(4, 6, 2, 1)
    blocks = reshape(x, 2, 2, 3, 2, 2, 1)
    means = reshape(average(blocks; dims=(1, 3)), 2, 2, 2, 1)
    @test Ops.avg_pool2d!(undef, x, (2, 3)) ≈ means
    @test Ops.adaptive_avg_pool2d!(undef, x, (1, 6)) ≈ average(x; dims=1)
    @test Ops.avg_pool2d!(undef, x, 1; stride=(1, 2)) == x[:, 1:2:end, :, :]
    @test Ops.upsample_nearest2d!(undef, x, (8, 6)) == x[[1, 1, 2, 2, 3, 3, 4, 4], :, :, :]
    @test Ops.upsample_nearest2d_backward!(undef, x, (4, 6), (2, 2, 2, 1)) ≈ 6means
    @test Ops.upsample_nearest2d_v2!(undef, x, (3, 6); scale_w=2) == x[[1, 1, 2], :, :, :]
end

@testset "rotation pairs along the first dimension" begin
    x = Float32.(sample(4, 2))
    rotated(mode) = Ops.rotary_position_embedding!(undef, x, zero(x), one.(x), mode)
    @test rotated(:halves) == [-x[3:4, :]; x[1:2, :]]
    @test rotated(:neighbours) == [-1, 1, -1, 1] .* x[[2, 1, 4, 3], :]
end

@testset "random numbers" begin
    draws = Ops.inplace_uniform!(zeros(1000), 2, 4, 1)
    @test 2 <= minimum(draws) < 2.1 && 3.9 < maximum(draws) < 4
    @test draws == Ops.inplace_uniform!(zeros(1000), 2, 4, 1)
    @test draws != Ops.inplace_uniform!(zeros(1000), 2, 4, 2)
    @test sort(Ops.randperm!(zeros(Int, 9), 9, 1)) == 1:9
    @test Ops.multinomial!(undef, [0.0 1; 0 0; 1 0], 2, 1; replacement=true) == [3 1; 3 1]
end

@testset "a step of AdamW" begin
    w, g = sample(3), [1.0, -2, 3]
    stepped, m, v = Ops.apply_adam_wv2!(copy(w), zeros(3), zeros(3), g, 0; lr=0.5, weight_decay=0)
    @test stepped ≈ w - 0.5sign.(g) rtol = 1e-5
    @test [m; v] ≈ [0.1g; 0.001g .^ 2] rtol = 1e-5
end

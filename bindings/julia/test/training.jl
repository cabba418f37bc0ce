# examples/julia/train.jl, against the same steps in Base.

module Example
include("../../../examples/julia/train.jl")
end

function gradients_in_base((W1, b1, W2, b2), x, classes)
    h = tanh.(W1 * x .+ b1)
    p = exp.(W2 * h .+ b2)
    p ./= sum(p; dims=1)
    marks = (1:2) .== classes'
    dz = (p .- marks) ./ length(classes)
    dh = (W2' * dz) .* (1 .- h .^ 2)
    loss = -sum(log.(p[marks])) / length(classes)
    return Matrix{Float64}[dh * x', sum(dh; dims=2), dz * h', sum(dz; dims=2)], loss
end

@testset "the example trains as Base does" begin
    (points, classes), ours = Example.quadrants(40), Example.initial_weights(4)
    columns(arrays) = Matrix{Float64}[reshape(Array(A), size(A, 1), :) for A in arrays]
    weights, average = columns(ours), columns(ours)
    means, squares = zero.(weights), zero.(weights)
    steps, lr, limit, decay = 12, 0.05, 0.1f0, 0.9
    losses, norms = Float64[], Float64[]
    for t in 1:steps
        grads, loss = gradients_in_base(weights, Float64.(points), classes)
        push!(losses, loss)
        push!(norms, norm(grads))
        for (w, m, v, g, a) in zip(weights, means, squares, grads, average), i in eachindex(w)
            clipped = g[i] * min(1, limit / norms[t])
            m[i] = 0.9m[i] + 0.1clipped
            v[i] = 0.999v[i] + 0.001clipped^2
            w[i] -= lr * (0.01w[i] + m[i] / (1 - 0.9^t) / (sqrt(v[i] / (1 - 0.999^t)) + 1e-8))
            a[i] += (1 - decay) * (w[i] - a[i])
        end
    end
    @test minimum(norms) < limit < maximum(norms)
    smoothed, loss = Example.train!(ours, points, classes; steps, lr, limit, decay)
    @test loss ≈ losses[end] rtol = 1e-4
    @test loss < losses[1]
    @test columns(ours) ≈ weights rtol = 1e-3
    @test columns(smoothed) ≈ average rtol = 1e-3
end

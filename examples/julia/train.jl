# Trains a small classifier with the operators alone: AdamW, gradient clipping and a moving average
# of the weights. Everything stays on the device, and each step is queued on one stream.

using OpenACLNN
using OpenACLNN: Ops

"Points of the square, one to a column. Their class is 2 if their coordinates differ in sign."
function quadrants(count)
    points = Array(Ops.inplace_uniform!(DeviceArray{Float32}(undef, 2, count), -1, 1, 0))
    return points, [x * y < 0 ? 2 : 1 for (x, y) in eachcol(points)]
end

function initial_weights(hidden)
    sizes = [(hidden, 2), (hidden,), (2, hidden), (2,)]
    return DeviceArray[
        Ops.inplace_normal!(DeviceArray{Float32}(undef, dims), 0, 0.5, seed) for
        (seed, dims) in enumerate(sizes)
    ]
end

"The hidden layer, and the logarithm of each class's probability."
function forward((W1, b1, W2, b2), x; stream=nothing)
    h = Ops.inplace_tanh!(Ops.addmm!(undef, b1, W1, x; stream); stream)
    return h, Ops.log_softmax!(undef, Ops.addmm!(undef, b2, W2, h; stream), 1; stream)
end

"Writes the gradient of the loss into `grads`, and returns the loss."
function backward!(grads, weights, x, classes; stream)
    h, scores = forward(weights, x; stream)
    loss, total = Ops.nll_loss!(undef, undef, scores, classes; stream)
    dscores = Ops.nll_loss_backward!(undef, 1.0f0, scores, classes, total; stream)
    dz = Ops.log_softmax_backward!(undef, dscores, scores, 1; stream)
    dh = Ops.tanh_backward!(undef, Ops.matmul!(undef, weights[3]', dz; stream), h; stream)
    for (dW, db, dout, input) in ((grads[1], grads[2], dh, x), (grads[3], grads[4], dz, h))
        Ops.matmul!(dW, dout, input'; stream)
        Ops.reduce_sum!(db, dout, 2; stream)
    end
    return loss
end

"Scales `grads` down if their norm is above `limit`."
function clip!(grads, limit; stream)
    norms = foreach_norm!(DeviceArray{Float32}(undef, length(grads)), grads; stream)
    total = Ops.norm!(undef, norms, 2; keepdim=false, stream)
    factor = Ops.inplace_clamp_max!(Ops.div!(undef, limit, total; stream), 1; stream)
    return foreach_mul!(grads, grads, factor; stream)
end

"Returns the moving average of `weights`, and the loss before the last step."
function train!(weights, points, classes; steps, lr=0.05, limit=0.25f0, decay=0.9)
    stream, x, loss = Stream(), DeviceArray(points), nothing
    grads, means, squares = (foreach_zero!(map(copy, weights); stream) for _ in 1:3)
    average = map(copy, weights)
    for step in 1:steps
        loss = backward!(grads, weights, x, classes; stream)
        clip!(grads, limit; stream)
        for (w, m, v, g) in zip(weights, means, squares, grads)
            Ops.apply_adam_wv2!(w, m, v, g, step - 1; lr, stream)
        end
        foreach_lerp!(average, average, weights, 1 - decay; stream)
    end
    synchronize(stream)
    return average, loss[]
end

function main()
    points, classes = quadrants(200)
    average, loss = train!(initial_weights(8), points, classes; steps=150)
    _, scores = forward(average, DeviceArray(points))
    guesses = Ops.argmax!(similar(classes), scores, 1)
    right = count(guesses .== classes)
    println("loss ", loss, "; right: ", right, " of ", length(classes))
    println(right >= 190 ? "learnt" : "failed to learn")
end

abspath(PROGRAM_FILE) == (@__FILE__) && main()

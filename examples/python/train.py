"""Trains a small network to tell three spirals apart, with openaclnn's operators alone."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

import openaclnn
from openaclnn import ops

Array = NDArray[Any]

CLASSES, HIDDEN = 3, 32
RATE, DECAY, LIMIT = 0.05, 0.01, 0.25
MEAN, IGNORED = 1, -100  # the reduction of a loss, and a label that no point has


def spirals(count: int = 300) -> tuple[Array, Array]:
    labels = np.arange(count) % CLASSES
    radii = np.linspace(0.1, 1, count)
    angles = 4 * radii + 2 * np.pi * labels / CLASSES
    return np.stack([radii * np.cos(angles), radii * np.sin(angles)], 1).astype("f4"), labels


def initial_parameters() -> list[Array]:
    shapes = (2, HIDDEN), (HIDDEN,), (HIDDEN, CLASSES), (CLASSES,)
    return [
        ops.inplace_normal(np.empty(shape, np.float32), 0, 0.5, seed, 0)
        for seed, shape in enumerate(shapes)
    ]


def forward(parameters: list[Array], points: Array) -> tuple[Array, Array]:
    """The hidden layer, and the logarithm of each class's probability."""
    w1, b1, w2, b2 = parameters
    hidden = ops.tanh(ops.addmm(b1, points, w1, 1, 1))
    return hidden, ops.log_softmax(ops.addmm(b2, hidden, w2, 1, 1), -1)


def gradients(parameters: list[Array], points: Array, labels: Array) -> tuple[float, list[Array]]:
    hidden, scores = forward(parameters, points)
    loss, count = ops.nll_loss(scores, labels, None, MEAN, IGNORED)
    d_scores = ops.nll_loss_backward(1.0, scores, labels, None, MEAN, IGNORED, count)
    d_second = ops.log_softmax_backward(d_scores, scores, -1)
    d_first = ops.tanh_backward(ops.mm(d_second, parameters[2].T), hidden)
    return float(loss), [
        ops.mm(points.T, d_first),
        ops.reduce_sum(d_first, 0, False, "float32"),
        ops.mm(hidden.T, d_second),
        ops.reduce_sum(d_second, 0, False, "float32"),
    ]


def clip(grads: list[Array]) -> None:
    [norm] = openaclnn.foreach_norm([openaclnn.stack(openaclnn.foreach_norm(grads))])
    openaclnn.foreach_mul(grads, min(1, LIMIT / (float(norm) + 1e-6)), out=grads)


def train(parameters: list[Array], points: Array, labels: Array, steps: int) -> list[float]:
    """Takes steps of AdamW, and returns the loss before each."""
    means, squares = (openaclnn.foreach_zero_(map(np.empty_like, parameters)) for _ in range(2))
    losses = []
    for step in range(steps):
        loss, grads = gradients(parameters, points, labels)
        clip(grads)
        for x, mean, square, grad in zip(parameters, means, squares, grads, strict=True):
            ops.apply_adam_wv2(
                x, mean, square, None, grad, step, RATE, 0.9, 0.999, DECAY, 1e-8, False, False
            )
        losses.append(loss)
    return losses


def main() -> None:
    points, labels = spirals()
    parameters = initial_parameters()
    losses = train(parameters, points, labels, 200)
    guesses = ops.arg_max(forward(parameters, points)[1], -1, False)
    right = ops.reduce_sum(ops.eq_tensor(guesses, labels), 0, False, "int64")
    print(f"the loss fell from {losses[0]:.2f} to {losses[-1]:.2f}")
    print(f"{right} of {len(labels)} points are right")


if __name__ == "__main__":
    main()

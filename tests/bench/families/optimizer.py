"""A step of AdamW on all the parameters of a network, beside `foreach=True`."""

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from ..parameters import Shape, gpt2, resnet50
from ..workload import Group
from .case import Case, row
from .run import Call

RATE, BETA1, BETA2, DECAY, EPSILON = 0.1, 0.9, 0.999, 0.01, 1e-8
Tensors = list[Tensor]


def _zeros(like: Tensors) -> Tensors:
    return [torch.zeros_like(x) for x in like]


def fused(weights: Tensors, gradients: Tensors) -> list[Call]:
    """One call for each parameter, as in torch-npu's `fused=True`."""
    settings = (torch.zeros(1), RATE, BETA1, BETA2, DECAY, EPSILON, False, False)
    return [
        ("ApplyAdamWV2", weight, mean, square, None, gradient, *settings)
        for weight, mean, square, gradient in zip(
            weights, _zeros(weights), _zeros(weights), gradients, strict=True
        )
    ]


def foreach(weights: Tensors, gradients: Tensors) -> list[Call]:
    """The eight passes of `foreach=True`."""
    means, squares, roots = _zeros(weights), _zeros(weights), _zeros(weights)
    return [
        ("ForeachMulScalarV2", weights, 1 - RATE * DECAY, weights),
        ("ForeachLerpScalar", means, gradients, 1 - BETA1, means),
        ("ForeachMulScalarV2", squares, BETA2, squares),
        ("ForeachAddcmulScalarV2", squares, gradients, gradients, 1 - BETA2, squares),
        ("ForeachSqrt", squares, roots),
        ("ForeachDivScalarV2", roots, math.sqrt(1 - BETA2), roots),
        ("ForeachAddScalarV2", roots, EPSILON, roots),
        ("ForeachAddcdivScalarV2", weights, means, roots, -RATE / (1 - BETA1), weights),
    ]


def adamw(shapes: Sequence[Shape], calls: Callable[[Tensors, Tensors], list[Call]]) -> Case:
    theirs = [torch.rand(shape) for shape in shapes]
    ours, gradients = [x.clone() for x in theirs], [x + 1 for x in theirs]
    for weight, gradient in zip(theirs, gradients, strict=True):
        weight.grad = gradient
    peer = torch.optim.AdamW(theirs, RATE, (BETA1, BETA2), EPSILON, DECAY, foreach=True)
    peer.step()
    return Case(calls(ours, gradients), ours, theirs, {"foreach": peer.step})


GROUP = Group(
    "AdamW",
    [
        row("adamw_resnet50", lambda: adamw(resnet50(), fused)),
        row("adamw_gpt2", lambda: adamw(gpt2(), fused)),
        row("adamw_foreach_resnet50", lambda: adamw(resnet50(), foreach)),
        row("adamw_foreach_gpt2", lambda: adamw(gpt2(), foreach)),
    ],
)

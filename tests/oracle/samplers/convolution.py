"""Samplers for spec/convolution.toml."""

import math

import torch

from ..case import InvalidCall
from ..reference import complete
from ..values import Mix
from .spatial import largest, per_axis, planes, shortened, tame

_MIXABLE = (torch.float32, torch.float16, torch.bfloat16)


def _window(case, rank):
    if case.rng.random() < 0.15:
        return [1] * rank, {"stride": [1] * rank, "padding": [0] * rank, "dilation": [1] * rank}
    return per_axis(case, rank, 1, 2, 3, 3, *[4, 7][: 3 - rank]), {
        "stride": per_axis(case, rank, 1, 1, 2, 3),
        "padding": per_axis(case, rank, 0, 1, 1, 3),
        "dilation": per_axis(case, rank, 1, 1, 1, 2),
    }


def _positions(extents, kernel, window):
    axes = zip(extents, kernel, *window.values(), strict=True)
    return [(n + 2 * p - d * (k - 1) - 1) // s + 1 for n, k, s, p, d in axes]


def _operand(case, shape):
    is_mixed = case.dtype in _MIXABLE and case.chance(0.15)
    return case.input(case.rng.choice(_MIXABLE) if is_mixed else case.dtype, shape, Mix.TAME)


def _layer(case):
    """The arguments that both operators have, and the shape of the result."""
    rng, rank = case.rng, case.rng.randint(1, 3)
    batch, channels, *extents = planes(case, rank, share=4)
    kernel, window = _window(case, rank)
    if rng.random() < 0.25:
        groups, inner, outer = min(channels, 40) + rng.choice((0, 3, 8)), 1, 1
    else:
        groups = rng.choice((1, 1, 2, 3))
        inner, outer = min(-(-channels // groups), 300), rng.choice((1, 2, 5, 17))
    transposed, added = rng.random() < 0.4, [0] * rank
    if transposed:
        added = [
            rng.randrange(max(n)) for n in zip(window["stride"], window["dilation"], strict=True)
        ]
        axes = zip(extents, kernel, *window.values(), added, strict=True)
        result = [(n - 1) * s - 2 * p + d * (k - 1) + 1 + a for n, k, s, p, d, a in axes]
    else:
        result = _positions(extents, kernel, window)
    if min(result) < 1:
        raise InvalidCall("there is no result")
    weight = (groups * inner, outer) if transposed else (groups * outer, inner)
    arguments = {name: shortened(case, numbers) for name, numbers in window.items()} | {
        "input": tame(case, (batch, groups * inner, *extents)),
        "weight": _operand(case, (*weight, *kernel)),
        "transposed": transposed,
        "outputPadding": shortened(case, added),
        "groups": groups,
        "cubeMathType": rng.randrange(4),
    }
    return arguments, (batch, groups * outer, *result)


def convolution(case):
    arguments, result = _layer(case)
    input, weight = arguments["input"], arguments["weight"]
    bias = _operand(case, result[1:2]) if case.rng.random() < 0.6 else None
    types = {"out": input.dtype if weight.dtype == input.dtype else torch.float32}
    scale = largest(input) * largest(weight)
    complete(case, ulps=32, scale=scale, dtypes=types, bias=bias, **arguments)


def convolution_backward(case):
    arguments, result = _layer(case)
    input, weight, terms = arguments["input"], arguments["weight"], tame(case, result)
    mask = [case.rng.random() < 0.8 for _ in range(3)]
    mask[case.rng.randrange(3)] = True
    names = ("gradInput", "gradWeight", "gradBias")
    complete(
        case,
        ulps=32,
        scale=largest(terms) * max(largest(input), largest(weight), 1),
        dtypes={"gradWeight": weight.dtype},
        gradOutput=terms,
        biasSizes=[result[1] if mask[2] else 0],
        outputMask=mask,
        **arguments,
        **{name: None for name, is_wanted in zip(names, mask, strict=True) if not is_wanted},
    )


def _unfolding(case):
    batch, channels, *extents = planes(case, 2, share=4)
    kernel, window = _window(case, 2)
    positions = _positions(extents, kernel, window)
    if min(positions) < 1:
        raise InvalidCall("there is no window")
    lead = [] if batch and case.chance(0.3) else [batch]
    matrix = (*lead, channels * math.prod(kernel), math.prod(positions))
    return (*lead, channels, *extents), matrix, window | {"kernel": kernel}


def im2col(case):
    shape, _, window = _unfolding(case)
    complete(case, casts=False, self=case.input(case.dtype, shape), **window)


def im2col_backward(case):
    shape, matrix, window = _unfolding(case)
    terms = tame(case, matrix)
    complete(
        case, ulps=16, scale=largest(terms), gradOutput=terms, inputSize=list(shape[-2:]), **window
    )

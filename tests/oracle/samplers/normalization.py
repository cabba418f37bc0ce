"""Samplers for spec/normalization.toml."""

import math

import torch

from ..case import InvalidCall
from ..dtypes import FLOATS
from ..reference import complete
from ..values import Mix
from .floats import any_shape, axis_of, largest, moderate, shape_of_rank


def _softmax(case):
    self = case.input(
        case.dtype, any_shape(case), case.rng.choice((Mix.TAME, Mix.TAME, Mix.SPIKED))
    )
    complete(case, ulps=8, scale=1, self=self, dim=axis_of(case, self.shape))


softmax = log_softmax = _softmax


def _softmax_backward(case, forward):
    shape = any_shape(case)
    dim = axis_of(case, shape)
    output = case.input(case.dtype, shape, forward(moderate(case, shape), dim).to(case.dtype))
    gradient = case.input(_other_type(case), shape, Mix.TAME)
    scale = largest(gradient.read().double().abs().sum(dim))
    complete(case, ulps=8, scale=scale, gradOutput=gradient, output=output, dim=dim)


def softmax_backward(case):
    _softmax_backward(case, torch.softmax)


def log_softmax_backward(case):
    _softmax_backward(case, torch.log_softmax)


def _other_type(case):
    return case.rng.choice(FLOATS) if case.chance(0.3) else case.dtype


def _operand(case, shape, dtype=None):
    dtype = dtype or _other_type(case)
    return case.input(dtype, shape, moderate(case, shape).to(dtype))


def _optional(case, shape):
    return None if case.chance(0.3) else _operand(case, shape)


def _statistic(case, values):
    dtype = torch.float64 if case.dtype == torch.float64 else torch.float32
    return case.input(dtype, values.shape, values.to(dtype))


def _eps(case):
    """Large enough that no rstd is, since that would multiply every rounding error."""
    return case.rng.choice((0.25, 1.0))


def _rows(case):
    x = _operand(case, shape_of_rank(case, 1), case.dtype)
    return x, list(x.shape[case.rng.randrange(len(x.shape)) :])


def _absent(case, *names):
    return {name: None for name in names if case.chance(0.3)}


def _gradients(case, names, mask, terms, **arguments):
    """`terms` is how many are added up for the gradient of a weight."""
    absent = {name: None for name, wanted in zip(names, mask, strict=True) if not wanted}
    complete(case, ulps=32, scale=4 * math.sqrt(terms + 1), outputMask=mask, **absent, **arguments)
    if not case.outputs:
        raise InvalidCall("no gradient is asked for")


def _mask(case, *available):
    return [each and not case.chance(0.3) for each in (True, *available)]


def layer_norm(case):
    x, shape = _rows(case)
    parameters = {"weight": _optional(case, shape), "bias": _optional(case, shape)}
    absent = _absent(case, "meanOut", "rstdOut")
    options = {"normalizedShape": shape, "eps": _eps(case)}
    complete(case, ulps=16, scale=4, input=x, **options, **parameters, **absent)


fast_layer_norm = layer_norm


def layer_norm_backward(case):
    x, shape = _rows(case)
    _, mean, rstd = torch.native_layer_norm(x.read().double(), shape, None, None, _eps(case))
    weight, bias = _optional(case, shape), _optional(case, shape)
    _gradients(
        case,
        ("gradInput", "gradWeight", "gradBias"),
        _mask(case, weight is not None, bias is not None),
        mean.numel(),
        gradOut=_operand(case, x.shape),
        input=x,
        normalizedShape=shape,
        mean=_statistic(case, mean),
        rstd=_statistic(case, rstd),
        weight=weight,
        bias=bias,
    )


def rms_norm(case):
    x, shape = _rows(case)
    gamma, absent = _operand(case, shape), _absent(case, "rstdOut")
    complete(case, ulps=16, x=x, gamma=gamma, eps=_eps(case), **absent)


def add_rms_norm(case):
    # Eighths, whose sums even BF16 holds.
    shape = shape_of_rank(case, 1)
    x1, x2 = (
        case.input(case.dtype, shape, (moderate(case, shape) * 8).round().div(8).to(case.dtype))
        for _ in range(2)
    )
    gamma = _operand(case, shape[case.rng.randrange(len(shape)) :])
    outputs = {"xOut": case.output(_other_type(case), case.output_shape(shape))}
    outputs |= _absent(case, "rstdOut")
    complete(case, ulps=16, x1=x1, x2=x2, gamma=gamma, eps=_eps(case), **outputs)


def rms_norm_grad(case):
    x, shape = _rows(case)
    rstd = (x.read().double().square().mean(tuple(range(-len(shape), 0)), True) + 1).rsqrt()
    inputs = {"dy": _operand(case, x.shape), "x": x, "gamma": _operand(case, shape)}
    scale = 4 * math.sqrt(rstd.numel() + 1)
    complete(case, ulps=32, scale=scale, rstd=_statistic(case, rstd.nan_to_num()), **inputs)


def _groups(case):
    x = _operand(case, shape_of_rank(case, 2, empty=False), case.dtype)
    samples, channels, *plane = x.shape
    group = case.rng.choice([n for n in range(1, min(channels, 70) + 1) if channels % n == 0])
    return x, {"N": samples, "C": channels, "HxW": math.prod(plane), "group": group}


def group_norm(case):
    x, sizes = _groups(case)
    parameters = {name: _optional(case, [sizes["C"]]) for name in ("gamma", "beta")}
    absent = _absent(case, "meanOut", "rstdOut")
    complete(case, ulps=16, scale=4, self=x, eps=_eps(case), **sizes, **parameters, **absent)


def group_norm_backward(case):
    x, sizes = _groups(case)
    _, mean, rstd = torch.native_group_norm(x.read().double(), None, None, *sizes.values(), 1)
    gamma = _optional(case, [sizes["C"]])
    _gradients(
        case,
        ("gradInput", "gradGamma", "gradBeta"),
        _mask(case, gamma is not None, gamma is not None),
        sizes["N"] * sizes["HxW"],
        gradOut=_operand(case, x.shape),
        input=x,
        mean=_statistic(case, mean),
        rstd=_statistic(case, rstd),
        gamma=gamma,
        **sizes,
    )


def _running(case, channels):
    means, variances = moderate(case, [channels]), moderate(case, [channels]).abs()
    return {"runningMean": _statistic(case, means), "runningVar": _statistic(case, variances)}


def batch_norm(case):
    x = _operand(case, shape_of_rank(case, 2, empty=False), case.dtype)
    channels, training, eps = x.shape[1], case.rng.random() < 0.6, _eps(case)
    running = _running(case, channels)
    if training and case.chance(0.3):
        running = dict.fromkeys(running)

    # The expression updates the running statistics in place, and saves none in evaluation.
    def with_all_results(**arguments):
        mean, variance = arguments["runningMean"], arguments["runningVar"]
        out, *saved = type(case).torch(case, **arguments)
        return mean, variance, out, *(saved if training else (mean, (variance + eps).rsqrt()))

    case.torch = with_all_results
    complete(
        case,
        ulps=16,
        scale=8,
        dtypes={name: each.dtype for name, each in running.items() if each},
        input=x,
        weight=_optional(case, [channels]),
        bias=_optional(case, [channels]),
        training=training,
        momentum=case.rng.choice((0.1, 0.5, 1.0)),
        eps=eps,
        **running,
    )


def batch_norm_backward(case):
    x = _operand(case, shape_of_rank(case, 2, empty=False), case.dtype)
    channels, training, eps = x.shape[1], case.rng.random() < 0.6, _eps(case)
    _, mean, invstd = torch.native_batch_norm(x.read().double(), *[None] * 4, True, 0, eps)
    statistics = _running(case, channels)
    statistics |= {"saveMean": _statistic(case, mean), "saveInvstd": _statistic(case, invstd)}
    if case.chance(0.5):
        statistics |= dict.fromkeys(list(statistics)[:2] if training else list(statistics)[2:])
    _gradients(
        case,
        ("gradInput", "gradWeight", "gradBias"),
        _mask(case, True, True),
        math.prod(x.shape) // channels,
        gradOut=_operand(case, x.shape),
        input=x,
        weight=_optional(case, [channels]),
        training=training,
        eps=eps,
        **statistics,
    )

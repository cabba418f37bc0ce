"""Samplers for spec/pooling.toml."""

import functools
import math

import torch

from ..case import InvalidCall
from ..reference import complete
from ..values import Mix
from .spatial import largest, per_axis, planes, shortened, tame


def _shape(case, rank):
    shape = planes(case, rank)
    return shape[1:] if shape[0] and case.chance(0.3) else shape


def _window(case, rank):
    kernel = per_axis(case, rank, 1, 2, 2, 3, 3, 5)
    return {
        "kernel": shortened(case, kernel),
        "stride": [] if case.chance(0.2) else shortened(case, per_axis(case, rank, 1, 2, 2, 3)),
        "padding": shortened(case, [case.rng.randint(0, extent // 2) for extent in kernel]),
        "ceilMode": case.rng.random() < 0.5,
    }


def _dilated_window(case, shape, rank):
    """None of its positions lies wholly in the padding, where PyTorch's index is arbitrary."""
    window = _window(case, rank) | {"dilation": shortened(case, per_axis(case, rank, 1, 1, 2, 3))}
    if (_pool(rank, torch.zeros(1, *shape[-rank:]), window)[0] != 0).any():
        raise InvalidCall("a window is empty")
    return window


def _pool(rank, values, window):
    pool = getattr(torch.ops.aten, f"max_pool{rank}d_with_indices")
    names = ("kernel", "stride", "padding", "dilation", "ceilMode")
    try:
        return pool(values, *(window[name] for name in names))
    except RuntimeError as refusal:
        raise InvalidCall(f"PyTorch: {refusal}") from None


def _contested(case, shape):
    """Often with many ties, and many NaN."""
    if case.rng.random() < 0.5:
        return case.input(case.dtype, shape)
    few = [0, 1, -0.0, -math.inf, math.nan] if case.dtype.is_floating_point else [0, 1]
    values = torch.tensor(case.rng.choices(few, k=1009), dtype=case.dtype)
    count = math.prod(shape)
    return case.input(case.dtype, shape, values.repeat(count // 1009 + 1)[:count].reshape(shape))


def _index_type(case):
    return case.rng.choice((torch.int32, torch.int64))


def _mask(indices, window):
    taps = math.prod((window["kernel"] * 2)[:2])
    width = 32 * (-(-math.prod(indices.shape[-2:]) // 16) + 1)
    mask = torch.zeros(*indices.shape[:-2], taps * width, dtype=torch.int8)
    if taps > 1 and indices.numel():
        stored = indices.int().flatten(-2).view(torch.int8)
        mask[..., : stored.shape[-1]] = stored
    return mask.unflatten(-1, (taps, width))


def _gradient(case, shape, **arguments):
    terms = tame(case, shape)
    complete(case, ulps=32, scale=largest(terms), gradOutput=terms, **arguments)


def _max_pool(rank, case):
    shape = _shape(case, rank)
    window = _dilated_window(case, shape, rank)
    types = {"indices": _index_type(case)}
    complete(case, dtypes=types, casts=False, self=_contested(case, shape), **window)


def _max_pool_backward(rank, case, *, masked=False):
    shape = _shape(case, rank)
    window, self = _dilated_window(case, shape, rank), tame(case, shape)
    indices = _pool(rank, self.read(), window)[1]
    given = _mask(indices, window) if masked else indices.to(_index_type(case))
    window["mask" if masked else "indices"] = case.input(given.dtype, given.shape, given)
    _gradient(case, indices.shape, self=self, **window)


def max_pool2d_with_mask(case):
    shape = _shape(case, 2)
    window, self = _dilated_window(case, shape, 2), _contested(case, shape)
    maxima, indices = case.torch(self=self.read(), **window)
    case.arguments = {"self": self, **window}
    for name, values in {"out": maxima, "mask": _mask(indices, window)}.items():
        case.arguments[name] = case.output(values.dtype, values.shape)
        case.expect(case.arguments[name], values)


def max_pool(case):
    shape = _shape(case, 2)
    window = _dilated_window(case, shape, 2)
    pads = window["padding"]
    complete(
        case,
        casts=False,
        self=_contested(case, shape),
        kernel=window["kernel"],
        strides=window["stride"],
        autoPad=0,
        pads=pads * 4 if len(pads) == 1 and case.chance(0.5) else pads,
        dilations=window["dilation"],
        ceilMode=int(window["ceilMode"]),
    )


def _adapted(case, shape, rank):
    return [case.rng.randint(1, extent + 2) for extent in shape[-rank:]]


def _adaptive_max_pool(rank, case):
    shape = _shape(case, rank)
    types, size = {"indices": _index_type(case)}, _adapted(case, shape, rank)
    complete(case, dtypes=types, casts=False, self=_contested(case, shape), outputSize=size)


def _adaptive_max_pool_backward(rank, case):
    self = tame(case, _shape(case, rank))
    pool = getattr(torch.ops.aten, f"adaptive_max_pool{rank}d")
    indices = pool(self.read(), _adapted(case, self.shape, rank))[1].to(_index_type(case))
    given = case.input(indices.dtype, indices.shape, indices)
    _gradient(case, indices.shape, self=self, indices=given)


def _averaging(case, rank):
    return _window(case, rank) | {
        "countIncludePad": case.rng.random() < 0.5,
        "divisor": case.rng.choice((0, 0, 0, 1, 7, -3)),
        **({"cubeMathType": case.rng.randrange(4)} if rank == 2 else {}),
    }


def _average(case, shape, **arguments):
    self = case.input(case.dtype, shape, case.rng.choice((Mix.TAME, Mix.TAME, Mix.SPIKED)))
    complete(case, ulps=32, scale=largest(self), casts=False, self=self, **arguments)


def _avg_pool(rank, case):
    _average(case, _shape(case, rank), **_averaging(case, rank))


def _avg_pool_backward(rank, case):
    self, options = tame(case, _shape(case, rank)), _averaging(case, rank)
    pooled = _pool(rank, self.read(), options | {"dilation": [1]})[0]
    _gradient(case, pooled.shape, self=self, **options)


def _adaptive_avg_pool(rank, case):
    shape = _shape(case, rank)
    _average(case, shape, outputSize=_adapted(case, shape, rank))


def _adaptive_avg_pool_backward(rank, case):
    shape = _shape(case, rank)
    _gradient(case, (*shape[:-rank], *_adapted(case, shape, rank)), self=tame(case, shape))


max_pool2d_with_indices = functools.partial(_max_pool, 2)
max_pool3d_with_argmax = functools.partial(_max_pool, 3)
max_pool2d_with_indices_backward = functools.partial(_max_pool_backward, 2)
max_pool2d_with_mask_backward = functools.partial(_max_pool_backward, 2, masked=True)
max_pool3d_with_argmax_backward = functools.partial(_max_pool_backward, 3)
adaptive_max_pool2d = functools.partial(_adaptive_max_pool, 2)
adaptive_max_pool3d = functools.partial(_adaptive_max_pool, 3)
adaptive_max_pool2d_backward = functools.partial(_adaptive_max_pool_backward, 2)
adaptive_max_pool3d_backward = functools.partial(_adaptive_max_pool_backward, 3)
avg_pool2d = functools.partial(_avg_pool, 2)
avg_pool3d = functools.partial(_avg_pool, 3)
avg_pool2d_backward = functools.partial(_avg_pool_backward, 2)
avg_pool3d_backward = functools.partial(_avg_pool_backward, 3)
adaptive_avg_pool2d = functools.partial(_adaptive_avg_pool, 2)
adaptive_avg_pool3d = functools.partial(_adaptive_avg_pool, 3)
adaptive_avg_pool2d_backward = functools.partial(_adaptive_avg_pool_backward, 2)
adaptive_avg_pool3d_backward = functools.partial(_adaptive_avg_pool_backward, 3)

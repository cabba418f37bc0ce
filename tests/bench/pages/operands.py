"""Reproducible operands, and calls with preallocated outputs."""

import math
from collections.abc import Iterable, Sequence

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike

from ..parameters import Shape
from .calls import Array, Call, ForeachCopy, ForeachSubScalar, InplacePut, Stack

KI, MI = 1 << 10, 1 << 20
CACHE_LINE = 64
FULL_HD = (1080, 1920)
F16, F32, F64, BF16, C64 = np.float16, np.float32, np.float64, ml_dtypes.bfloat16, np.complex64
U8, I32, I64 = np.uint8, np.int32, np.int64


def filled(shape: Shape, dtype: DTypeLike = F32, seed: int = 0, skew: int = 0) -> Array:
    """Values in [0, 250) that start `skew` bytes past a cache line, with every page touched."""
    count = math.prod(shape)
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + skew + 2 * CACHE_LINE, U8)
    start = -raw.ctypes.data % CACHE_LINE + skew
    flat = raw[start : start + size].view(dtype)
    pattern = np.random.default_rng(seed).uniform(0, 250, min(count, 100_003)).astype(dtype)
    for at in range(0, count, pattern.size):
        flat[at : at + pattern.size] = pattern[: count - at]
    return flat.reshape(shape)


def arrays(shapes: Iterable[Shape], dtype: DTypeLike = F32, skew: int = 0) -> list[Array]:
    """An array of each shape, no two alike."""
    return [filled(shape, dtype, seed, skew) for seed, shape in enumerate(shapes, start=1)]


def _outputs(inputs: Sequence[Array], skew: int) -> list[Array]:
    return [filled(x.shape, x.dtype, seed=MI, skew=skew) for x in inputs]


def copy(*inputs: Array, skew: int = 0) -> Call:
    """A copy into contiguous outputs."""
    return ForeachCopy(list(inputs), _outputs(inputs, skew))


def copy_into(output: Array) -> Call:
    """A copy from a contiguous input."""
    return ForeachCopy(arrays([output.shape], output.dtype), [output])


def sub(*inputs: Array, in_place: bool = False, skew: int = 0) -> Call:
    """A subtraction of a number that every type holds exactly."""
    outputs = list(inputs) if in_place else _outputs(inputs, skew)
    return ForeachSubScalar(list(inputs), 3 if inputs[0].dtype == I32 else 1.5, outputs)


def stack(inputs: list[Array], dim: int, dtype: DTypeLike | None = None, skew: int = 0) -> Call:
    """A stack into a contiguous output, by default of the first input's type."""
    shape = inputs[0].shape
    stacked = (*shape[:dim], len(inputs), *shape[dim:])
    return Stack(inputs, dim, filled(stacked, dtype or inputs[0].dtype, MI, skew))


def put(
    target: Array,
    count: int,
    *,
    accumulate: bool = False,
    index_type: DTypeLike = I64,
    ordered: bool = False,
    step: int = 1,
    distinct: int | None = None,
) -> Call:
    """A put at random positions, whose indices and values lie `step` elements apart."""
    dice = np.random.default_rng(2)
    index = dice.integers(0, target.size, count * step).astype(index_type)
    if distinct:
        index = dice.choice(index[:distinct], index.size)
    if ordered:
        index.sort()
    source = filled((count * step,), target.dtype, seed=1)
    return InplacePut(target, index[::step], source[::step], accumulate)

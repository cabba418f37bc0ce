"""The values that elements and numbers take."""

import enum
import functools
import math

import numpy as np
import torch

from .dtypes import FLOATS, from_bits, to_bits

# A prime, so that no tile or share of a larger tensor repeats another.
_POOL = 8191


class Mix(enum.Enum):
    TAME = enum.auto()  # within 100 of zero, so every cast is defined
    SPIKED = enum.auto()  # the same, with a few zeros, infinities and NaN
    WILD = enum.auto()  # tame values, special ones and random bits, in equal parts


@functools.cache
def specials(dtype):
    if dtype == torch.bool:
        return torch.tensor([False, True])
    if dtype in FLOATS:
        limits = torch.finfo(dtype)
        sizes = [0, limits.tiny * limits.eps, limits.tiny, 0.5, 1, 1.5, 2, 2.5, 3]
        sizes += [1 / limits.eps - 0.5, limits.max, math.inf]
        positive = torch.tensor(sizes, dtype=dtype)
        return torch.cat([positive, -positive, torch.tensor([math.nan], dtype=dtype)])
    limits = torch.iinfo(dtype)
    numbers = {0, 1, 2, 3, -1, -2, -3, limits.bits, limits.min, limits.min + 1, limits.max}
    return torch.tensor(sorted(n for n in numbers if n >= limits.min), dtype=dtype)


@functools.cache
def _pool(dtype, mix):
    if dtype.is_complex:
        parts = _pool(dtype.to_real(), mix)
        return torch.complex(parts, parts.flip(0))
    rng = np.random.default_rng(0)
    if dtype == torch.bool:
        return torch.from_numpy(rng.random(_POOL) < 0.5)
    tame = torch.from_numpy(rng.normal(size=_POOL) * rng.choice([0.5, 3, 30], _POOL))
    tame = tame.clamp(-100, 100)
    if mix is Mix.SPIKED and dtype in FLOATS:
        tame[rng.integers(_POOL, size=160)] = torch.tensor(
            [0.0, -0.0, math.inf, -math.inf, math.nan] * 32, dtype=tame.dtype
        )
    tame = (tame if dtype.is_signed else tame.abs()).to(dtype)
    if mix is not Mix.WILD or (dtype.is_floating_point and dtype not in FLOATS):
        return tame
    noise = torch.from_numpy(rng.integers(256, size=_POOL * dtype.itemsize, dtype=np.uint8))
    noise = noise.view(dtype)
    if dtype in FLOATS:
        noise[noise.isnan()] = math.nan  # C leaves the results of a signalling one open.
    special = rng.choice(to_bits(specials(dtype)), _POOL)
    parts = [to_bits(tame), special, to_bits(noise)]
    return from_bits(np.choose(rng.integers(3, size=_POOL), parts), dtype)


@functools.cache
def _pool_bits(dtype, mix):
    return np.tile(to_bits(_pool(dtype, mix)), 2)


def draw_bits(rng, dtype, shape, mix):
    start, count = rng.randrange(_POOL), math.prod(shape)
    period = _pool_bits(dtype, mix)[start : start + _POOL]
    return (period[:count] if count <= _POOL else np.resize(period, count)).reshape(shape)


def draw_number(rng, dtype, mix=None):
    """A Python number that `dtype` holds exactly."""
    mix = mix or rng.choice((Mix.TAME, Mix.WILD))
    return _pool(dtype, mix)[rng.randrange(_POOL)].item()

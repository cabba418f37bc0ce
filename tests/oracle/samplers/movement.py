"""Samplers for spec/movement.toml, and what those of creation and indexing share with them."""

import dataclasses
import math
import warnings

import torch

from .. import layouts
from ..case import InvalidCall
from ..dtypes import OUTPUTS, REALS
from ..operands import Tensor
from ..reference import complete
from ..values import Mix, draw_number

# PyTorch has few kernels for these, so their bits go through those of another type.
_TWINS = {
    torch.uint16: torch.int16,
    torch.uint32: torch.int32,
    torch.uint64: torch.int64,
    torch.float8_e5m2: torch.int8,
    torch.float8_e4m3fn: torch.int8,
}


def complete_move(case, **arguments):
    """As `complete`, for an operator that only moves the elements of `case.dtype`."""
    if not (twin := _TWINS.get(case.dtype)):
        complete(case, **arguments)
        return

    def as_twin(value):
        if isinstance(value, list):
            return [as_twin(each) for each in value]
        is_moved = isinstance(value, Tensor) and value.dtype == case.dtype
        return dataclasses.replace(value, dtype=twin) if is_moved else value

    complete(case, casts=False, **{name: as_twin(value) for name, value in arguments.items()})
    for name in case.arguments.keys() - arguments.keys():
        arguments[name] = dataclasses.replace(case.arguments[name], dtype=case.dtype)
    case.arguments = arguments


def draw_dim(case, shape):
    rank = max(len(shape), 1)
    return case.rng.randrange(-rank, rank)


def shape_of_rank(case, lowest, highest=8):
    """With extents of 1 added, or its last ones merged."""
    shape = list(case.shape())
    while len(shape) < lowest:
        shape.insert(case.rng.randint(0, len(shape)), case.rng.choice((1, 2)))
    return (*shape[: highest - 1], math.prod(shape[highest - 1 :]))[: len(shape)]


def with_extent(shape, dim, extent):
    return tuple(extent if i == dim % len(shape) else each for i, each in enumerate(shape))


def draw_value(case):
    """A number that `case.dtype` can take, sometimes of another kind."""
    if case.dtype in REALS and case.chance(0.3):
        return case.rng.choice((True, 7, 2.5))
    return case.rng.randint(0, 100) if case.dtype in _TWINS else draw_number(case.rng, case.dtype)


def draw_index(case, shape, extent, *, negative=False, dtype=None):
    if not extent and math.prod(shape):
        raise InvalidCall("no index is valid")
    generator = torch.Generator().manual_seed(case.rng.getrandbits(32))
    values = torch.randint(-extent if negative else 0, extent or 1, shape, generator=generator)
    dtype = dtype or case.rng.choice((torch.int32, torch.int64))
    return case.input(dtype, shape, values.to(dtype))


def _cast_source(case, dtype, shape):
    """A tensor whose every element has a defined cast to `dtype`."""
    is_inexact = case.dtype.is_floating_point or case.dtype.is_complex
    if not is_inexact or dtype.is_floating_point or dtype.is_complex or dtype == torch.bool:
        return case.input(case.dtype, shape)
    source = case.input(case.dtype, shape, Mix.TAME)
    return (
        source
        if dtype.is_signed
        else case.input(case.dtype, shape, source.read().abs().to(case.dtype))
    )


def _cast_target(case):
    return case.rng.choice(OUTPUTS) if case.dtype in OUTPUTS else case.dtype


def _dropping_imaginary_parts():
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def inplace_copy(case):
    dtype, shape = _cast_target(case), case.shape()
    own = layouts.broadcastable_to(case.rng, shape) if case.chance(0.4) else shape
    source = _cast_source(case, dtype, own)
    target = case.output(dtype, shape, over=source if case.chance(0.15) else None)
    with _dropping_imaginary_parts():
        complete(case, selfRef=target, src=source)


def cast(case):
    dtype = _cast_target(case)
    source = _cast_source(case, dtype, case.shape())
    with _dropping_imaginary_parts():
        complete(case, casts=dtype in REALS, self=source, dtype=dtype)


def cat(case):
    rng, shape = case.rng, shape_of_rank(case, 1)
    dim = draw_dim(case, shape)
    others = [with_extent(shape, dim, rng.randint(0, shape[dim])) for _ in range(rng.randint(0, 3))]
    mixes = case.dtype in REALS and case.chance(0.3)
    tensors = [case.input(rng.choice(REALS) if mixes else case.dtype, each) for each in others]
    tensors.append(case.input(case.dtype, shape))
    if case.chance(0.2):
        tensors.append(case.input(case.dtype, (0,)))
    rng.shuffle(tensors)
    complete_move(case, tensors=tensors, dim=dim)

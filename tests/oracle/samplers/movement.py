"""Samplers for spec/movement.toml, and what those of creation and indexing share with them."""

import dataclasses
import math
import warnings
from functools import partial

import torch

from .. import layouts
from ..case import InvalidCall
from ..dtypes import FLOATS, OUTPUTS, REALS, from_bits
from ..operands import Tensor
from ..reference import complete
from ..values import Mix, draw_bits, draw_number

# PyTorch has few kernels for these, so their bits go through those of another type.
_TWINS = {
    torch.uint16: torch.int16,
    torch.uint32: torch.int32,
    torch.uint64: torch.int64,
    torch.float8_e5m2: torch.int8,
    torch.float8_e4m3fn: torch.int8,
}


def complete_move(case, twins=_TWINS, **arguments):
    """As `complete`, for an operator that only moves the elements of `case.dtype`."""
    if not (twin := twins.get(case.dtype)):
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
    """With short axes added, or its last ones merged."""
    shape = list(case.shape())
    while len(shape) < lowest:
        shape.insert(case.rng.randint(0, len(shape)), 1 if case.recipe.count else 2)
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


def addends(case, shape, *, written=False):
    """Whole numbers, whose sums FLOAT holds exactly in any order, and the 16-bit floats do not."""
    if case.dtype not in FLOATS:
        return case.input(case.dtype, shape, written=written)
    values = from_bits(draw_bits(case.rng, case.dtype, shape, Mix.TAME), case.dtype)
    return case.input(case.dtype, shape, values.round())


def _some_dims(case, shape):
    rank = len(shape)
    axes = case.rng.sample(range(rank), case.rng.randint(0, rank))
    return [axis - case.rng.choice((0, rank)) for axis in axes]


def flip(case):
    shape = case.shape()
    complete_move(case, self=case.input(case.dtype, shape), dims=_some_dims(case, shape))


def permute(case):
    rng, shape = case.rng, case.shape()
    rank = len(shape)
    dims = [axis - rng.choice((0, rank)) for axis in rng.sample(range(rank), rank)]
    complete_move(case, self=case.input(case.dtype, shape), dims=dims)


def slice(case):
    rng, shape = case.rng, shape_of_rank(case, 1)
    dim = draw_dim(case, shape)
    start, end = (rng.randint(-shape[dim] - 2, shape[dim] + 2) for _ in range(2))
    complete_move(
        case,
        self=case.input(case.dtype, shape),
        dim=dim,
        start=rng.choice((start, 0, -(2**63))),
        end=rng.choice((end, end, 2**63 - 1)),
        step=rng.choice((1, 1, 2, 5)),
    )


def roll(case):
    rng, shape = case.rng, case.shape()
    dims = [draw_dim(case, shape) for _ in range(rng.randint(0, 3) if shape else 0)]
    shifts = [rng.randint(-100, 100) for _ in dims or [None]]
    complete_move(case, x=case.input(case.dtype, shape), shifts=shifts, dims=dims)


def tril(case):
    shape, target = shape_of_rank(case, 2), case.operator.parameters[0].name
    diagonal = case.rng.choice((0, 1, -1, case.rng.randint(-shape[-2] - 2, shape[-1] + 2)))
    complete_move(case, **{target: case.input(case.dtype, shape, written=True)}, diagonal=diagonal)


triu = inplace_tril = inplace_triu = tril


def repeat(case):
    rng, shape = case.rng, case.shape()
    repeats = [1] * (len(shape) + rng.choice((0, 0, 1, 2)))
    for axis in rng.sample(range(len(repeats)), min(len(repeats), 2)):
        repeats[axis] = rng.choice((1, 2, 2, 3)) if rng.random() < 0.97 else 0
    complete_move(case, self=case.input(case.dtype, shape), repeats=repeats)


def _counts(case, length, dtype=None):
    """A tensor of so many counts, and their sum."""
    counts = draw_index(case, (length,), 4, dtype=dtype)
    return counts, int(counts.read().sum())


def _repeat_interleave(case, *, has_dim, by_tensor):
    shape = shape_of_rank(case, int(has_dim))
    where = {"dim": draw_dim(case, shape)} if has_dim else {}
    length = shape[where["dim"]] if has_dim else math.prod(shape)
    if by_tensor and case.rng.random() < 0.8:
        repeats, total = _counts(case, length)
    else:
        repeats, each = _counts(case, 1)
        repeats, total = repeats if by_tensor else each, each * length
    source = case.input(case.dtype, shape)
    complete_move(case, self=source, repeats=repeats, outputSize=total, **where)


repeat_interleave = partial(_repeat_interleave, has_dim=False, by_tensor=True)
repeat_interleave_int = partial(_repeat_interleave, has_dim=False, by_tensor=False)
repeat_interleave_with_dim = partial(_repeat_interleave, has_dim=True, by_tensor=True)
repeat_interleave_int_with_dim = partial(_repeat_interleave, has_dim=True, by_tensor=False)


def repeat_interleave_tensor(case):
    repeats, total = _counts(case, math.prod(case.shape()), case.dtype)
    complete(case, repeats=repeats, outputSize=total)


def repeat_interleave_grad(case):
    shape = shape_of_rank(case, 1)
    axis = draw_dim(case, shape)
    repeats, total = _counts(case, min(shape[axis], 500))
    gradient = addends(case, with_extent(shape, axis, total))
    complete(case, ulps=0, yGrad=gradient, repeats=repeats, axis=axis)


def unfold_grad(case):
    rng, shape = case.rng, case.shape()
    dim = draw_dim(case, shape)
    size, step = rng.randint(0, min(shape[dim] if shape else 1, 4)), rng.randint(1, 3)
    gradient = addends(case, torch.empty(shape).unfold(dim, size, step).shape)
    complete(case, ulps=0, gradOut=gradient, inputSizes=shape, dim=dim, size=size, step=step)


def _widest_margin(case, extent):
    """Wide margins around short axes would multiply the size of a large call."""
    return min(extent // 4, 5) if case.recipe.count > 10_000 else 5


def constant_pad_nd(case):
    rng, shape = case.rng, case.shape()
    padded = shape[::-1][: rng.randint(0, 3)]
    pad = [rng.randint(-2, _widest_margin(case, extent)) for extent in padded for _ in range(2)]
    complete_move(case, self=case.input(case.dtype, shape), pad=pad, value=draw_value(case))


def _padded(case):
    """A shape, amounts that suit every kind of pad or only this one, and the padded shape."""
    rng, name = case.rng, case.operator.name
    dimensions = int(name.partition("Pad")[2][0])
    rank = dimensions + rng.randint(1, 2)
    shape, padding, padded = shape_of_rank(case, rank, rank), [], []
    for extent in shape[: -dimensions - 1 : -1]:
        cut = rng.randint(0, min(2, max(extent - 1, 0))) if rng.random() < 0.3 else 0
        limits = {"Refl": extent - 1, "Repl": 2, "Circ": extent - cut}
        widest = min(max(limits[name[:4]], 0), _widest_margin(case, extent))
        pair = [rng.randint(0, widest) for _ in range(2)]
        if cut:
            pair[rng.randrange(2)] = -cut
        padding += pair
        padded.insert(0, extent + sum(pair))
    return shape, padding, (*shape[:-dimensions], *padded)


def _pad(case):
    shape, padding, _ = _padded(case)
    # PyTorch cannot pad BOOL.
    twins = _TWINS | {torch.bool: torch.uint8}
    complete_move(case, twins, self=case.input(case.dtype, shape), padding=padding)


def _pad_backward(case):
    shape, padding, padded = _padded(case)
    source = case.input(case.dtype, shape)
    complete(case, ulps=0, gradOutput=addends(case, padded), self=source, padding=padding)


reflection_pad1d = reflection_pad2d = reflection_pad3d = _pad
replication_pad1d = replication_pad2d = replication_pad3d = _pad
circular_pad1d = circular_pad2d = circular_pad3d = _pad
reflection_pad1d_backward = reflection_pad2d_backward = reflection_pad3d_backward = _pad_backward
replication_pad1d_backward = replication_pad2d_backward = replication_pad3d_backward = _pad_backward
circular_pad1d_backward = circular_pad2d_backward = circular_pad3d_backward = _pad_backward

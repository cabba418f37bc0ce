"""Samplers for spec/sort.toml."""

import dataclasses
import math

import torch

from ..dtypes import FLOATS, named
from ..reference import complete
from ..values import Mix, draw_number
from .reduce import draw_axes, draw_dim, filled_shape

_NO_DIM = 1000


def _flags(case):
    parameters = case.operator.parameters
    return {p.name: case.rng.random() < 0.5 for p in parameters if p.c_type == "bool"}


def _elements(case, shape):
    return case.input(case.dtype, shape, case.rng.choice(list(Mix)))


def sort(case):
    self = _elements(case, case.shape())
    complete(case, self=self, dim=draw_dim(case, self.shape), **_flags(case))


argsort = cummax = cummin = sort


def arg_max(case):
    self = _elements(case, filled_shape(case))
    complete(case, self=self, **draw_axes(case, self.shape))


arg_min = max_dim = min_dim = median_dim = arg_max


def median(case):
    arg_max(case)
    case.has_signed_zeros = False  # Among all elements, PyTorch takes either.


nan_median = median


def nan_median_dim(case):
    """Of a row that is all NaN, PyTorch takes any."""
    values = _elements(case, filled_shape(case)).read()
    options = draw_axes(case, values.shape)
    values = torch.where(values.isnan().all(options["dim"], keepdim=True), 1, values)
    complete(case, self=case.input(case.dtype, values.shape, values), **options)


def _with_k(case, shape, lowest):
    dim = draw_dim(case, shape)
    length = shape[dim] if shape else 1
    k = case.rng.randint(lowest, case.rng.choice((length, min(length, 9), min(length, 100))))
    complete(case, self=_elements(case, shape), k=k, dim=dim, **_flags(case))


def topk(case):
    _with_k(case, case.shape(), 0)


def kthvalue(case):
    _with_k(case, filled_shape(case), 1)


def _repetitive(case, shape, dim):
    """Runs and repeats of a few slices. PyTorch cannot order slices that have NaN."""
    draws = torch.Generator().manual_seed(case.rng.getrandbits(32))
    values = case.input(case.dtype, shape, Mix.TAME).read()
    slices = values.flatten() if dim is None else values.movedim(dim, 0)
    if len(slices):
        picks = torch.randint(case.rng.randint(1, len(slices)), (len(slices),), generator=draws)
        slices = slices[picks.sort().values if case.rng.random() < 0.5 else picks]
    values = slices.reshape(shape) if dim is None else slices.movedim(0, dim)
    return case.input(case.dtype, shape, values.contiguous())


def _contiguous_output(case, dtype, shape):
    """It has just the room for its result, as its descriptor has after a first launch."""
    recipe, case.recipe = case.recipe, dataclasses.replace(case.recipe, plain=True)
    out = case.output(dtype, shape)
    case.recipe = recipe
    return out


def _deduplicate(case, shape, dim=_NO_DIM):
    self = _repetitive(case, shape, None if dim == _NO_DIM else dim)
    options = {"dim": dim, **_flags(case)}
    names = ("valueOut", "inverseOut", "countsOut")
    is_wanted = (True, options["returnInverse"], options.get("returnCounts", True))
    case.arguments = {"self": self, **options}
    case.has_signed_zeros = False
    results = case.torch(self=self.read(), **options)
    for name, wanted, values in zip(names, is_wanted, results, strict=False):
        dtype = case.output_dtype(values.dtype)
        if name == "inverseOut":
            out = case.output(dtype, values.shape)
        else:
            out = _contiguous_output(case, dtype, values.shape)
        case.arguments[name] = out
        if wanted:
            case.expect(out, values)


def unique(case):
    _deduplicate(case, case.shape())


unique2 = unique


def _sliced_shape(case):
    """PyTorch makes a tensor of each slice, which is slow."""
    shape = filled_shape(case) or (1,)
    dim = draw_dim(case, shape)
    return tuple(
        min(n, 300) if axis == dim % len(shape) else n for axis, n in enumerate(shape)
    ), dim


def unique_dim(case):
    _deduplicate(case, *_sliced_shape(case))


def unique_consecutive(case):
    case.rng.choice((unique, unique_dim))(case)


def _other_dtype(case):
    return case.rng.choice(named(case.operator.types)) if case.chance(0.3) else case.dtype


def _search(case, shape, self):
    values = case.input(case.dtype, shape, case.rng.choice((Mix.TAME, Mix.SPIKED))).read()
    ordered, order = values.sort()
    sorter = case.input(torch.int64, shape, order) if case.chance(0.4) else None
    sequence = case.input(case.dtype, shape, values if sorter else ordered)
    complete(case, sortedSequence=sequence, self=self, sorter=sorter, **_flags(case))


def search_sorted(case):
    sought, length = case.shape(), case.rng.choice((0, 1, 2, 7, 16))
    shape = (*sought[:-1], length) if case.rng.random() < 0.5 else (length * 20,)
    mix = Mix.SPIKED if case.dtype in FLOATS else Mix.TAME
    _search(case, shape, case.input(_other_dtype(case), sought, mix))


def search_sorteds(case):
    number = case.rng.choice((0, 1, 30, 0.5, -2.25, math.inf))
    _search(case, (math.prod(case.shape()),), number)


def equal(case):
    self = _elements(case, case.shape()) if case.chance(0.2) else None
    self = self or case.input(case.dtype, case.shape(), Mix.TAME)
    dtype = torch.promote_types(case.dtype, _other_dtype(case))
    values = self.read().to(dtype).contiguous()
    if values.numel() and case.rng.random() < 0.4:
        values.view(-1)[case.rng.randrange(values.numel())] = draw_number(case.rng, dtype)
    values = values[None] if case.chance(0.1) else values
    complete(case, self=self, other=case.input(dtype, values.shape, values))


def _number_and_tensor(case):
    tensor = case.input(case.dtype, case.shape(), Mix.SPIKED)
    return case.rng.choice((0.5, 7, math.nan, *tensor.read().flatten()[:4].tolist())), tensor


def is_in_scalar_tensor(case):
    number, tensor = _number_and_tensor(case)
    complete(case, element=number, testElements=tensor, **_flags(case))


def is_in_tensor_scalar(case):
    number, tensor = _number_and_tensor(case)
    complete(case, elements=tensor, testElement=number, **_flags(case))

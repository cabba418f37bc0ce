"""Samplers for spec/reduce.toml."""

import math
import warnings

import torch

from ..case import within
from ..dtypes import FLOATS, named
from ..reference import complete
from ..values import Mix
from .common import summable, summation_error


def draw_dim(case, shape):
    rank = max(len(shape), 1)
    return case.rng.randrange(-rank, rank)


def draw_axes(case, shape):
    """Those of `dim`, `dims` and the flag that keeps them which the operator has."""
    rng, rank = case.rng, max(len(shape), 1)
    dims = [axis - rng.choice((0, rank)) for axis in rng.sample(range(rank), rng.randint(0, rank))]
    keeps = rng.random() < 0.5
    drawn = {"dim": draw_dim(case, shape), "dims": dims, "keepdim": keeps, "keepDims": keeps}
    return {p.name: drawn[p.name] for p in case.operator.parameters if p.name in drawn}


def filled_shape(case):
    return tuple(max(extent, 1) for extent in case.shape())


def _summands(case, dtype):
    # C does not define the cast of a float that an integer cannot hold.
    truncates = case.dtype in FLOATS and dtype not in (*FLOATS, torch.bool)
    return case.input(
        case.dtype, case.shape(), Mix.TAME if truncates else summable(case, case.dtype)
    )


def _expect_total(case, self, dtype, options, values, bounds):
    over = self if case.chance(0.15) else None
    out = case.output(case.output_dtype(dtype), case.output_shape(values.shape), over=over)
    case.arguments = {"self": self, "dtype": dtype, "out": out, **options}
    case.expect(out, values, bounds)


def reduce_sum(case, dtypes=None, term_dtype=lambda dtype: dtype):
    dtype = case.dtype
    if case.chance(0.4) or (dtypes and dtype not in dtypes):
        dtype = case.rng.choice(dtypes or named(case.operator.types))
    self = _summands(case, dtype)
    options = draw_axes(case, self.shape)

    terms, bounds = self.read().to(term_dtype(dtype)), None
    if dtype in FLOATS:
        sums = case.torch(self=terms.double(), dtype=torch.float64, **options)
        sizes = case.torch(self=terms.double().abs(), dtype=torch.float64, **options)
        bounds = within(sums, sizes * summation_error(terms.numel() / max(sums.numel(), 1)))
    else:
        sums = case.torch(self=self.read(), dtype=dtype, **options)
    _expect_total(case, self, dtype, options, sums, bounds)


reduce_nansum = reduce_sum


def mean(case):
    reduce_sum(case, FLOATS, lambda dtype: torch.promote_types(dtype, torch.float32))


def factors(case, shape):
    """Their product neither overflows nor soon becomes 0."""
    draws = torch.Generator().manual_seed(case.rng.getrandbits(32))
    if case.dtype == torch.bool:
        return case.input(case.dtype, shape, torch.rand(shape, generator=draws) < 0.9)
    values = torch.randint(-3, 3, shape, generator=draws) * 2 + 1
    if case.dtype in FLOATS:
        spread = 1 / math.sqrt(1 + math.prod(shape))
        values = values.sign() * torch.randn(shape, generator=draws).mul(spread).exp()
    return case.input(case.dtype, shape, values.to(case.dtype))


def prod(case):
    self = factors(case, case.shape())
    wider = torch.float64 if case.dtype in FLOATS else torch.int64
    dtype = wider if case.chance(0.3) else case.dtype
    options = draw_axes(case, self.shape)
    products, bounds = case.torch(self=self.read(), dtype=wider, **options), None
    if dtype in FLOATS:
        bounds = within(products, products.abs() * summation_error(math.prod(self.shape)))
    else:
        products = products.to(dtype)
    _expect_total(case, self, dtype, options, products, bounds)


prod_dim = prod


def _truth(case):
    """Nearly all elements are alike, or one answer would hardly ever occur."""
    shape = case.shape()
    values = case.input(case.dtype, shape).read()
    draws = torch.Generator().manual_seed(case.rng.getrandbits(32))
    is_kept = torch.rand(shape, generator=draws) < case.rng.choice((0.3, 1 / (1 + values.numel())))
    usual = torch.full_like(values, case.rng.choice((0, 1)))
    self = case.input(case.dtype, shape, torch.where(is_kept, values, usual))
    complete(case, self=self, **draw_axes(case, shape))


def amax(case):
    self = case.input(case.dtype, filled_shape(case))
    complete(case, self=self, **draw_axes(case, self.shape))
    case.has_signed_zeros = False  # PyTorch's depends on the order of its lanes.


amin = aminmax = aminmax_dim = aminmax_all = amax


def _ulps(case, self):
    """Only a result in DOUBLE shows the rounding of its sum."""
    return 2 + math.prod(self.shape) * (case.dtype == torch.float64)


def var_correction(case):
    self = case.input(case.dtype, case.shape(), case.rng.choice((Mix.TAME, Mix.TAME, Mix.SPIKED)))
    options = {"correction": case.rng.choice((0, 1, 1, 2, 5, -1)), **draw_axes(case, self.shape)}
    with warnings.catch_warnings(action="ignore"):  # Of a correction that leaves no freedom.
        complete(case, ulps=_ulps(case, self), scale=100, self=self, **options)


var_mean = std = std_mean_correction = var_correction


def _norm_arguments(case):
    order = case.rng.choice((0, 1, 2, 2, 2.0, 3, 0.5, -1, -2.5, math.inf, -math.inf))
    shape = filled_shape(case) if order < 0 or math.isinf(order) else case.shape()
    self = case.input(case.dtype, shape, case.rng.choice((Mix.TAME, Mix.TAME, Mix.SPIKED)))
    return order, {"self": self, "ulps": 2 * _ulps(case, self), **draw_axes(case, shape)}


def norm(case):
    order, arguments = _norm_arguments(case)
    complete(case, p=order, **arguments)


def linalg_vector_norm(case):
    order, arguments = _norm_arguments(case)
    dtype = torch.promote_types(case.dtype, case.rng.choice((case.dtype, *FLOATS)))
    complete(case, dtypes={"out": dtype}, ord=order, dtype=torch.float64, **arguments)
    case.arguments["dtype"] = dtype


def log_sum_exp(case):
    self = case.input(case.dtype, case.shape(), case.rng.choice((Mix.TAME, Mix.SPIKED)))
    result = {"out": case.dtype if case.dtype in FLOATS else torch.float32}
    options = draw_axes(case, self.shape)
    complete(case, ulps=6 + _ulps(case, self), scale=1, dtypes=result, self=self, **options)


def bincount(case):
    shape = (math.prod(filled_shape(case)),)
    self = case.input(case.dtype, shape, case.input(case.dtype, shape, Mix.TAME).read().abs())
    weights = case.input(torch.float64, shape, Mix.TAME) if case.chance(0.5) else None
    complete(case, self=self, weights=weights, minlength=case.rng.choice((0, 5, 200)))


def histc(case):
    low, high = case.rng.choice(((0, 0), (2, 2), (-3, 5), (-0.25, 20.5)))
    self = case.input(case.dtype, case.shape(), Mix.TAME if low == high else Mix.SPIKED)
    options = {"bins": case.rng.choice((1, 4, 7, 100)), "min": low, "max": high}
    computed = (
        self.read().float() if case.dtype in FLOATS and case.dtype.itemsize == 2 else self.read()
    )
    counts = case.torch(self=computed, **options).long()
    out = case.output(case.output_dtype(case.dtype), case.output_shape(counts.shape))
    case.arguments = {"self": self, "out": out, **options}
    case.expect(out, counts)


def __getattr__(name):
    """As plain names, these would hide Python's own functions from this module."""
    try:
        return {"any": _truth, "all": _truth, "max": amax, "min": amax}[name]
    except KeyError:
        raise AttributeError(name) from None

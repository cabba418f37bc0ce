"""Samplers for spec/reduce.toml."""

import torch

from ..case import within
from ..dtypes import FLOATS, named
from ..values import Mix
from .common import summable, summation_error


def reduce_sum(case):
    rng, shape = case.rng, case.shape()
    dtype = rng.choice(named(case.operator.types)) if case.chance(0.4) else case.dtype
    # C does not define the cast of a float that an integer cannot hold.
    truncates = case.dtype in FLOATS and dtype not in (*FLOATS, torch.bool)
    self = case.input(case.dtype, shape, Mix.TAME if truncates else summable(case, case.dtype))
    rank = max(len(shape), 1)
    dims = [axis - rng.choice((0, rank)) for axis in rng.sample(range(rank), rng.randint(0, rank))]
    options = {"dims": dims, "keepDims": rng.random() < 0.5}

    terms, bounds = self.read().to(dtype), None
    if dtype in FLOATS:
        sums = case.torch(self=terms.double(), dtype=torch.float64, **options)
        sizes = case.torch(self=terms.double().abs(), dtype=torch.float64, **options)
        bounds = within(sums, sizes * summation_error(terms.numel() / max(sums.numel(), 1)))
    else:
        sums = case.torch(self=self.read(), dtype=dtype, **options)
    over = self if case.chance(0.15) else None
    out = case.output(case.output_dtype(dtype), case.output_shape(sums.shape), over=over)
    case.arguments = {"self": self, "dtype": dtype, "out": out, **options}
    case.expect(out, sums, bounds)

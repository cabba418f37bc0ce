"""Samplers for spec/scan.toml."""

import torch

from ..dtypes import FLOATS, named
from ..values import Mix
from .reduce import draw_dim, factors


def _complete(case, self, dtype):
    """PyTorch also accumulates in DOUBLE and in order, so the results are exact."""
    dim, terms = draw_dim(case, self.shape), self.read().to(dtype)
    # It accumulates 16-bit floats in FLOAT, where we only round by way of that.
    computed = torch.promote_types(dtype, torch.float32) if dtype in FLOATS else dtype
    if dtype == torch.bool:
        computed = torch.int64
    totals = case.torch(self=terms, dim=dim, dtype=computed).to(dtype)
    over = self if case.chance(0.15) else None
    out = case.output(case.output_dtype(dtype), case.output_shape(self.shape), over=over)
    case.arguments = {"self": self, "dim": dim, "dtype": dtype, "out": out}
    case.expect(out, totals)
    case.has_signed_zeros = self.shape != ()  # PyTorch copies a tensor of rank 0.


def cumsum(case):
    dtype = case.rng.choice(named(case.operator.types)) if case.chance(0.4) else case.dtype
    mix = Mix.TAME if case.dtype in FLOATS and dtype not in FLOATS else None
    _complete(case, case.input(case.dtype, case.shape(), mix), dtype)


def cumprod(case):
    wider = torch.float64 if case.dtype in FLOATS else torch.int64
    _complete(case, factors(case, case.shape()), wider if case.chance(0.3) else case.dtype)

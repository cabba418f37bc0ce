"""Samplers for spec/comparison.toml."""

import torch

from .. import layouts


def is_close(case):
    rng, shape = case.rng, case.shape()
    self = case.input(case.dtype, shape)
    if rng.random() < 0.5:
        other = case.input(case.dtype, layouts.broadcastable_to(rng, shape))
    else:
        factor = rng.choice((1, 1.01, 1.3)) if case.dtype.is_floating_point else 1
        other = case.input(case.dtype, shape, (self.read() * factor).to(case.dtype))
    options = {
        "rtol": rng.choice((0.0, 1e-5, 0.01, 0.5)),
        "atol": rng.choice((0.0, 1e-8, 1.0)),
        "equalNan": rng.random() < 0.5,
    }
    computed = torch.float32 if case.dtype in (torch.float16, torch.bfloat16) else case.dtype
    close = case.torch(self=self.read().to(computed), other=other.read().to(computed), **options)
    over = self if case.chance(0.15) else None
    out = case.output(case.output_dtype(torch.bool), case.output_shape(shape), over=over)
    case.arguments = {"self": self, "other": other, "out": out, **options}
    case.expect(out, close)

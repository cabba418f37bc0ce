"""Samplers for spec/pages.toml."""

import math

import torch

from .. import elementwise
from ..case import InvalidCall
from ..dtypes import REALS
from ..values import draw_number
from .common import members


def _outputs_like(case, tensors):
    return [case.output(t.dtype, t.shape, over=t if case.chance(0.2) else None) for t in tensors]


def foreach_copy(case):
    x = members(case)
    case.arguments = {"x": x, "out": _outputs_like(case, x)}
    for member, out in zip(x, case.arguments["out"], strict=True):
        case.expect(out, case.torch(x=member.read()))


def foreach_sub_scalar(case):
    x = members(case)
    dtype = torch.float32 if case.dtype == torch.bfloat16 else case.dtype
    number = draw_number(case.rng, dtype)
    scalar = case.input(dtype, (1,), torch.tensor([number], dtype=dtype))
    case.arguments = {"x": x, "scalar": scalar, "out": _outputs_like(case, x)}
    for member, out in zip(x, case.arguments["out"], strict=True):
        elementwise.expect(case, out, {"x": member}, {"scalar": number})


def inplace_put(case):
    rng = case.rng
    target, shape = case.input(case.dtype, case.shape(), written=True), case.shape()
    if not (size := math.prod(target.shape)):
        raise InvalidCall("no index is valid")
    generator = torch.Generator().manual_seed(rng.getrandbits(32))
    positions = torch.randint(size, shape, generator=generator)
    positions = positions.to(rng.choice((torch.int32, torch.int64)))
    index = case.input(positions.dtype, shape, positions)
    source, accumulate = case.input(case.dtype, shape), rng.random() < 0.5
    case.arguments = {"selfRef": target, "index": index, "source": source, "accumulate": accumulate}
    values = case.torch(
        selfRef=target.read(), index=positions.long(), source=source.read(), accumulate=accumulate
    )
    case.expect(target, values)


def stack(case):
    rng, shape = case.rng, case.shape()
    # Unlike PyTorch, the page promotes no wide unsigned type, even with a float.
    promotable = [*REALS, torch.complex64, torch.complex128]
    choices = promotable if case.dtype in promotable and case.chance(0.3) else [case.dtype]
    dtypes = [case.dtype, *rng.choices(choices, k=rng.randint(0, 3))]
    tensors = [case.input(dtype, shape) for dtype in dtypes]
    dim = rng.randint(-len(shape) - 1, len(shape))
    values = case.torch(tensors=[tensor.read() for tensor in tensors], dim=dim)
    over = rng.choice(tensors) if case.chance(0.15) else None
    out = case.output(case.output_dtype(values.dtype), values.shape, over=over)
    case.arguments = {"tensors": tensors, "dim": dim, "out": out}
    case.expect(out, values)


def inplace_zero(case):
    target = case.arguments["selfRef"] = case.input(case.dtype, case.shape())
    case.expect(target, case.torch(selfRef=target.read()))

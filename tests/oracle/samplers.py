"""A sampler for each operator that has a file of its own, named like that file.

A sampler draws the arguments of a valid call on `case.dtype`, and says what it should write.
"""

import math

import torch

from . import elementwise
from .case import InvalidCall, within
from .dtypes import FLOATS, REALS, named
from .operands import Scalar
from .values import Mix, draw_number


def _members(case, values=None, *, written=False):
    return [case.input(case.dtype, s, values, written=written) for s in case.member_shapes()]


def _outputs_like(case, tensors):
    return [case.output(t.dtype, t.shape, over=t if case.chance(0.2) else None) for t in tensors]


def _summable(case, dtype):
    """Values whose sum in DOUBLE cannot overflow, which would depend on its order."""
    mixes = [Mix.TAME, Mix.TAME, Mix.SPIKED, Mix.WILD]
    return case.rng.choice(mixes[:-1] if dtype == torch.float64 else mixes)


def _summation_error(terms):
    """What two sums in DOUBLE may differ by, as a share of the sum of the magnitudes."""
    return (4 + terms) * torch.finfo(torch.float64).eps


def reduce_sum(case):
    rng, shape = case.rng, case.shape()
    dtype = rng.choice(named(case.operator.types)) if case.chance(0.4) else case.dtype
    # C does not define the cast of a float that an integer cannot hold.
    truncates = case.dtype in FLOATS and dtype not in (*FLOATS, torch.bool)
    self = case.input(case.dtype, shape, Mix.TAME if truncates else _summable(case, case.dtype))
    rank = max(len(shape), 1)
    dims = [axis - rng.choice((0, rank)) for axis in rng.sample(range(rank), rng.randint(0, rank))]
    options = {"dims": dims, "keepDims": rng.random() < 0.5}

    terms, bounds = self.read().to(dtype), None
    if dtype in FLOATS:
        sums = case.torch(self=terms.double(), dtype=torch.float64, **options)
        sizes = case.torch(self=terms.double().abs(), dtype=torch.float64, **options)
        bounds = within(sums, sizes * _summation_error(terms.numel() / max(sums.numel(), 1)))
    else:
        sums = case.torch(self=self.read(), dtype=dtype, **options)
    over = self if case.chance(0.15) else None
    out = case.output(case.output_dtype(dtype), case.output_shape(sums.shape), over=over)
    case.arguments = {"self": self, "dtype": dtype, "out": out, **options}
    case.expect(out, sums, bounds)


def foreach_norm(case):
    order = case.rng.choice((0, 1, 2, 2.0, 3, 0.5, 2.5, -1, -2.0, math.inf, -math.inf))
    x = _members(case, _summable(case, case.dtype))
    norms = [case.torch(x=member.read().double(), ord=order) for member in x]
    dtype = case.output_dtype(case.dtype)
    # All inputs are read first, so a result may land on any of them.
    hosts = case.rng.sample(x, len(x)) if case.chance(0.2) else [None] * len(x)
    out = [case.output(dtype, case.output_shape(()), over=host) for host in hosts]
    ord_dtype = torch.int64 if isinstance(order, int) else case.rng.choice(FLOATS)
    case.arguments = {"x": x, "ord": Scalar(ord_dtype, order), "out": out}
    for member, tensor, norm in zip(x, out, norms, strict=True):
        case.expect(tensor, norm, within(norm, norm * _summation_error(math.prod(member.shape))))


def foreach_non_finite_check_and_unscale(case):
    grads = _members(case, case.rng.choice((Mix.TAME, Mix.WILD)), written=True)
    if case.chance(0.4) and (values := grads[-1].read()).numel():
        culprit = case.rng.choice((math.inf, -math.inf, math.nan))
        values.view(-1)[case.rng.randrange(values.numel())] = culprit
        grads[-1] = case.input(case.dtype, values.shape, values)
    found = case.input(torch.float32, (1,), torch.tensor([case.rng.choice((0.0, 0.0, 1.0))]))
    scale = case.input(torch.float32, (1,))
    case.arguments = {"scaledGrads": grads, "foundInf": found, "invScale": scale}
    results = [tensor.read() for tensor in (*grads, found)]
    case.torch(scaledGrads=results[:-1], foundInf=results[-1], invScale=scale.read())
    for tensor, values in zip((*grads, found), results, strict=True):
        case.expect(tensor, values)


def foreach_zero_inplace(case):
    case.arguments["x"] = _members(case, written=True)
    for member in case.arguments["x"]:
        case.expect(member, case.torch(x=member.read()))


def foreach_copy(case):
    x = _members(case)
    case.arguments = {"x": x, "out": _outputs_like(case, x)}
    for member, out in zip(x, case.arguments["out"], strict=True):
        case.expect(out, case.torch(x=member.read()))


def foreach_sub_scalar(case):
    x = _members(case)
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

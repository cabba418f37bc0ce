"""Samplers for spec/foreach.toml."""

import math

import torch

from ..case import within
from ..dtypes import FLOATS
from ..operands import Scalar
from ..values import Mix
from .common import members, summable, summation_error


def foreach_norm(case):
    order = case.rng.choice((0, 1, 2, 2.0, 3, 0.5, 2.5, -1, -2.0, math.inf, -math.inf))
    x = members(case, summable(case, case.dtype))
    norms = [case.torch(x=member.read().double(), ord=order) for member in x]
    dtype = case.output_dtype(case.dtype)
    # All inputs are read first, so a result may land on any of them.
    hosts = case.rng.sample(x, len(x)) if case.chance(0.2) else [None] * len(x)
    out = [case.output(dtype, case.output_shape(()), over=host) for host in hosts]
    ord_dtype = torch.int64 if isinstance(order, int) else case.rng.choice(FLOATS)
    case.arguments = {"x": x, "ord": Scalar(ord_dtype, order), "out": out}
    for member, tensor, norm in zip(x, out, norms, strict=True):
        case.expect(tensor, norm, within(norm, norm * summation_error(math.prod(member.shape))))


def foreach_non_finite_check_and_unscale(case):
    grads = members(case, case.rng.choice((Mix.TAME, Mix.WILD)), written=True)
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
    case.arguments["x"] = members(case, written=True)
    for member in case.arguments["x"]:
        case.expect(member, case.torch(x=member.read()))

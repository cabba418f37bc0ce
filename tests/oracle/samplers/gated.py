"""Samplers for spec/gated.toml."""

from ..reference import complete
from ..values import Mix
from .floats import axis_of, moderate, shape_of_rank


def _whole(case):
    half = shape_of_rank(case, 1, empty=False)
    dim, shape = axis_of(case, half), list(half)
    shape[dim] *= 2
    values = Mix.TAME if case.chance(0.3) else (3 * moderate(case, shape)).to(case.dtype)
    return case.input(case.dtype, shape, values), dim, half


def _forward(case, name, **options):
    whole, dim, _ = _whole(case)
    scale = float(whole.read().abs().max())
    complete(case, ulps=16, scale=scale, dim=dim, **{name: whole}, **options)


def _backward(case, name):
    whole, dim, half = _whole(case)
    gradient = case.input(case.dtype, half, moderate(case, half).to(case.dtype))
    scale = 8 * float(whole.read().abs().max())
    complete(case, ulps=16, scale=scale, gradOutput=gradient, dim=dim, **{name: whole})


def glu(case):
    _forward(case, "self")


def glu_backward(case):
    _backward(case, "self")


def swi_glu(case):
    _forward(case, "x")


def swi_glu_grad(case):
    _backward(case, "x")


def ge_glu_v3(case):
    rng = case.rng
    _forward(case, "self", approximate=rng.randrange(2), activateLeft=rng.random() < 0.5)

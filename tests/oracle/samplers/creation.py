"""Samplers for spec/creation.toml."""

import math

import torch

from ..case import within
from ..dtypes import FLOATS, REALS
from ..reference import complete
from ..values import Mix
from .movement import draw_index, draw_value


def inplace_one(case):
    complete(case, selfRef=case.input(case.dtype, case.shape(), written=True))


def inplace_fill_scalar(case):
    target = case.input(case.dtype, case.shape(), written=True)
    complete(case, selfRef=target, value=draw_value(case))


def inplace_fill_tensor(case):
    target = case.input(case.dtype, case.shape(), written=True)
    dtype = case.rng.choice(REALS) if case.dtype.is_signed and case.chance(0.5) else case.dtype
    complete(case, selfRef=target, value=case.input(dtype, (), Mix.TAME))


def _expect_sequence(case, length, **arguments):
    """PyTorch rounds its steps, so floats are compared with its results in DOUBLE."""
    out = case.output(case.dtype, case.output_shape((length,)))
    is_float = case.dtype in FLOATS
    values = case.torch(
        **arguments, out=torch.empty(0, dtype=torch.double if is_float else out.dtype)
    )
    case.arguments = arguments | {"out": out}
    case.has_signed_zeros = False
    slack = 1e-15 * max(abs(arguments["start"]), abs(arguments["end"]))
    case.expect(out, values, within(values, torch.full_like(values, slack)) if is_float else None)


def arange(case):
    rng, length = case.rng, math.prod(case.shape())
    if case.dtype in FLOATS:
        start, step = rng.uniform(-100, 100), rng.choice((1, -2, 0.1, -0.003))
        end = start + step * max(length - 0.5, 0)
    else:
        start, step = rng.randint(-100, 100), rng.choice((1, 1, -1, 3))
        end = start + step * length
    _expect_sequence(case, length, start=start, end=end, step=step)


def linspace(case):
    rng, steps = case.rng, math.prod(case.shape())
    start, end = (rng.uniform(-100 * case.dtype.is_signed, 100) for _ in range(2))
    if case.dtype not in FLOATS and steps > 2:
        # With a fused multiply-add, PyTorch may land on the other side of a whole number.
        steps = 2 ** (steps - 1).bit_length() + 1
    _expect_sequence(case, steps, start=start, end=end, steps=steps)


def eye(case):
    n, *others = case.shape() or (1,)
    m = math.prod(others)
    complete(case, n=n, m=m, out=case.output(case.dtype, case.output_shape((n, m))))


def one_hot(case):
    rng, shape = case.rng, case.shape()
    classes = rng.randint(1, 5)
    complete(
        case,
        self=draw_index(case, shape, classes),
        numClasses=classes,
        onValue=case.input(case.dtype, (1,)),
        offValue=case.input(case.dtype, ()),
        axis=rng.randint(-len(shape) - 1, len(shape)),
    )

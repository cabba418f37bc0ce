"""What the samplers of the operators on floats share."""

import torch

from .. import layouts
from ..case import InvalidCall


def _generator(case):
    return torch.Generator().manual_seed(case.rng.getrandbits(63))


def moderate(case, shape):
    """Normal numbers, of which a product or an exponential stays well within every type."""
    return torch.randn(tuple(shape), dtype=torch.float64, generator=_generator(case))


def fractions(case, shape):
    return torch.rand(tuple(shape), dtype=torch.float64, generator=_generator(case))


def largest(values):
    return float(values.nan_to_num(0, 0, 0).abs().max()) if values.numel() else 0


def any_shape(case):
    """These operators cost more than a copy, so fewer elements reach the threads."""
    count = case.recipe.count
    return (
        case.shape() if count < 25_000 else layouts.shape_of_about(case.rng, 25_000 + count % 1000)
    )


def axis_of(case, shape):
    rank = max(len(shape), 1)
    return case.rng.randrange(-rank, rank)


def shape_of_rank(case, lowest, highest=None, *, empty=True):
    shape = list(any_shape(case))
    while len(shape) < lowest:
        shape.insert(case.rng.randint(0, len(shape)), 1)
    while highest and len(shape) > highest:
        shape[-2:] = [shape[-2] * shape[-1]]
    if 0 in shape and not empty:
        raise InvalidCall("PyTorch needs an element")
    return tuple(shape)

"""What the samplers of convolution, pooling and resizing share."""

import math

from ..values import Mix


def planes(case, rank, *, smallest=1, share=1):
    """A batch, channels and spatial extents, with about the recipe's count over `share`."""
    rng, count = case.rng, case.recipe.count // share
    if not count:
        batch = 0 if case.chance(0.05) else rng.randint(1, 3)
        return batch, rng.randint(1, 3), *(smallest + rng.randrange(7) for _ in range(rank))
    longest = min(max(int(count ** (1 / rank)), 2), 200)
    extents = [smallest + rng.randrange(longest) for _ in range(rank)]
    batch = rng.choice((1, 1, 2, 3))
    return batch, min(-(-count // batch // math.prod(extents)), 2000), *extents


def per_axis(case, rank, *choices):
    return case.rng.choices(choices, k=rank)


def shortened(case, numbers):
    """One number may stand for all axes."""
    return numbers[:1] if len(set(numbers)) == 1 and case.chance(0.5) else numbers


def tame(case, shape):
    return case.input(case.dtype, shape, Mix.TAME)


def largest(tensor):
    values = tensor.read().double().nan_to_num(0, 0, 0)
    return float(values.abs().max()) if values.numel() else 0

"""Random shapes and strides."""

import math

_SMALL_EXTENTS = (1, 1, 2, 2, 3, 3, 4, 5, 7)
_EDGE_EXTENTS = (1, 2, 3, 7, 15, 16, 17, 63, 64, 65, 129, 513)


def small_shape(rng):
    rank = rng.choice((0, 1, 1, 1, 2, 2, 3, 3, 4, 6))
    extents = [rng.randint(1, 70)] if rank == 1 else rng.choices(_SMALL_EXTENTS, k=rank)
    if extents and rng.random() < 0.06:
        extents[rng.randrange(rank)] = 0
    return tuple(extents)


def shape_of_about(rng, count):
    extents = []
    for extent in rng.choices(_EDGE_EXTENTS, k=rng.choice((0, 0, 1, 1, 2, 3))):
        if math.prod(extents) * extent <= count:
            extents.append(extent)
    extents.append(-(-count // math.prod(extents)))
    rng.shuffle(extents)
    return tuple(extents)


def broadcastable_to(rng, shape):
    kept = shape[rng.choice((0, rng.randint(0, len(shape)))) :]
    return tuple(1 if rng.random() < 0.4 else extent for extent in kept)


def with_other_ones(rng, shape):
    extents = [extent for extent in shape if extent != 1 or rng.random() < 0.5]
    for _ in range(rng.randint(0, 2)):
        extents.insert(rng.randint(0, len(extents)), 1)
    return tuple(extents)


def dense_strides(shape):
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def any_strides(rng, shape, may_expand):
    """Transposed, with gaps, reversed or expanded, in any combination."""
    axes = list(reversed(range(len(shape))))
    if rng.random() < 0.5:
        rng.shuffle(axes)
    strides = [0] * len(shape)
    step = rng.choice((1, 1, 1, 2, 3))
    for axis in axes:
        if shape[axis] == 1:
            strides[axis] = rng.choice((0, 1, step, -1000))
        elif not (may_expand and rng.random() < 0.15):
            strides[axis] = -step if rng.random() < 0.2 else step
            step = step * max(shape[axis], 1) + rng.choice((0, 0, 0, 1, 5))
    return tuple(strides)


def reach(shape, strides):
    """How many elements a view extends below its first, and how many above."""
    spans = [max(extent - 1, 0) * stride for extent, stride in zip(shape, strides, strict=True)]
    return -sum(span for span in spans if span < 0), sum(span for span in spans if span > 0)

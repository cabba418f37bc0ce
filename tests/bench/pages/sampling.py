"""Random calls, to find the layouts that nobody thought of listing."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import DTypeLike

from ..parameters import Shape
from ..workload import Workload
from .calls import (
    Array,
    Call,
    ForeachCopy,
    ForeachSubScalar,
    InplacePut,
    InplaceZero,
    Stack,
)
from .operands import BF16, F16, F32, F64, I32, I64, MI, U8, filled
from .rows import row

SMALLEST_BYTES, LARGEST_BYTES = 1 << 12, 1 << 25
LARGEST_STORAGE = 1 << 27


@dataclass(frozen=True)
class Layout:
    """A view of a dense array whose axes are stored in `order`, outermost first."""

    shape: Shape
    dtype: DTypeLike
    order: Shape
    steps: Shape
    padding: Shape
    skew: int
    broadcast: int | None = None
    """An axis whose stride is 0."""

    def stored(self, axis: int) -> int:
        return self.shape[axis] * self.steps[axis] + self.padding[axis]

    def storage_bytes(self) -> int:
        return math.prod(map(self.stored, self.order)) * np.dtype(self.dtype).itemsize

    def strides(self) -> list[int]:
        strides, stride = [0] * len(self.shape), 1
        for i in reversed(self.order):
            strides[i] = 0 if i == self.broadcast else stride * self.steps[i]
            stride *= self.stored(i)
        return strides

    def make(self, seed: int = 0) -> Array:
        whole = filled(tuple(map(self.stored, self.order)), self.dtype, seed, self.skew)
        strides = [stride * whole.itemsize for stride in self.strides()]
        return np.ndarray(self.shape, self.dtype, whole.view(U8), strides=strides)

    def __str__(self) -> str:
        return f"{self.strides()}+{self.skew}".replace(" ", "")


def _shape(dice: random.Random, count: float) -> Shape:
    rank = dice.choice((1, 2, 2, 2, 3, 3, 4, 5))
    extents = []
    for left in range(rank, 1, -1):
        extent = dice.choice((dice.randint(2, 12), round(count ** (dice.uniform(0.5, 1.3) / left))))
        extents.append(max(1 << extent.bit_length() - 1 if dice.random() < 0.3 else extent, 1))
        count = max(count / extents[-1], 1)
    extents.append(max(round(count), 2))
    dice.shuffle(extents)
    return tuple(extents)


def _layout(dice: random.Random, shape: Shape, dtype: DTypeLike, oddness: float) -> Layout:
    rank = len(shape)
    order, steps, padding = list(range(rank)), [1] * rank, [0] * rank
    if dice.random() < oddness:
        dice.shuffle(order)
    if dice.random() < oddness / 2:
        steps[dice.randrange(rank)] = dice.choice((2, 2, 3, 4, 7))
    if dice.random() < oddness / 2:
        axis = dice.randrange(rank)
        padding[axis] = dice.randint(1, shape[axis])
    skew = dice.choice((0, 0, 16, np.dtype(dtype).itemsize))
    layout = Layout(shape, dtype, tuple(order), tuple(steps), tuple(padding), skew)
    return _window(dice, layout) if dice.random() < oddness / 2 else layout


def _window(dice: random.Random, layout: Layout) -> Layout:
    """The same view of a much wider array, with a pitch that may crowd the sets of a cache."""
    axis = dice.choice(layout.order[-2:])
    used = layout.shape[axis] * layout.steps[axis]
    padding = list(layout.padding)
    padding[axis] = (1 << used.bit_length() + dice.randint(0, 8)) - used
    wider = replace(layout, padding=tuple(padding))
    return wider if wider.storage_bytes() <= LARGEST_STORAGE else layout


def _source(dice: random.Random, shape: Shape, dtype: DTypeLike, oddness: float) -> Layout:
    layout = _layout(dice, shape, dtype, oddness)
    broadcasts = dice.random() < oddness / 6
    return replace(layout, broadcast=dice.randrange(len(shape))) if broadcasts else layout


Drawn = tuple[str, Callable[[], Call]]


def _copy(dice: random.Random, count: float, dtype: DTypeLike) -> Drawn:
    shape = _shape(dice, count)
    x, y = _source(dice, shape, dtype, 0.8), _layout(dice, shape, dtype, 0.25)
    return f"{list(shape)} {x} to {y}", lambda: ForeachCopy([x.make()], [y.make(MI)])


def _sub(dice: random.Random, count: float, dtype: DTypeLike) -> Drawn:
    shape = _shape(dice, count)
    x, y = _source(dice, shape, dtype, 0.6), _layout(dice, shape, dtype, 0.25)
    in_place = dice.random() < 0.3 and x.broadcast is None

    def make() -> Call:
        inputs = [x.make()]
        return ForeachSubScalar(inputs, 3, inputs if in_place else [y.make(MI)])

    return f"{list(shape)} {x} to {'itself' if in_place else y}", make


def _stack(dice: random.Random, count: float, dtype: DTypeLike) -> Drawn:
    members = dice.choice((2, 3, 4, dice.randint(5, 16), dice.randint(17, 100)))
    shape = _shape(dice, count / members)
    dim = dice.randint(0, len(shape))
    x = _source(dice, shape, dtype, 0.5)
    if members * x.storage_bytes() > 2 * LARGEST_STORAGE:
        x = _layout(dice, shape, dtype, 0)
    result = np.dtype(F32 if dice.random() < 0.25 else dtype)
    out = _layout(dice, (*shape[:dim], members, *shape[dim:]), result, 0.15)
    return (
        f"{members} x {list(shape)} {x} on {dim} to {result} {out}",
        lambda: Stack([x.make(seed) for seed in range(members)], dim, out.make(MI)),
    )


def _put(dice: random.Random, count: float, dtype: DTypeLike) -> Drawn:
    accumulate = dice.random() < 0.3
    target = _layout(dice, (round(count),) if accumulate else _shape(dice, count), dtype, 0.25)
    updates = min(max(round(count * 2 ** dice.uniform(-7, 2)), 1), 2 * MI)
    ordered = dice.random() < 0.2

    def make() -> Call:
        index = np.random.default_rng(2).integers(0, math.prod(target.shape), updates)
        source = filled((updates,), dtype, seed=1)
        return InplacePut(target.make(), np.sort(index) if ordered else index, source, accumulate)

    how = f"{updates}{' sorted' * ordered}{' added' * accumulate}"
    return f"{how} into {list(target.shape)} {target}", make


def _zero(dice: random.Random, count: float, dtype: DTypeLike) -> Drawn:
    target = _layout(dice, _shape(dice, count), dtype, 1)
    return f"{list(target.shape)} {target}", lambda: InplaceZero(target.make())


ANY_SIZE = (U8, F16, F32, F32, F64)
OPERATORS = (
    (_copy, ANY_SIZE),
    (_copy, ANY_SIZE),
    (_sub, (F32, F32, F16, BF16, I32)),
    (_stack, ANY_SIZE),
    (_put, (U8, F32, F32, I64)),
    (_zero, ANY_SIZE),
)


def sampled(number: int) -> Workload:
    """The same call for the same number. Its name gives the strides, and the bytes past a line."""
    dice = random.Random(number)
    draw, dtypes = dice.choice(OPERATORS)
    dtype = np.dtype(dice.choice(dtypes))
    size = 2 ** dice.uniform(math.log2(SMALLEST_BYTES), math.log2(LARGEST_BYTES))
    description, make = draw(dice, size / dtype.itemsize, dtype)
    return row(f"{number}: {draw.__name__[1:]} {dtype} {description}", make)

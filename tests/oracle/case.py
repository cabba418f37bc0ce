"""One call of an operator, as a sampler builds it: its arguments, and what it should write."""

import functools
import types
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import torch

from . import layouts
from .dtypes import OUTPUTS, to_bits
from .operands import MARGIN, Storage, Tensor
from .values import Mix, draw_bits


class InvalidCall(Exception):
    """PyTorch or the spec refuses what was drawn, so there is nothing to compare."""


@dataclass(frozen=True)
class Recipe:
    """What a test fixes. The sampler draws the rest."""

    dtype: torch.dtype
    count: int = 0  # About how many elements the call has. 0 gives small shapes, empty ones too.
    plain: bool = False  # Dense operands that do not overlap, and no casts but those asked for.
    # For the members of a family, by the names of their parameters.
    dtypes: Mapping[str, torch.dtype] = field(default_factory=dict)
    shapes: Mapping[str, tuple[int, ...] | None] = field(default_factory=dict)
    values: Mapping[str, object] = field(default_factory=dict)


def _sqrt(values):
    """PyTorch's own comes from MKL, which does not always round correctly."""
    if values.dtype not in (torch.float32, torch.float64):
        return torch.sqrt(values)
    with np.errstate(invalid="ignore"):
        return torch.as_tensor(np.sqrt(values.numpy()))


_TORCH = types.SimpleNamespace(**vars(torch) | {"sqrt": _sqrt})


@functools.cache
def _compiled(expression):
    return compile(expression, "the spec's `torch`", "eval")


def evaluate(expression, arguments):
    try:
        return eval(_compiled(expression), {"torch": _TORCH, **arguments})
    except RuntimeError as refusal:
        raise InvalidCall(f"PyTorch: {refusal}") from None


class Case:
    def __init__(self, operator, recipe, rng):
        self.operator, self.recipe, self.rng = operator, recipe, rng
        self.dtype = recipe.dtype
        self.arguments = {}
        self.storages = []
        self.outputs = []  # Each tensor with its bounds, or with None if it is exact.
        self.has_signed_zeros = True  # Whether the sign of a zero must be the expected one.

    def torch(self, /, **arguments):
        """Evaluates the operator's `torch` expression."""
        return evaluate(self.operator.torch, arguments)

    def chance(self, probability):
        """Whether to depart from the plain form of a call."""
        return not self.recipe.plain and self.rng.random() < probability

    def shape(self):
        count = self.recipe.count
        return layouts.shape_of_about(self.rng, count) if count else layouts.small_shape(self.rng)

    def member_shapes(self):
        """A few small shapes, one large among small ones, or many that share the count."""
        rng, count = self.rng, self.recipe.count
        if count > 10_000 and self.chance(0.5):
            members = rng.choice((2, 5, 20))
            counts = (
                rng.randint(count // members // 2, 2 * count // members) for _ in range(members)
            )
            return [layouts.shape_of_about(rng, each) for each in counts]
        shapes = [self.shape(), *(layouts.small_shape(rng) for _ in range(2) if self.chance(0.4))]
        rng.shuffle(shapes)
        return shapes

    def input(self, dtype, shape, values=None, *, written=False, over=None):
        """`values` is a Mix or the elements themselves. `over` is a tensor to overlap."""
        is_given = isinstance(values, torch.Tensor)
        tensor = self._place(dtype, shape, not written and not is_given, over)
        mix = None if is_given else values or self.rng.choice((Mix.TAME, Mix.WILD))
        tensor.fill(to_bits(values) if is_given else draw_bits(self.rng, dtype, shape, mix))
        return tensor

    def output(self, dtype, shape, *, over=None):
        return self._place(dtype, shape, False, over)

    def output_dtype(self, result):
        if self.chance(0.3):
            return self.rng.choice([dtype for dtype in OUTPUTS if torch.can_cast(result, dtype)])
        return result

    def output_shape(self, shape):
        return layouts.with_other_ones(self.rng, shape) if self.chance(0.25) else tuple(shape)

    def expect(self, tensor, values, bounds=None):
        """`tensor` should receive `values`, or anything within `bounds`, cast to its type."""

        def cast(each):
            return each.to(tensor.dtype).reshape(tensor.shape)

        tensor.bits(tensor.storage.expected)[...] = to_bits(cast(values))
        self.outputs.append((tensor, bounds and [to_bits(cast(bound)) for bound in bounds]))

    def _place(self, dtype, shape, may_expand, over):
        shape = tuple(shape)
        if over and over.shape == shape and not over.is_expanded and self.chance(0.5):
            strides = over.strides
        elif self.chance(0.6):
            strides = layouts.any_strides(self.rng, shape, may_expand)
        else:
            strides = layouts.dense_strides(shape)
        below, above = layouts.reach(shape, strides)
        offset = MARGIN // dtype.itemsize + below + self.rng.choice((0, 0, 1, 2, 3, 7, 17))
        storage = over.storage if over else Storage()
        storage.reserve((offset + above + 1) * dtype.itemsize + MARGIN)
        if not over:
            self.storages.append(storage)
        return Tensor(dtype, shape, strides, offset, storage)


def within(values, slack):
    """Bounds for `expect`. An infinity has no slack."""
    slack = torch.where(values.isfinite(), slack, 0)
    return values - slack, values + slack

"""What random calls cover too thinly: combinations of special values or types, and long chains."""

import contextlib
import itertools

import pytest
import torch

from . import elementwise
from .abi import OPERATORS
from .case import InvalidCall, Recipe
from .compare import compare, dtypes_of
from .dtypes import named
from .families import is_in_place, number_inputs, promoted_inputs, tensor_inputs
from .values import specials


def one_for_each(key, operators):
    """Runs a test for the first of the members that share a key."""
    firsts = {}
    for operator in operators:
        firsts.setdefault(key(operator), operator)
    return pytest.mark.parametrize("operator", firsts.values(), ids=lambda each: each.name)


def count_valid(operator, recipes):
    """Compares those that are valid."""
    valid = 0
    for i, recipe in enumerate(recipes):
        with contextlib.suppress(InvalidCall):
            compare(operator, recipe, f"combination {i}", attempts=3)
            valid += 1
    return valid


# An in-place form stands for its functor only where there is no other.
MEMBERS = sorted((operator for operator in OPERATORS if operator.family), key=is_in_place)


def special_numbers(operator, parameter, dtype):
    if parameter.use == "rounding":
        return elementwise.ROUNDING_MODES
    if parameter.c_type == "int64_t":
        return range(-3, 4)
    if elementwise.is_activation(operator):
        return (-1, 0, 1, 2, 20) + (0.125, 0.75) * dtype.is_floating_point
    return specials(dtype).tolist()


def special_recipes(operator, dtype):
    inputs = tensor_inputs(operator)
    grids = torch.meshgrid([specials(dtype)] * len(inputs), indexing="ij")
    tensors = {
        parameter.name: grid.flatten() > 0 if parameter.use == "condition" else grid.flatten()
        for parameter, grid in zip(inputs, grids, strict=True)
    }
    if not number_inputs(operator):
        yield Recipe(dtype, plain=True, values=tensors)
    for parameter in number_inputs(operator):
        kind = torch.int64 if dtype == torch.bool else dtype
        for number in special_numbers(operator, parameter, dtype):
            values = tensors | {parameter.name: number}
            yield Recipe(dtype, plain=True, dtypes={parameter.name: kind}, values=values)


@one_for_each(lambda operator: operator.maths, MEMBERS)
def test_special_values(operator):
    for dtype in dtypes_of(operator):
        assert count_valid(operator, special_recipes(operator, dtype)), dtype


def promotion_recipes(operator):
    """Every pair of types for the first two inputs. A number has one of each kind."""
    first, second = [p.name for p in promoted_inputs(operator) + number_inputs(operator)][:2]
    dtypes = named(operator.types)
    shapes = [None, ()] if operator.family == "pointwise" else [None]
    tensors = list(itertools.product(dtypes, shapes))
    numbers = [(dtype, None) for dtype in (torch.bool, torch.int64, torch.float64)]
    others = tensors if len(promoted_inputs(operator)) > 1 else numbers
    for (dtype, shape), (other_dtype, other_shape) in itertools.product(tensors, others):
        fixed = {"dtypes": {second: other_dtype}, "shapes": {first: shape, second: other_shape}}
        yield Recipe(dtype, 20, plain=True, **fixed)


def promotion_rule(operator):
    uses = tuple(parameter.use for parameter in number_inputs(operator))
    return operator.family, operator.result, len(promoted_inputs(operator)), uses


@one_for_each(promotion_rule, [each for each in MEMBERS if len(each.maths.inputs) > 1])
def test_promotion(operator):
    assert count_valid(operator, promotion_recipes(operator)) >= len(operator.types)


@pytest.mark.parametrize("direction", [1, -1], ids=["reads_a_result", "overwrites_an_input"])
def test_members_apply_in_order_on_threads(direction):
    def chain(case):
        tensors = [case.input(case.dtype, (100_000,)) for _ in range(12)]
        x, out = [tensors[:-1], tensors[1:]][::direction]
        case.arguments = {"x": x, "out": out}
        for member, result in zip(x, out, strict=True):
            elementwise.expect(case, result, {"x": member}, {})

    operator = next(each for each in MEMBERS if each.name == "ForeachNeg")
    compare(operator, Recipe(torch.float32, plain=True), "chain", sampler=chain)

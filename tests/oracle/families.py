"""Samples any member of the pointwise and foreach families from its entry in the spec."""

import dataclasses

import numpy as np
import torch

from generator.model import Direction, Kind

from . import elementwise, layouts
from .case import InvalidCall
from .dtypes import REALS, named
from .operands import Scalar
from .values import Mix, draw_number

_BY_VALUE = {"int64_t": torch.int64, "float": torch.float32, "double": torch.float64}


def tensor_inputs(operator):
    return [p for p in operator.parameters if p.direction is not Direction.OUT and not p.is_number]


def promoted_inputs(operator):
    return [p for p in tensor_inputs(operator) if p.use != "condition"]


def number_inputs(operator):
    return [p for p in operator.parameters if p.is_number]


def is_in_place(operator):
    return any(parameter.direction is Direction.IN_OUT for parameter in operator.parameters)


def _draw_dtypes(case):
    inputs = promoted_inputs(case.operator)
    dtypes = {parameter.name: torch.bool for parameter in tensor_inputs(case.operator)}
    dtypes |= {parameter.name: case.dtype for parameter in inputs}
    if case.chance(0.35):
        for parameter in case.rng.sample(inputs, len(inputs) - 1):
            dtypes[parameter.name] = case.rng.choice(named(case.operator.types))
    for parameter in number_inputs(case.operator):
        usual = (torch.float64, case.dtype) if case.dtype.is_floating_point else (torch.int64,)
        dtypes[parameter.name] = case.rng.choice(REALS if case.chance(0.5) else usual)
    return dtypes | dict(case.recipe.dtypes)


def _draw_numbers(case, parameter, dtype, members):
    """Makes the argument, and gives the number of each member."""
    count = members if parameter.per_member else 1
    dtype = _BY_VALUE.get(parameter.c_type, dtype)
    if parameter.use == "rounding":
        numbers = case.rng.choices(elementwise.ROUNDING_MODES, k=count)
    else:
        is_tame = elementwise.is_activation(case.operator) or parameter.kind is Kind.INTEGER
        numbers = [
            draw_number(case.rng, dtype, Mix.TAME if is_tame else None) for _ in range(count)
        ]
    if parameter.name in case.recipe.values:
        numbers = [case.recipe.values[parameter.name]] * count
    values = torch.tensor(numbers, dtype=dtype)
    scalars = [Scalar(dtype, number) for number in values.tolist()]
    # With integer tensors, we promote a list of several kinds as a whole, and PyTorch by member.
    if parameter.kind is Kind.SCALAR_LIST and case.dtype.is_floating_point and case.chance(0.3):
        kinds = case.rng.choices(REALS, k=count)
        scalars = [Scalar(kind, draw_number(case.rng, kind)) for kind in kinds]
    if parameter.kind is Kind.TENSOR:
        shape = case.output_shape(values.shape)
        case.arguments[parameter.name] = case.input(dtype, shape, values.reshape(shape))
    elif parameter.c_type in _BY_VALUE:
        case.arguments[parameter.name] = scalars[0].value
    else:
        case.arguments[parameter.name] = scalars if parameter.per_member else scalars[0]
    return [scalar.value for scalar in scalars] * (members // count)


def _mend_divisor(tensor):
    """PyTorch refuses an integer 0, and may trap on -1."""
    if not tensor.dtype.is_floating_point:
        bits = tensor.bits(tensor.storage.before)
        tensor.fill(np.where((bits == 0) | (tensor.read().long().numpy() == -1), 1, bits))


def _draw_inputs(case, dtypes, shape, broadcasts):
    """The tensors of one member, by name."""
    tensors = {}
    for parameter in tensor_inputs(case.operator):
        dtype, written = dtypes[parameter.name], parameter.direction is Direction.IN_OUT
        peer = next((other for other in tensors.values() if other.dtype == dtype), None)
        if (values := case.recipe.values.get(parameter.name)) is not None:
            tensor = case.input(dtype, values.shape, values)
        elif (fixed := case.recipe.shapes.get(parameter.name)) is not None:
            tensor = case.input(dtype, fixed)
        elif peer and not written and case.chance(0.1):
            tensor = peer
        else:
            is_smaller = broadcasts and not written and case.chance(0.4)
            tensor = case.input(
                dtype,
                layouts.broadcastable_to(case.rng, shape) if is_smaller else shape,
                written=written,
                over=peer if case.chance(0.2) else None,
            )
        if parameter.use == "divisor":
            _mend_divisor(tensor)
        tensors[parameter.name] = tensor
    return tensors


def _draw_output(case, dtype, own, others):
    """Apart from all inputs, in place, across one of its `own`, or across one of `others`."""
    shape = np.broadcast_shapes(*(tensor.shape for tensor in own))
    peer = case.rng.choice(own)
    if (peer.dtype, peer.shape) == (dtype, shape) and not peer.is_expanded and case.chance(0.25):
        return peer
    over = peer if case.chance(0.15) else None
    if others and case.chance(0.2):
        over = case.rng.choice(others)
    return case.output(dtype, case.output_shape(shape), over=over)


def _sample(case, shapes, broadcasts):
    """Gives each tensor parameter with its members."""
    operator = case.operator
    dtypes = _draw_dtypes(case)
    numbers = {
        parameter.name: _draw_numbers(case, parameter, dtypes[parameter.name], len(shapes))
        for parameter in number_inputs(operator)
    }
    numbers = [{name: each[i] for name, each in numbers.items()} for i in range(len(shapes))]
    members = [_draw_inputs(case, dtypes, shape, broadcasts) for shape in shapes]
    lists = {name: [member[name] for member in members] for name in members[0]}

    result = elementwise.result_dtype(operator, members[0], numbers[0])
    output = next(p for p in operator.parameters if p.direction is not Direction.IN)
    if output.direction is Direction.OUT:
        dtype = case.output_dtype(result)
        # One member may read another's result only if we know its value.
        inputs = [tensor for member in members for tensor in member.values()]
        chains = elementwise.is_exact(operator) and all(each.dtype == dtype for each in inputs)
        lists[output.name] = [
            _draw_output(case, dtype, list(member.values()), inputs if chains else [])
            for member in members
        ]
    for out, tensors, own_numbers in zip(lists[output.name], members, numbers, strict=True):
        shape = np.broadcast_shapes(*(tensor.shape for tensor in tensors.values()))
        if not torch.can_cast(result, out.dtype) or (is_in_place(operator) and shape != out.shape):
            raise InvalidCall(f"{out} cannot hold the result")
        elementwise.expect(case, out, tensors, own_numbers)
    return lists


def pointwise(case):
    lists = _sample(case, [case.shape()], broadcasts=True)
    case.arguments |= {name: tensor for name, (tensor,) in lists.items()}


def pointwise_with(case, **options):
    """For an operator that is as a member of the family once these arguments are fixed."""
    operator = case.operator
    fixed = ", ".join(f"{name}={value!r}" for name, value in options.items())
    case.operator = dataclasses.replace(
        operator,
        parameters=tuple(p for p in operator.parameters if p.name not in options),
        torch=f"(lambda {fixed}: {operator.torch})()",
        maths=operator.calls[0],
    )
    pointwise(case)
    case.operator = operator
    case.arguments |= options


def foreach(case):
    case.arguments |= _sample(case, case.member_shapes(), broadcasts=False)


FAMILIES = {"pointwise": pointwise, "foreach": foreach}

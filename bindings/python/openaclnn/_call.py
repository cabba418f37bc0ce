"""Calls any operator by its name. The generated functions only pass their arguments on."""

from typing import Any

from . import _literals, _results, _walker
from ._arguments import as_list
from ._errors import AclTypeError
from ._literals import LITERALS
from ._operator import Operator, find
from ._stream import Stream, handle_of


def _spread(operator: Operator, out: object) -> tuple[object, ...]:
    """One value for each of several outputs, or of none."""
    count = len(operator.outputs)
    if out is None:
        return (None,) * count
    if isinstance(out, (tuple, list)) and len(out) == count:
        return tuple(out)
    names = ", ".join(operator.parameters[position].name for position in operator.outputs)
    raise AclTypeError(f"out must be a tuple of {count} arrays or None: {names}")


def _settle_lists(operator: Operator, arguments: list[Any]) -> None:
    """An iterator can be read only once, though it may stand for several parameters."""
    settled: dict[int, tuple[object, list[Any]]] = {}
    for position in operator.lists:
        parameter, value = operator.parameters[position], arguments[position]
        may_lack = parameter.is_output or parameter.is_optional
        if type(value) is not list and not (value is None and may_lack):
            if id(value) not in settled:
                settled[id(value)] = value, as_list(parameter.name, value)
            arguments[position] = settled[id(value)][1]
        if parameter.name == "indices":
            arguments[position] = _literals.convert_indices(arguments[position])


def call(name: str, inputs: tuple[object, ...], out: object, stream: Stream | None) -> Any:
    """Returns the output, a tuple of several, or the first operand if there is none."""
    operator = find(name)
    outputs = operator.outputs
    handle = None if stream is None else handle_of(stream)
    given: list[Any] = [*inputs]
    omits = False
    if len(outputs) == 1:
        given.insert(outputs[0], out)
        omits = out is None
    elif outputs:
        for position, value in zip(outputs, _spread(operator, out), strict=True):
            given.insert(position, value)
            omits = omits or value is None
    if operator.lists:
        _settle_lists(operator, given)

    arguments = given
    for position in operator.inputs:
        if type(given[position]) in LITERALS or name == "ForeachSubScalar":
            arguments = _literals.convert(operator, given)
            break

    adopt = _results.allocate(operator, given, arguments) if omits else None
    if operator.sets_shape:
        for position, [(_, shape)] in _walker.run_for_shapes(operator, handle, *arguments).items():
            label = operator.parameters[position].name
            arguments[position] = _results.cut(label, arguments[position], shape)
    else:
        _walker.run(operator, handle, *arguments)

    if adopt:
        for position in outputs:
            arguments[position] = adopt(position, arguments[position])
    if len(outputs) > 1:
        return tuple(arguments[position] for position in outputs)
    return arguments[outputs[0] if outputs else 0]

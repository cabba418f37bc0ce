"""Allocates the outputs that a call omits, and cuts those whose shape depends on the data."""

from collections.abc import Callable, Iterator
from typing import Any

from . import _walker
from ._device_tensor import kind_of
from ._dtypes import BY_CODE
from ._numpy import NUMPY
from ._operator import Operator
from ._typing import is_array
from ._view import row_major


def _models(operator: Operator, arguments: list[Any], is_list: bool, count: int) -> list[object]:
    """For each result, the input whose kind it has. None stands for NumPy."""
    for position in operator.operands:
        value = arguments[position]
        if not operator.parameters[position].is_list:
            if is_array(value):
                return [value] * count
        elif value:
            return [x if is_array(x) else None for x in (value if is_list else value[:1])]
    return [None] * count


def allocate(
    operator: Operator, given: list[Any], arguments: list[Any]
) -> Callable[[int, Any], Any]:
    """Fills in the outputs that are None, unless the call turns them off.

    `given` are the arguments before numbers became arrays. The function that is returned takes the
    position and the value of an output that has been written, and gives it the kind of the inputs.
    """
    for position in operator.sequences:  # They are read twice.
        if isinstance(arguments[position], Iterator):
            arguments[position] = tuple(arguments[position])
    origins = {}
    for position, forms in _walker.infer(operator, *arguments).items():
        is_list = operator.parameters[position].is_list
        models = _models(operator, given, is_list, len(forms))
        kinds = [NUMPY if model is None else kind_of(model, "an input") for model in models]
        results = [
            kind.empty(shape, BY_CODE[code]) if code in BY_CODE else None
            for kind, (code, shape) in zip(kinds, forms, strict=True)
        ]
        arguments[position] = results if is_list else results[0]
        origins[position] = kinds, models

    def adopt(position: int, value: Any) -> Any:
        if value is None or position not in origins:
            return value
        kinds, models = origins[position]
        if not operator.parameters[position].is_list:
            return kinds[0].adopt(value, models[0])
        return [kind.adopt(x, model) for kind, x, model in zip(kinds, value, models, strict=True)]

    return adopt


def cut(name: str, output: object, shape: tuple[int, ...]) -> object:
    """The result that is packed from the start of `output`: a copy, unless it has that shape."""
    kind = kind_of(output, name)
    room = kind.view(output, name, written=False)
    if room.shape == shape:
        return output
    if room.strides != row_major(room.shape):
        dense = kind.empty(room.shape, room.dtype)
        gapped, room = room, kind_of(dense, name).view(dense, name, written=True)
        _walker.copy(room.bits(), gapped.bits())
    result = kind.empty(shape, room.dtype)
    target = kind_of(result, name).view(result, name, written=True)
    _walker.copy(target.bits(), room.rearranged(room.dtype.bits, shape, row_major(shape)))
    return kind.adopt(result, output)

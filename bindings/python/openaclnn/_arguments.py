"""Converts the arguments that the compiled module does not read itself, or refuses them."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import numpy as np

from . import _numbers, _walker
from ._device_tensor import DeviceTensor, kind_of
from ._errors import AclTypeError, as_error, wrong_type
from ._numpy import NUMPY
from ._operator import Operator
from ._typing import is_array
from ._view import View

_T = TypeVar("_T")

_CONVERTERS: dict[str, Callable[[str, Any], complex | bytes]] = {
    "string": _numbers.string,
    "dtype": _numbers.data_type,
    "truth": _numbers.truth,
    "integer": _numbers.integer,
    "real": _numbers.real,
    "scalar": _numbers.scalar,
}


def as_list(name: str, arrays: Iterable[_T]) -> list[_T]:
    """A list is returned as it is."""
    if isinstance(arrays, list):
        return arrays
    if is_array(arrays) or not isinstance(arrays, Iterable):
        raise AclTypeError(f"{name} is of type {type(arrays).__name__}; pass a list of arrays")
    return list(arrays)


def _as_view(operator: Operator, position: int, member: int, array: object) -> View:
    parameter = operator.parameters[position]
    name = parameter.label(member)
    return kind_of(array, name).view(array, name, parameter.is_written)


def _as_plain(operator: Operator, position: int, member: int, value: object) -> complex | bytes:
    parameter = operator.parameters[position]
    return _CONVERTERS[parameter.item](parameter.label(member), value)


def _as_tuple(operator: Operator, position: int, values: Any) -> tuple[object, ...]:
    parameter = operator.parameters[position]
    if parameter.item == "array":
        return tuple(as_list(parameter.name, values))
    try:
        members = iter(values)
    except TypeError:
        if parameter.item == "integer" and hasattr(values, "__index__"):
            return (values,)
        raise wrong_type(parameter.name, values, "a sequence") from None
    return tuple(members)


_walker.use_package(
    np.ndarray, NUMPY.types, DeviceTensor, "_view", _as_view, _as_plain, _as_tuple, as_error
)

"""The arguments of an operator that hold no tensors: checked, and made into what C takes."""

from __future__ import annotations

import functools
import math
import numbers
import operator
from collections.abc import Callable, Iterable
from typing import Any, SupportsFloat, SupportsIndex, TypeVar

import numpy as np

from . import _abi, _dtypes
from ._errors import AclOverflowError, AclTypeError, AclValueError, check
from ._library import ffi, lib

_T = TypeVar("_T")
Number = complex | np.generic

#: What C takes for an optional argument that is None.
ABSENT = ffi.NULL

_FLOAT32_OVERFLOW = 2.0**128 - 2.0**103  # the least magnitude that rounds to infinity


class Attribute:
    """A descriptor that is made only once the runtime has started. `release` must follow it."""

    def __init__(self, create: Callable[[], Any], destroy: Callable[[Any], int]) -> None:
        self._create = create
        self._destroy = destroy
        self._handle: Any = None

    def describe(self) -> Any:
        self._handle = _created(self._create())
        return self._handle

    def release(self) -> None:
        handle, self._handle = self._handle, None
        if handle is not None:
            self._destroy(handle)


def _created(handle: Any) -> Any:
    if not handle:
        check(_abi.ACLNN_ERR_INNER)  # raises what the library has said
    return handle


def _wrong_type(name: str, value: object, needed: str) -> AclTypeError:
    return AclTypeError(f"{name} is of type {type(value).__name__}, not {needed}")


def _plain(value: object) -> object:
    """Turns NumPy's numbers into Python's: those of ml_dtypes are not registered as numbers."""
    if not isinstance(value, np.generic):
        return value
    return value.item() if np.can_cast(value.dtype, np.clongdouble, "same_kind") else None


def _integer(bits: int, name: str, value: SupportsIndex) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise _wrong_type(name, value, "an integer") from None
    if not -(2 ** (bits - 1)) <= number < 2 ** (bits - 1):
        raise AclOverflowError(f"{name} does not fit {bits} bits")
    return number


int8 = functools.partial(_integer, 8)
int32 = functools.partial(_integer, 32)
int64 = functools.partial(_integer, 64)


def float64(name: str, value: SupportsFloat) -> float:
    """Rounds, but never to an infinity."""
    number = _plain(value)
    if not isinstance(number, numbers.Real):
        raise _wrong_type(name, value, "a real number")
    try:
        rounded = float(number)
    except OverflowError:
        rounded = math.inf
    if math.isinf(rounded) and number != rounded:
        raise AclOverflowError(f"{name} is outside the range of float64")
    return rounded


def float32(name: str, value: SupportsFloat) -> float:
    number = float64(name, value)
    if _FLOAT32_OVERFLOW <= abs(number) < math.inf:
        raise AclOverflowError(f"{name} is outside the range of float32")
    return number


def boolean(name: str, value: object) -> bool:
    return bool(value)


def data_type(name: str, value: object) -> int:
    try:
        # To NumPy, None means float64.
        if value is not None:
            return _dtypes.parse(value).code
    except AclTypeError:
        pass
    raise AclTypeError(f"{name} is {value!r}, not a dtype that any operator takes")


def string(name: str, value: str) -> bytes:
    if not isinstance(value, str):
        raise _wrong_type(name, value, "a string")
    if "\0" in value:
        raise AclValueError(f"{name} holds a null character")
    return value.encode()


def _widened(name: str, value: object) -> tuple[Any, int]:
    """A number in the widest C type of its class, which alone counts in promotion."""
    number = _plain(value)
    if isinstance(number, bool):
        return ffi.new("bool*", number), _abi.ACL_BOOL
    if isinstance(number, numbers.Integral):
        if 2**63 <= int(number) < 2**64:
            return ffi.new("uint64_t*", int(number)), _abi.ACL_UINT64
        return ffi.new("int64_t*", int64(name, number)), _abi.ACL_INT64
    if isinstance(number, numbers.Real):
        return ffi.new("double*", float64(name, number)), _abi.ACL_DOUBLE
    if isinstance(number, numbers.Complex):
        parts = [float64(name, number.real), float64(name, number.imag)]
        return ffi.new("double[]", parts), _abi.ACL_COMPLEX128
    raise _wrong_type(name, value, "a number")


def _each(convert: Callable[[str, Any], _T], name: str, values: Iterable[object]) -> list[_T]:
    try:
        members = iter(values)
    except TypeError:
        raise _wrong_type(name, values, "a sequence") from None
    return [convert(f"{name}[{position}]", member) for position, member in enumerate(members)]


def scalar(name: str, value: Number) -> Attribute:
    widened = _widened(name, value)
    return Attribute(lambda: lib.aclCreateScalar(*widened), lib.aclDestroyScalar)


def scalar_list(name: str, values: Iterable[Number]) -> Attribute:
    widened = _each(_widened, name, values)

    def create() -> Any:
        members = ffi.new("aclScalar*[]", len(widened))
        try:
            for position, number in enumerate(widened):
                members[position] = _created(lib.aclCreateScalar(*number))
            return _created(lib.aclCreateScalarList(members, len(members)))  # which owns them
        except BaseException:
            for member in filter(None, members):
                lib.aclDestroyScalar(member)
            raise

    return Attribute(create, lib.aclDestroyScalarList)


def int_array(name: str, values: Iterable[SupportsIndex]) -> Attribute:
    items = _each(int64, name, values)
    return Attribute(lambda: lib.aclCreateIntArray(items, len(items)), lib.aclDestroyIntArray)


def float_array(name: str, values: Iterable[SupportsFloat]) -> Attribute:
    items = _each(float32, name, values)
    return Attribute(lambda: lib.aclCreateFloatArray(items, len(items)), lib.aclDestroyFloatArray)


def bool_array(name: str, values: Iterable[object]) -> Attribute:
    items = _each(boolean, name, values)
    return Attribute(lambda: lib.aclCreateBoolArray(items, len(items)), lib.aclDestroyBoolArray)

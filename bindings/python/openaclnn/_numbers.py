"""Turns whatever stands for a number into one of Python's own, which the compiled module reads."""

import math
import numbers
import operator
from typing import Any

import numpy as np

from . import _dtypes
from ._errors import AclOverflowError, AclTypeError, AclValueError, wrong_type
from ._typing import is_array


def _plain(value: Any) -> object:
    """Also for the numbers of ml_dtypes, which are not registered as numbers."""
    if not isinstance(value, np.generic):
        return value
    return value.item() if np.can_cast(value.dtype, np.clongdouble, "same_kind") else None


def is_number(value: object) -> bool:
    return isinstance(value, (float, int, np.generic, numbers.Complex))


def integer(name: str, value: Any) -> int:
    try:
        number = int(operator.index(value))
    except TypeError:
        raise wrong_type(name, value, "an integer") from None
    if not -(2**63) <= number < 2**63:
        raise AclOverflowError(f"{name} does not fit 64 bits")
    return number


def real(name: str, value: object) -> float:
    """Rounds, but never to an infinity."""
    number = _plain(value)
    if not isinstance(number, numbers.Real):
        raise wrong_type(name, value, "a real number")
    try:
        rounded = float(number)
    except OverflowError:
        rounded = math.inf
    if math.isinf(rounded) and number != rounded:
        raise AclOverflowError(f"{name} is outside the range of float64")
    return rounded


def scalar(name: str, value: object) -> complex:
    """Keeps the class of the number, which counts in promotion."""
    number = _plain(value)
    if isinstance(number, bool):
        return number
    if isinstance(number, numbers.Integral):
        return int(number) if 2**63 <= int(number) < 2**64 else integer(name, number)
    if isinstance(number, numbers.Real):
        return real(name, number)
    if isinstance(number, numbers.Complex):
        return complex(real(name, number.real), real(name, number.imag))
    raise wrong_type(name, value, "a number")


def truth(name: str, value: object) -> bool:
    # These are a sign that the arguments are in the wrong order.
    if isinstance(value, (str, list, tuple)) or (is_array(value) and getattr(value, "ndim", 0) > 0):
        raise wrong_type(name, value, "a truth value")
    return bool(value)


def data_type(name: str, value: object) -> int:
    try:
        # To NumPy, None means float64.
        if value is not None:
            return _dtypes.parse(value).code
    except AclTypeError:
        pass
    raise AclTypeError(f"{name} is {value!r}, not a dtype that any operator takes")


def string(name: str, value: object) -> bytes:
    if not isinstance(value, str):
        raise wrong_type(name, value, "a string")
    if "\0" in value:
        raise AclValueError(f"{name} holds a null character")
    return value.encode(errors="backslashreplace")

"""Turns a number into the one-element tensor that ForeachSubScalar takes."""

import math
import numbers
from typing import Any

import numpy as np

from ._errors import AclOverflowError, AclTypeError, AclValueError
from ._typing import is_array

MINUEND_TYPES = frozenset({"float32", "float16", "bfloat16", "int32"})


def _is_real(scalar: object) -> bool:
    if isinstance(scalar, np.generic):  # those of ml_dtypes are not registered as numbers
        return bool(np.can_cast(scalar.dtype, np.longdouble, "same_kind"))
    return isinstance(scalar, numbers.Real)


def _int32(scalar: Any) -> object:
    if math.isnan(scalar) or scalar != int(scalar):
        raise AclValueError(f"scalar is {scalar}, but int32 tensors need a whole number")
    if not -(2**31) <= int(scalar) < 2**31:
        raise OverflowError
    return np.array(int(scalar), np.int32)


def _rounded(scalar: Any, dtype: str, as_numpy: bool) -> object:
    with np.errstate(all="ignore"):
        rounded = np.array(float(scalar), dtype)
    if math.isinf(rounded) and abs(scalar) != math.inf:
        raise OverflowError
    # NumPy rounds Python's numbers, but would subtract a scalar of its own in that scalar's type.
    typed = as_numpy and isinstance(scalar, np.generic) and not isinstance(scalar, float)
    if typed and not math.isnan(rounded) and np.longdouble(rounded) != np.longdouble(scalar):
        raise AclValueError(
            f"scalar is the {scalar.dtype} {scalar}, which {dtype} cannot hold; "
            "pass float(scalar) to round it"
        )
    return rounded


def as_tensor(scalar: object, minuend_dtype: str, as_numpy: bool) -> object:
    """Rounds to a float type, but never wraps, truncates or overflows. Arrays pass unchanged."""
    if is_array(scalar):
        return scalar
    if not _is_real(scalar):
        raise AclTypeError(f"scalar is of type {type(scalar).__name__}, not a real number")
    # bfloat16 takes float32. So does any type that the operator is about to refuse.
    dtype = minuend_dtype if minuend_dtype in {"int32", "float16"} else "float32"
    try:
        return _int32(scalar) if dtype == "int32" else _rounded(scalar, dtype, as_numpy)
    except OverflowError:
        raise AclOverflowError(f"scalar is outside the range of {dtype}") from None

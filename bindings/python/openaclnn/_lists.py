"""Chooses the Foreach operator that fits an operand. The generated `_foreach` calls these."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from . import _numbers, _scalar, _walker
from ._arguments import as_list
from ._call import call
from ._device_tensor import forms_of, kind_of
from ._errors import AclTypeError, AclValueError, wrong_type
from ._numbers import is_number
from ._operator import find
from ._stream import Stream
from ._typing import is_array

_WITH_ALPHA = {"Add", "Sub"}


def _settled(name: str, operand: Any, *others: object) -> tuple[Any, ...]:
    """Makes a list of an iterable operand, also where it stands among the others."""
    if is_number(operand) or is_array(operand):
        return operand, *others
    if isinstance(operand, str) or not isinstance(operand, Iterable):
        raise wrong_type(name, operand, "a number, an array or a list of either")
    members = as_list(name, operand)
    return members, *(members if other is operand else other for other in others)


def _holds_numbers(operand: object) -> bool:
    return isinstance(operand, list) and bool(operand) and is_number(operand[0])


def _scaled(name: str, number: object, alpha: Any) -> complex:
    left, right = _numbers.scalar(name, number), _numbers.scalar("alpha", alpha)
    # Python's product of two truth values is an integer, which would promote a list of them.
    return left and right if type(left) is type(right) is bool else left * right


def _scaled_array(number: object, factor: complex, stream: Stream | None) -> object:
    """In the widest dtype of its class, as a number of Python would be."""
    _, dtype = kind_of(number, "other").form(number, "other")
    is_whole = dtype.is_integral and isinstance(factor, int)
    widest = "complex128" if dtype.is_complex else "int64" if is_whole else "float64"
    return call("Muls", (call("Cast", (number, widest), None, stream), factor), None, stream)


def combine(
    name: str, xs: object, other: Any, alpha: object, out: object, stream: Stream | None
) -> Any:
    """`name` is that of the family, such as "Add". `alpha` scales `other`."""
    other, xs, out = _settled("other", other, xs, out)
    is_scaled = not (type(alpha) is int and alpha == 1)
    if is_number(other):
        number = _scaled("other", other, alpha) if is_scaled else other
        return call(f"Foreach{name}ScalarV2", (xs, number), out, stream)
    if _holds_numbers(other):
        if is_scaled:
            other = [_scaled(f"other[{i}]", number, alpha) for i, number in enumerate(other)]
        return call(f"Foreach{name}ScalarList", (xs, other), out, stream)
    if is_array(other):
        if is_scaled or name == "Sub":  # ForeachSubScalar takes few dtypes, and no alpha.
            factor = _scaled("alpha", -1 if name == "Sub" else 1, alpha)
            name, other = "Add", _scaled_array(other, factor, stream)
        return call(f"Foreach{name}Scalar", (xs, other), out, stream)
    if name in _WITH_ALPHA:
        return call(f"Foreach{name}ListV2", (xs, other, alpha), out, stream)
    return call(f"Foreach{name}List", (xs, other), out, stream)


def subtract_scalar(xs: Any, scalar: object, out: Any, stream: Stream | None) -> Any:
    """ForeachSubScalar, whose scalar has the dtype of the list, also where that has several."""
    arrays = as_list("x", xs)
    out = arrays if out is xs else out if out is None else as_list("out", out)
    try:
        return call("ForeachSubScalar", (arrays, scalar), out, stream)
    except AclTypeError:  # It has written nothing. To ask first would slow down every long list.
        forms = forms_of("x", arrays)
        names = {dtype.name for _, _, dtype in forms}
        if not is_number(scalar) or len(names) < 2 or not names <= _scalar.MINUEND_TYPES:
            raise
    numbers = [
        np.asarray(_scalar.as_tensor(scalar, dtype.name, kind.promotes_as_numpy)).item()
        for kind, _, dtype in forms
    ]
    return call("ForeachSubScalarList", (arrays, numbers), out, stream)


def accumulate(
    name: str, lists: tuple[object, object, object], value: Any, out: object, stream: Stream | None
) -> Any:
    """For "Addcmul" and "Addcdiv"."""
    [value] = _settled("value", value)
    form = "ScalarV2" if is_number(value) else "Scalar" if is_array(value) else "ScalarList"
    return call(f"Foreach{name}{form}", (*lists, value), out, stream)


def _require_aligned(name: str, arrays: list[object]) -> None:
    """For real arrays. The library looks at addresses only when it launches."""
    for position, array in enumerate(arrays):
        label = f"{name}[{position}]"
        view = kind_of(array, label).view(array, label, written=False)
        if view.address % view.dtype.size and 0 not in view.shape:
            raise AclValueError(f"{label} must be aligned to {view.dtype.size} bytes")


def interpolate(xs: Any, ends: Any, weight: Any, out: Any, stream: Stream | None) -> Any:
    weight, xs, ends, out = _settled("weight", weight, xs, ends, out)
    if is_array(weight):
        raise AclTypeError("weight is a single array; pass a number, or a list of either")
    if is_number(weight):
        return call("ForeachLerpScalar", (xs, ends, weight), out, stream)
    if not _holds_numbers(weight):
        return call("ForeachLerpList", (xs, ends, weight), out, stream)

    # No operator takes a weight for each member. All are checked before the first is written.
    xs, ends, out = _settled("xs", xs, ends, out)
    ends, out = _settled("ends", ends, out)
    out = None if out is None else as_list("out", out)
    weights = [_numbers.real(f"weight[{i}]", number) for i, number in enumerate(weight)]
    _walker.infer(find("ForeachLerpScalar"), xs, ends, 0.0, out)
    if len(weights) != len(xs):
        raise AclValueError(f"weight has {len(weights)} numbers, but xs has {len(xs)} arrays")
    targets = [None] * len(xs) if out is None else [[y] for y in out]
    members = list(zip(xs, ends, weights, targets, strict=True))
    for x, end, number, target in members:
        _walker.infer(find("ForeachLerpScalar"), [x], [end], number, target)
    if out is not None:
        for name, arrays in ("xs", xs), ("ends", ends), ("out", out):
            _require_aligned(name, arrays)
    results = [
        call("ForeachLerpScalar", ([x], [end], number), target, stream)[0]
        for x, end, number, target in members
    ]
    return results if out is None else out

"""Makes arrays of the numbers and lists that stand where an operator reads a tensor."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi, _dtypes, _numbers, _scalar, _walker
from ._device_tensor import DeviceTensor, kind_of
from ._dtypes import BY_NAME, DType
from ._errors import AclOverflowError, AclValueError
from ._operator import Operator, find
from ._typing import is_array

#: np.float64 is a float, but has a dtype to keep, so these are compared by identity.
LITERALS = frozenset({bool, int, float, complex, list, tuple, range})

#: The parameters that hold positions, counts or flags, whatever the type of the data.
_NOT_DATA = frozenset(
    {"index", "indices", "repeats", "sorter", "step", "blockTable"}
    | {"mask", "attenMask", "dropMask", "condition"}
)
_FIXED_TYPES = {"invScale": "float32", "foundInf": "float32", "tracker": "int32"}
_WIDEST = np.bool_, np.int64, np.float64, np.complex128
_CATEGORIES = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}
_PLAIN = {"float16", "float32", "float64"}  # They hold any small number, which needs no check.
_BFLOAT16_LIMIT = 2.0**128 - 2.0**119  # The least number that rounds to its infinity.
_DEFAULTS = "bool", "int64", "float32", "complex64"  # by category, as in PyTorch


def _flatten(name: str, value: Any, found: list[complex], depth: int = 0) -> tuple[int, ...]:
    """Returns the shape."""
    if not isinstance(value, (list, tuple, range)):
        found.append(_numbers.scalar(name, value))
        return ()
    if depth == _abi.OPENACLNN_MAX_RANK:
        raise AclValueError(f"{name} is a list, but no array has a rank above {depth}")
    shapes = {_flatten(f"{name}[{i}]", each, found, depth + 1) for i, each in enumerate(value)}
    if len(shapes) > 1:
        raise AclValueError(f"{name} has members of different shapes")
    return (len(value), *next(iter(shapes), ()))


def _widest(name: str, value: object) -> NDArray[Any]:
    """In the widest type of its class, which changes no number but an integer beside floats."""
    found: list[complex] = []
    shape = _flatten(name, value, found)
    category = max(((bool, int, float, complex).index(type(x)) for x in found), default=1)
    is_unsigned = category == 1 and any(x.real >= 2**63 for x in found)
    if is_unsigned and any(x.real < 0 for x in found):
        raise AclOverflowError(f"{name} fits neither int64 nor uint64")
    return np.array(found, np.uint64 if is_unsigned else _WIDEST[category]).reshape(shape)


def _narrowed(name: str, wide: NDArray[Any], dtype: DType) -> object:
    """Rounds, but never wraps or overflows."""
    # NumPy may lack bfloat16, which has about the range of float32.
    is_foreign = dtype.name == "bfloat16"
    with np.errstate(all="ignore"):
        narrow = wide.astype(np.float32 if is_foreign else _dtypes.to_numpy(dtype))
    if narrow.dtype.kind in "iu":
        fits = narrow.tolist() == wide.tolist()
    else:
        is_finite = abs(narrow) < _BFLOAT16_LIMIT if is_foreign else np.isfinite(narrow)
        fits = bool((is_finite == np.isfinite(wide)).all())
    if not fits:
        raise AclOverflowError(f"{name} is outside the range of {dtype.name}")
    if not is_foreign:
        return narrow
    result = DeviceTensor._empty(narrow.shape, dtype)
    _walker.run(find("InplaceCopy"), None, result, narrow)
    return result


def _as_data(name: str, value: Any, beside: DType | None) -> object:
    """Python's numbers take the type of the array beside them, unless their class is higher."""
    if beside and type(value) in (int, float) and beside.name in _PLAIN and abs(value) < 2**15:
        return np.array(value, _dtypes.to_numpy(beside))
    wide = _widest(name, value)
    if beside is None:
        return wide
    category = _CATEGORIES[wide.dtype.kind] if wide.size else 0
    is_higher = category > beside.category
    if is_higher and beside.name == "float64":
        return wide
    return _narrowed(name, wide, BY_NAME[_DEFAULTS[category]] if is_higher else beside)


def _holds_data(operator: Operator, name: str) -> bool:
    return name not in _NOT_DATA and not (name == "target" and operator.name.startswith("NLLLoss"))


def _first_data(operator: Operator, arguments: list[Any]) -> tuple[DType | None, bool]:
    """The type of the first array of data, and whether it follows NumPy's rules."""
    for position in operator.operands:
        parameter, value = operator.parameters[position], arguments[position]
        if parameter.is_list:
            value = value[0] if value else None
        if (is_array(value) or isinstance(value, np.generic)) and _holds_data(
            operator, parameter.name
        ):
            name = parameter.label(0 if parameter.is_list else -1)
            kind = kind_of(value, name)
            return kind.form(value, name)[1], kind.promotes_as_numpy
    return None, False


def convert(operator: Operator, arguments: list[Any]) -> list[Any]:
    """Returns the arguments with an array for each number or list that stands for one."""
    converted = arguments.copy()
    beside, as_numpy = _first_data(operator, arguments)
    for position in operator.inputs:
        name, value = operator.parameters[position].name, arguments[position]
        if operator.name == "ForeachSubScalar":  # whose page fixes the type
            converted[position] = _scalar.as_tensor(value, beside.name if beside else "", as_numpy)
        elif type(value) not in LITERALS:
            continue
        elif name in _FIXED_TYPES or operator.name == "AmpUpdateScale":
            converted[position] = _as_data(name, value, BY_NAME[_FIXED_TYPES.get(name, "float32")])
        elif operator.name.startswith("Foreach") or not _holds_data(operator, name):
            converted[position] = _widest(name, value)
        else:
            converted[position] = _as_data(name, value, beside)
    return converted


def convert_indices(indices: list[Any]) -> list[Any]:
    """The same for the one list of tensors whose members are naturally lists."""
    return [
        _widest(f"indices[{i}]", member) if type(member) in LITERALS else member
        for i, member in enumerate(indices)
    ]


def broadcast(number: Any, shape: tuple[int, ...]) -> object:
    """Repeats what `convert` has made of a number, without a copy."""
    if isinstance(number, DeviceTensor):
        view = number._view
        return DeviceTensor._of(view.rearranged(view.dtype, shape, (0,) * len(shape)))
    return np.broadcast_to(number, shape)

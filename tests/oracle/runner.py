"""Calls openaclnnRun and openaclnnInferOutputs through ctypes."""

import ctypes
from ctypes import POINTER, Structure, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
from typing import NamedTuple

import torch

from generator.model import Kind

from .abi import LIBRARY, Refused, memory_of
from .dtypes import ACL_CODE
from .operands import Scalar

_MAX_RANK = 25
_DTYPES = {code: dtype for dtype, code in ACL_CODE.items()}
_library = ctypes.CDLL(str(LIBRARY))


class Form(NamedTuple):
    dtype: torch.dtype
    shape: tuple[int, ...]


class _Error(Structure):
    _fields_ = (("status", c_int32), ("kind", c_int32), ("message", ctypes.c_char * 1024))


class _Array(Structure):
    _fields_ = (
        ("buffer", c_void_p),
        ("data", c_void_p),
        ("offset", c_int64),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("rank", c_int32),
        ("dtype", c_int32),
    )


class _Number(Structure):
    _fields_ = (("kind", c_int32), ("integer", c_int64), ("real", c_double), ("imag", c_double))


class _Form(Structure):
    _fields_ = (("dtype", c_int32), ("rank", c_int32), ("shape", c_int64 * _MAX_RANK))


class _Argument(Structure):
    _fields_ = (
        ("arrays", POINTER(_Array)),
        ("numbers", POINTER(_Number)),
        ("text", c_char_p),
        ("count", c_uint64),
        ("forms", POINTER(_Form)),
    )


def _packed(item, values):
    return (item * len(values))(*values)


def _array(tensor):
    """A Form stands for a dense array without memory."""
    shape, dtype = _packed(c_int64, tensor.shape), ACL_CODE[tensor.dtype]
    if isinstance(tensor, Form):
        return _Array(shape=shape, rank=len(shape), dtype=dtype)
    strides, offset, address, _ = memory_of(tensor)
    return _Array(None, address, offset, shape, _packed(c_int64, strides), len(shape), dtype)


def _number(value):
    value = value.value if isinstance(value, Scalar) else value
    if isinstance(value, torch.dtype):
        return _Number(0, ACL_CODE[value])
    if isinstance(value, int):
        return _Number(2 if isinstance(value, bool) else int(value >= 2**63), value)
    return _Number(4 if isinstance(value, complex) else 3, 0, value.real, value.imag)


def members(value):
    """Of a list, of a single argument, or of an absent one."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) and type(value) is not Form else [value]


def _argument(parameter, value):
    if isinstance(value, str):
        return _Argument(text=value.encode())
    if value is None:
        return _Argument()
    given = members(value)
    if parameter.kind.holds_tensors:
        return _Argument(arrays=_packed(_Array, [*map(_array, given)]), count=len(given))
    return _Argument(numbers=_packed(_Number, [*map(_number, given)]), count=len(given))


def _call(function, operator, passed, *stream):
    error, count = _Error(), c_uint64(len(passed))
    array = _packed(_Argument, passed)
    if status := function(operator.name.encode(), array, count, *stream, ctypes.byref(error)):
        raise Refused(f"{function.__name__} gave {status}: {error.message.decode()}")


def run(operator, arguments):
    passed = [_argument(each, arguments[each.name]) for each in operator.parameters]
    _call(_library.openaclnnRun, operator, passed, None)


def infer(operator, arguments):
    """Gives the Forms of each output that `arguments` lacks, with None for one that is off."""
    lists = (arguments[p.name] for p in operator.parameters if p.kind is Kind.TENSOR_LIST)
    passed, forms = [], {}
    for parameter in operator.parameters:
        if parameter.name not in arguments:
            count = len(next(lists)) if parameter.kind is Kind.TENSOR_LIST else 1
            forms[parameter.name] = (_Form * count)()
            passed.append(_Argument(count=count, forms=forms[parameter.name]))
        else:
            passed.append(_argument(parameter, arguments[parameter.name]))
    _call(_library.openaclnnInferOutputs, operator, passed)
    return {
        name: [
            Form(_DTYPES[f.dtype], tuple(f.shape[: f.rank])) if f.dtype >= 0 else None for f in each
        ]
        for name, each in forms.items()
    }

"""Calls of openaclnnRun through native/driver.cpp, with arguments that are built once."""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, c_char, c_char_p, c_double, c_int32, c_int64, c_uint64, c_void_p
from typing import Any

import torch

from ..library import ACL_DATA_TYPES, Library
from ..timing import Action

#: The name of an operator, and then its arguments as Python's and PyTorch's values.
Call = tuple[str, *tuple[Any, ...]]
_INTEGER, _BOOL, _REAL = 0, 2, 3


class _Array(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("buffer", "data")),
        ("offset", c_int64),
        *((name, POINTER(c_int64)) for name in ("shape", "strides")),
        *((name, c_int32) for name in ("rank", "dtype")),
    )


class _Number(ctypes.Structure):
    _fields_ = (
        ("kind", c_int32),
        ("integer", c_int64),
        ("real", c_double),
        ("imaginary", c_double),
    )


class _Argument(ctypes.Structure):
    _fields_ = (
        ("arrays", POINTER(_Array)),
        ("numbers", POINTER(_Number)),
        ("text", c_char_p),
        ("count", c_uint64),
        ("forms", c_void_p),
    )


class _Error(ctypes.Structure):
    _fields_ = (("status", c_int32), ("kind", c_int32), ("message", c_char * 1024))


class _NamedCall(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("arguments", POINTER(_Argument)), ("count", c_uint64))


class _NamedCalls(ctypes.Structure):
    _fields_ = (
        ("run", c_void_p),
        ("calls", POINTER(_NamedCall)),
        ("count", c_uint64),
        ("error", POINTER(_Error)),
    )


def _items(kind: Any, values: Sequence[object]) -> Any:
    return (kind * len(values))(*values)


def _code(dtype: torch.dtype) -> int:
    return ACL_DATA_TYPES[str(dtype).removeprefix("torch.")]


def _array(x: torch.Tensor) -> _Array:
    shape, strides = _items(c_int64, x.shape), _items(c_int64, x.stride())
    return _Array(None, x.data_ptr(), 0, shape, strides, x.ndim, _code(x.dtype))


def _number(value: float | torch.dtype) -> _Number:
    if isinstance(value, torch.dtype):
        return _Number(_INTEGER, _code(value))
    if isinstance(value, int):
        return _Number(_BOOL if isinstance(value, bool) else _INTEGER, value)
    return _Number(_REAL, 0, value)


def _argument(value: Any) -> _Argument:
    if value is None:
        return _Argument()
    if isinstance(value, str):
        return _Argument(text=value.encode(), count=1)
    values = value if isinstance(value, list | tuple) else [value]
    if isinstance(values[0], torch.Tensor):
        return _Argument(arrays=_items(_Array, [*map(_array, values)]), count=len(values))
    return _Argument(numbers=_items(_Number, [*map(_number, values)]), count=len(values))


def bind(library: Library, calls: Sequence[Call]) -> Action:
    """A function that makes `calls`. It has been called once, so that a refusal has a message."""
    named = [
        _NamedCall(name.encode(), _items(_Argument, [*map(_argument, values)]), len(values))
        for name, *values in calls
    ]
    error = _Error()
    bound = _NamedCalls(
        library.address("openaclnnRun"),
        _items(_NamedCall, named),
        len(named),
        ctypes.pointer(error),
    )
    bound.tensors = calls
    run = library.driver.bind("bench_run", bound)
    try:
        run()
    except RuntimeError as refusal:
        raise RuntimeError(error.message.decode()) from refusal
    return run

"""Calls the library's C functions through ctypes."""

import contextlib
import ctypes
import itertools
import os
from ctypes import byref, c_char_p, c_int, c_int64, c_uint64, c_void_p
from pathlib import Path

import torch

from generator import spec
from generator.model import Kind

from .dtypes import ACL_CODE
from .operands import Scalar

ROOT = Path(__file__).resolve().parents[2]
OPERATORS = spec.read(ROOT / "spec")
LIBRARY = Path(os.environ["OPENACLNN_LIBRARY"]).resolve()
_FORMAT_ND = 2
_BY_VALUE = {
    "bool": ctypes.c_bool,
    "int8_t": ctypes.c_int8,
    "int32_t": ctypes.c_int32,
    "int64_t": c_int64,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
    "aclDataType": lambda dtype: c_int(ACL_CODE[dtype]),
    "const char*": str.encode,
}
_DESCRIPTORS = {
    Kind.TENSOR: "Tensor",
    Kind.SCALAR: "Scalar",
    Kind.TENSOR_LIST: "TensorList",
    Kind.SCALAR_LIST: "ScalarList",
    Kind.INT_ARRAY: "IntArray",
    Kind.FLOAT_ARRAY: "FloatArray",
    Kind.BOOL_ARRAY: "BoolArray",
}
_MEMBERS = {Kind.TENSOR_LIST: Kind.TENSOR, Kind.SCALAR_LIST: Kind.SCALAR}
_ITEMS = {Kind.INT_ARRAY: c_int64, Kind.FLOAT_ARRAY: ctypes.c_float, Kind.BOOL_ARRAY: ctypes.c_bool}

_library = ctypes.CDLL(str(LIBRARY))
_library.aclGetRecentErrMsg.restype = c_char_p
_library.openaclnnGetSupportedInstructionSet.restype = c_char_p
for _name in _DESCRIPTORS.values():
    getattr(_library, f"aclCreate{_name}").restype = c_void_p

#: Best first.
INSTRUCTION_SETS = [
    name.decode()
    for name in itertools.takewhile(
        bool, map(_library.openaclnnGetSupportedInstructionSet, itertools.count())
    )
]


class Refused(AssertionError):
    """A function returned a status. The text has that, and the message."""


def _call(name, *arguments):
    if status := getattr(_library, name)(*arguments):
        raise Refused(f"{name} gave {status}: {(_library.aclGetRecentErrMsg() or b'').decode()}")


def _array(item, values):
    return (item * len(values))(*values), c_uint64(len(values))


def memory_of(tensor):
    """Its strides and offset, and the address and size of its storage."""
    if isinstance(tensor, torch.Tensor):
        storage = tensor.untyped_storage()
        return tensor.stride(), tensor.storage_offset(), storage.data_ptr(), storage.nbytes()
    memory = tensor.storage.actual
    return tensor.strides, tensor.offset, memory.ctypes.data, memory.size


def _create(kind, value):
    if kind is Kind.TENSOR:
        strides, offset, address, size = memory_of(value)
        fields = (
            *_array(c_int64, value.shape),
            ACL_CODE[value.dtype],
            _array(c_int64, strides)[0],
            c_int64(offset),
            _FORMAT_ND,
            *_array(c_int64, [size // value.dtype.itemsize]),
            c_void_p(address),
        )
    elif kind is Kind.SCALAR:
        value = Scalar.of(value)
        fields = (value.bits().tobytes(), ACL_CODE[value.dtype])
    elif kind in _MEMBERS:
        fields = _array(c_void_p, [_create(_MEMBERS[kind], member) for member in value])
    else:
        fields = _array(_ITEMS[kind], value)
    return c_void_p(getattr(_library, f"aclCreate{_DESCRIPTORS[kind]}")(*fields))


@contextlib.contextmanager
def prepared(operator, arguments):
    """Makes the descriptors, and gives a function that runs both phases with them."""
    with contextlib.ExitStack() as descriptors:
        passed = []
        for parameter in operator.parameters:
            kind, value = parameter.kind, arguments[parameter.name]
            if value is None:
                passed.append(None)
            elif kind in _DESCRIPTORS:
                passed.append(_create(kind, value))
                descriptors.callback(_call, f"aclDestroy{_DESCRIPTORS[kind]}", passed[-1])
            else:
                passed.append(_BY_VALUE[parameter.c_type](value))

        def run(instruction_set, threads):
            _call("openaclnnSetInstructionSet", instruction_set.encode())
            _call("openaclnnSetThreadCount", threads)
            size, executor = c_uint64(), c_void_p()
            _call(f"aclnn{operator.name}GetWorkspaceSize", *passed, byref(size), byref(executor))
            workspace = ctypes.create_string_buffer(size.value) if size.value else None
            _call(f"aclnn{operator.name}", workspace, size, executor, None)

        yield run


def call(name, *arguments):
    """Runs an operator once, on PyTorch's tensors and Python's numbers. Raises Refused."""
    operator = next(each for each in OPERATORS if each.name == name)
    names = (parameter.name for parameter in operator.parameters)
    with prepared(operator, dict(zip(names, arguments, strict=True))) as run:
        run(INSTRUCTION_SETS[0], 2)

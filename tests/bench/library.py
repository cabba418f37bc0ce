"""openaclnn's C ABI, called through native/driver.cpp with descriptors that are built once."""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import c_char_p, c_int, c_int64, c_uint64, c_void_p
from pathlib import Path

import numpy as np

from .calls import (
    Action,
    Array,
    Call,
    ForeachCopy,
    ForeachSubScalar,
    InplacePut,
    InplaceZero,
    Stack,
)
from .driver import Driver
from .operands import BF16, F32

ACL_FORMAT_ND = 2
ACL_DATA_TYPES = {
    "float32": 0,
    "float16": 1,
    "int32": 3,
    "uint8": 4,
    "int64": 9,
    "float64": 11,
    "complex64": 16,
    "bfloat16": 27,
}


class Operands(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("plan", "launch", "synchronize")),
        *((name, c_void_p) for name in ("inputs", "outputs", "target", "index", "source")),
        ("attribute", c_int64),
    )


class Library:
    def __init__(self, library: Path, driver: Path) -> None:
        self._api = api = ctypes.CDLL(str(library.resolve()))
        self.driver = Driver(driver)
        api.aclCreateTensor.restype = api.aclCreateTensorList.restype = c_void_p
        api.aclCreateTensor.argtypes = (
            c_void_p,
            c_uint64,
            c_int,
            c_void_p,
            c_int64,
            c_int,
            c_void_p,
            c_uint64,
            c_void_p,
        )
        api.aclCreateTensorList.argtypes = (c_void_p, c_uint64)
        api.aclDestroyTensor.argtypes = api.aclDestroyTensorList.argtypes = (c_void_p,)
        api.aclGetRecentErrMsg.restype = api.openaclnnGetInstructionSet.restype = c_char_p

    @property
    def threads(self) -> int:
        return int(self._api.openaclnnGetThreadCount())

    @property
    def instruction_set(self) -> str:
        return str(self._api.openaclnnGetInstructionSet().decode())

    @instruction_set.setter
    def instruction_set(self, name: str) -> None:
        if self._api.openaclnnSetInstructionSet(name.encode()):
            raise RuntimeError(self.last_message())

    def last_message(self) -> str:
        return str((self._api.aclGetRecentErrMsg() or b"").decode())

    def _describe(self, x: Array) -> int:
        strides = [stride // x.itemsize for stride in x.strides]
        reaches = [(extent - 1) * stride for extent, stride in zip(x.shape, strides, strict=True)]
        offset = -sum(reach for reach in reaches if reach < 0)
        storage = c_int64(sum(map(abs, reaches)) + 1)
        dims = c_int64 * x.ndim
        handle: int = self._api.aclCreateTensor(
            dims(*x.shape),
            x.ndim,
            ACL_DATA_TYPES[x.dtype.name],
            dims(*strides),
            offset,
            ACL_FORMAT_ND,
            ctypes.byref(storage),
            1,
            x.ctypes.data - offset * x.itemsize,
        )
        return handle

    def _bind(self, call: Call, cleanup: ExitStack) -> Operands:
        def one(x: Array) -> int:
            handle = self._describe(x)
            cleanup.callback(self._api.aclDestroyTensor, handle)
            return handle

        def many(xs: list[Array]) -> int:
            members = (c_void_p * len(xs))(*map(self._describe, xs))
            handle: int = self._api.aclCreateTensorList(members, len(xs))
            cleanup.callback(self._api.aclDestroyTensorList, handle)
            return handle

        match call:
            case ForeachCopy(xs, ys):
                return Operands(inputs=many(xs), outputs=many(ys))
            case ForeachSubScalar(xs, value, ys):
                scalar = np.array([value], F32 if xs[0].dtype == BF16 else xs[0].dtype)
                cleanup.callback(lambda: scalar)  # Keeps it alive for as long as its descriptor.
                return Operands(inputs=many(xs), outputs=many(ys), source=one(scalar))
            case InplacePut(target, index, source, accumulate):
                return Operands(
                    target=one(target), index=one(index), source=one(source), attribute=accumulate
                )
            case Stack(xs, dim, out):
                return Operands(inputs=many(xs), target=one(out), attribute=dim)
            case InplaceZero(target):
                return Operands(target=one(target))

    def _address(self, function: str) -> c_void_p:
        return ctypes.cast(self._api[function], c_void_p)

    @contextmanager
    def action(self, call: Call) -> Iterator[Action]:
        """A function that plans `call`, launches it and waits for it."""
        name = type(call).__name__
        with ExitStack() as cleanup:
            operands = self._bind(call, cleanup)
            operands.plan = self._address(f"aclnn{name}GetWorkspaceSize")
            operands.launch = self._address(f"aclnn{name}")
            operands.synchronize = self._address("aclrtSynchronizeStream")
            yield self.driver.bind(f"bench_{name}", operands)

"""Calls through native/driver.cpp, with descriptors that are built once."""

import ctypes
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import c_int, c_int64, c_uint64, c_void_p

import numpy as np

from ..library import ACL_DATA_TYPES, Library
from ..timing import Action
from .calls import Array, Call, ForeachCopy, ForeachSubScalar, InplacePut, InplaceZero, Stack
from .operands import BF16, F32

ACL_FORMAT_ND = 2


class Operands(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("plan", "launch", "synchronize")),
        *((name, c_void_p) for name in ("inputs", "outputs", "target", "index", "source")),
        ("attribute", c_int64),
    )


def _declare(api: ctypes.CDLL) -> None:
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


def _describe(api: ctypes.CDLL, x: Array) -> int:
    strides = [stride // x.itemsize for stride in x.strides]
    reaches = [(extent - 1) * stride for extent, stride in zip(x.shape, strides, strict=True)]
    offset = -sum(reach for reach in reaches if reach < 0)
    storage = c_int64(sum(map(abs, reaches)) + 1)
    dims = c_int64 * x.ndim
    handle: int = api.aclCreateTensor(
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


def _bind(api: ctypes.CDLL, call: Call, cleanup: ExitStack) -> Operands:
    def one(x: Array) -> int:
        handle = _describe(api, x)
        cleanup.callback(api.aclDestroyTensor, handle)
        return handle

    def many(xs: list[Array]) -> int:
        members = (c_void_p * len(xs))(*(_describe(api, x) for x in xs))
        handle: int = api.aclCreateTensorList(members, len(xs))
        cleanup.callback(api.aclDestroyTensorList, handle)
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


@contextmanager
def two_phases(library: Library, call: Call) -> Iterator[Action]:
    """A function that plans `call`, launches it and waits for it."""
    name = type(call).__name__
    _declare(library.api)
    with ExitStack() as cleanup:
        operands = _bind(library.api, call, cleanup)
        operands.plan = library.address(f"aclnn{name}GetWorkspaceSize")
        operands.launch = library.address(f"aclnn{name}")
        operands.synchronize = library.address("aclrtSynchronizeStream")
        yield library.driver.bind(f"bench_{name}", operands)

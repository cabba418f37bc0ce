"""A tensor in device memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _dtypes
from ._errors import AclTypeError, AclValueError, check
from ._host import host_kind
from ._kind import Kind
from ._library import ffi, lib
from ._memory import Block, download, upload
from ._runtime import runtime
from ._view import View, row_major

_Host = TypeVar("_Host")


class DeviceTensor:
    """A row-major tensor that stays in device memory between calls.

    On the CPU back end that is memory which the library allocates, so the same program runs on
    both. Whatever reads or writes the tensor first waits for the work that other streams have
    queued on it.
    """

    __module__ = "openaclnn"

    def __init__(self, array: object) -> None:
        """Copies a NumPy array, a PyTorch CPU tensor or a DLPack producer to the device."""
        source = host_kind(array, "array").view(array, "array", written=False)
        with runtime.call():
            self._allocate(source.shape, source.dtype)
            if not source.is_empty:
                dense = np.ascontiguousarray(source.bits())
                upload(self._view.address, dense.ctypes.data, dense.nbytes)

    def _allocate(self, shape: tuple[int, ...], dtype: _dtypes.DType) -> None:
        self._size = math.prod(shape) * dtype.size
        self._block = Block(self._size)
        self._view = View(self._block.address, dtype, shape, row_major(shape), self._block)

    @classmethod
    def _empty(cls, shape: tuple[int, ...], dtype: _dtypes.DType) -> DeviceTensor:
        tensor = cls.__new__(cls)
        with runtime.call():
            tensor._allocate(shape, dtype)
        return tensor

    def _drop_first_axis(self) -> None:
        """Leaves the first row."""
        self._view = self._view._replace(shape=self.shape[1:], strides=self._view.strides[1:])
        self._size = math.prod(self.shape) * self._view.dtype.size

    @classmethod
    def zeros(
        cls, shape: SupportsIndex | Iterable[SupportsIndex], dtype: object = "float32"
    ) -> DeviceTensor:
        """Makes a tensor of zeros. `dtype` is a name, or a dtype of NumPy or PyTorch."""
        extents = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        if not all(0 <= extent < 2**63 for extent in extents):
            raise AclValueError(f"shape is {extents}, but extents must be from 0 to 2**63 - 1")
        tensor = cls._empty(extents, _dtypes.parse(dtype))
        with runtime.call():
            start = ffi.cast("void*", tensor._view.address)
            check(lib.aclrtMemset(start, tensor._size, 0, tensor._size))
        return tensor

    @property
    def shape(self) -> tuple[int, ...]:
        """The extent of each axis."""
        return self._view.shape

    @property
    def dtype(self) -> str:
        """The name of the element type, such as "float32" or "bfloat16"."""
        return self._view.dtype.name

    def copy_to(self, out: _Host) -> _Host:
        """Copies the values into a host array of the same shape and dtype, and returns that."""
        kind = host_kind(out, "out")
        source, target = self._view, kind.view(out, "out", written=True)
        if target.dtype is not source.dtype:
            raise AclTypeError(f"out has dtype {target.dtype.name}, but {self.dtype} is needed")
        if target.shape != source.shape:
            raise AclValueError(f"out has shape {target.shape}, but {self.shape} is needed")
        with runtime.call():
            self._block.settle()
            kind.mark_written([out])  # first, so that no interrupt can come between the two
            if target.strides == source.strides or target.is_empty:
                download(target.address, source.address, self._size)
            else:
                bits = target.bits()
                dense = np.empty(bits.shape, bits.dtype)
                download(dense.ctypes.data, source.address, self._size)
                bits[...] = dense
        return out

    def numpy(self) -> NDArray[Any]:
        """Copies the values into a new NumPy array."""
        return self.copy_to(np.empty(self.shape, _dtypes.to_numpy(self._view.dtype)))

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise AclValueError("a DeviceTensor cannot become a NumPy array without a copy")
        return np.asarray(self.numpy(), dtype)

    def __reduce__(self) -> tuple[type[DeviceTensor], tuple[NDArray[Any]]]:
        # The default would copy the address, which would outlive its memory.
        return DeviceTensor, (self.numpy(),)

    def __repr__(self) -> str:
        return f"DeviceTensor(shape={self.shape}, dtype={self.dtype!r})"


class _Device(Kind):
    def view(self, array: Any, name: str, written: bool) -> View:
        view: View = array._view
        return view

    def empty(self, shape: tuple[int, ...], dtype: _dtypes.DType) -> object:
        return DeviceTensor._empty(shape, dtype)


_DEVICE = _Device()


def kind_of(array: object, name: str) -> Kind:
    return _DEVICE if isinstance(array, DeviceTensor) else host_kind(array, name)

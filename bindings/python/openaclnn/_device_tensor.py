"""A tensor in device memory."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator
from types import EllipsisType
from typing import Any, SupportsIndex, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from . import _abi, _dlpack, _dtypes, _slicing, _walker
from ._errors import AclMemoryError, AclTypeError, AclValueError
from ._host import host_kind
from ._kind import Kind
from ._typing import A, Array, DTypeLike, Integers
from ._view import View, make_view, row_major

_Index = SupportsIndex | slice | EllipsisType | None
_Tensor = TypeVar("_Tensor", bound="DeviceTensor")

# DLPack's numbers for the CPU, and for a device that it has no name for.
_HOST, _OTHER_DEVICE = 1, 12


def _allocate(shape: tuple[int, ...], dtype: _dtypes.DType, cleared: bool = False) -> View:
    size = math.prod(shape) * dtype.size
    if size >= 2**63:
        raise AclMemoryError(f"cannot allocate {size} bytes", _abi.ACL_ERROR_RT_MEMORY_ALLOCATION)
    owner, buffer = _walker.create_buffer(size, cleared)
    return make_view(dtype, shape, row_major(shape), owner, buffer=buffer)


class DeviceTensor:
    """A tensor that stays in device memory between calls, or a view of one.

    On the CPU back end that is memory which the library allocates, so the same program runs on
    both. Whatever reads or writes the tensor first waits for the work of other streams that it
    would race with.
    """

    __module__ = "openaclnn"

    def __init__(self, array: Array | np.generic) -> None:
        """Copies an array to the device, as row-major."""
        source = kind_of(array, "array").view(array, "array", written=False)
        view = _allocate(source.shape, source.dtype)
        _walker.copy(view.bits(), source.bits())
        self._view = view

    @classmethod
    def _of(cls: type[_Tensor], view: View) -> _Tensor:
        tensor = cls.__new__(cls)
        tensor._view = view
        return tensor

    @classmethod
    def _empty(cls, shape: tuple[int, ...], dtype: _dtypes.DType) -> DeviceTensor:
        return cls._of(_allocate(shape, dtype))

    @classmethod
    def zeros(cls, shape: Integers, dtype: DTypeLike = "float32") -> DeviceTensor:
        """Makes a tensor of zeros. `dtype` is a name, or a dtype of NumPy or PyTorch."""
        extents = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        if not all(0 <= extent < 2**63 for extent in extents):
            raise AclValueError(f"shape is {extents}, but extents must be from 0 to 2**63 - 1")
        return cls._of(_allocate(extents, _dtypes.parse(dtype), cleared=True))

    @property
    def shape(self) -> tuple[int, ...]:
        """The extent of each axis."""
        return self._view.shape

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self._view.shape)

    @property
    def dtype(self) -> str:
        """The name of the element type, such as "float32" or "bfloat16"."""
        return self._view.dtype.name

    def __len__(self) -> int:
        if not self.shape:
            raise AclTypeError("a tensor of rank 0 has no length")
        return self.shape[0]

    def __getitem__(self, key: _Index | tuple[_Index, ...]) -> DeviceTensor:
        """A view that shares this tensor's memory, as NumPy's basic indexing gives."""
        return self._of(_slicing.select(self._view, key))

    def __iter__(self) -> Iterator[DeviceTensor]:
        return (self[row] for row in range(len(self)))

    # Otherwise `in` would compare the rows by identity, and never find anything.
    __contains__ = None

    def __bool__(self) -> bool:
        if math.prod(self.shape) != 1:
            raise AclValueError(f"a tensor of shape {self.shape} is neither true nor false")
        return bool(self.numpy())

    def copy_to(self, out: A) -> A:
        """Copies the values into an array of the same shape and dtype, and returns that."""
        source, target = self._view, kind_of(out, "out").view(out, "out", written=True)
        if target.dtype is not source.dtype:
            raise AclTypeError(f"out has dtype {target.dtype.name}, but {self.dtype} is needed")
        if target.shape != source.shape:
            raise AclValueError(f"out has shape {target.shape}, but {self.shape} is needed")
        _walker.copy(target.bits(), source.bits())
        return out

    def numpy(self) -> NDArray[Any]:
        """Copies the values into a new NumPy array."""
        return self.copy_to(np.empty(self.shape, _dtypes.to_numpy(self._view.dtype)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise AclValueError("a DeviceTensor becomes a NumPy array by a copy; see from_dlpack")
        return np.asarray(self.numpy(), dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _HOST if _host_address(self._view) else _OTHER_DEVICE, 0

    def __dlpack__(self, **options: Any) -> Any:
        """Shares the memory, if that is the host's. The consumer keeps it alive."""
        view = self._view
        if start := _host_address(view):
            return _dlpack.export(view, start, options)
        raise BufferError("the host cannot reach this tensor's memory; use numpy() or copy_to()")

    def __reduce__(self) -> tuple[type[DeviceTensor], tuple[NDArray[Any]]]:
        # The default would copy the handle, which would outlive its memory.
        return DeviceTensor, (self.numpy(),)

    def __repr__(self) -> str:
        return f"DeviceTensor(shape={self.shape}, dtype={self.dtype!r})"


def _host_address(view: View) -> int:
    return _walker.host_address(cast("_walker.Buffer", view.owner))


class _Device(Kind):
    def view(self, array: Any, name: str, written: bool) -> View:
        view: View = array._view
        return view

    def empty(self, shape: tuple[int, ...], dtype: _dtypes.DType) -> object:
        return DeviceTensor._empty(shape, dtype)


_DEVICE = _Device()


def kind_of(array: object, name: str) -> Kind:
    return _DEVICE if isinstance(array, DeviceTensor) else host_kind(array, name)


def forms_of(
    name: str, arrays: Iterable[object]
) -> list[tuple[Kind, tuple[int, ...], _dtypes.DType]]:
    found = []
    for position, array in enumerate(arrays):
        label = f"{name}[{position}]"
        kind = kind_of(array, label)
        found.append((kind, *kind.form(array, label)))
    return found

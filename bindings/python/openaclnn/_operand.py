"""The arguments of one call, and their descriptors."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from typing import Any, SupportsIndex, TypeVar

from . import _abi
from ._device_tensor import DeviceTensor, kind_of
from ._errors import AclMemoryError, AclOverflowError, AclTypeError, AclValueError, take_message
from ._kind import Kind
from ._library import address, ffi, lib
from ._view import View

_T = TypeVar("_T")
_CREATE_TENSOR = address(lib.aclCreateTensor)


def _created(handle: Any) -> Any:
    if not handle:
        raise AclMemoryError(take_message() or "out of memory", _abi.ACLNN_ERR_INNER)
    return handle


def _create_tensor(view: View) -> Any:
    low, end = view.span()
    shape, strides = view.shape, view.strides
    offset, storage = (view.address - low) // view.dtype.size, (end - low) // view.dtype.size
    if view.dtype.holds_nibbles:
        shape, strides = (*shape, 2), (*(2 * stride for stride in strides), 1)
        offset, storage = 2 * offset, 2 * storage
    base = ffi.cast("void*", low)
    return _created(
        lib.aclCreateTensor(
            shape,
            len(shape),
            view.dtype.code,
            strides,
            offset,
            _abi.ACL_FORMAT_ND,
            [storage],
            1,
            base,
        )
    )


class Operand:
    """A tensor or a list of them. It keeps their memory alive, and `release` must follow it."""

    def __init__(self, name: str, arrays: tuple[object, ...], written: bool, is_list: bool) -> None:
        self._name = name
        self._arrays = arrays
        self.written = written
        self._is_list = is_list
        self._handles = ffi.new("aclTensor*[]", len(arrays))
        self._list: Any = None
        self._runs: list[tuple[Kind, tuple[object, ...]]] = []
        self._views: list[View] = []

    def _name_at(self, position: int) -> str:
        return f"{self._name}[{position}]" if self._is_list else self._name

    def _view(self, position: int) -> View:
        array, name = self._arrays[position], self._name_at(position)
        kind = kind_of(array, name)
        view = kind.view(array, name, self.written)
        limit = _abi.OPENACLNN_MAX_RANK - view.dtype.holds_nibbles
        if len(view.shape) > limit:
            raise AclValueError(f"{name} has rank {len(view.shape)}, but {limit} is the most")
        low, end = view.span()
        if low < 0 or end > 2**57 or any(abs(stride) >= 2**62 for stride in view.strides):
            raise AclValueError(f"{name} reaches outside the address space")
        self._runs.append((kind, (array,)))
        self._views.append(view)
        return view

    def views(self) -> list[View]:
        return [self._view(position) for position in range(len(self._arrays))]

    def describe(self, views: Sequence[View]) -> Any:
        """Returns a descriptor of `views`, which stand for the arrays."""
        for position, view in enumerate(views):
            self._handles[position] = _create_tensor(view)
        return self._descriptor()

    def describe_in_place(self) -> Any:
        """Returns a descriptor of the arrays where they are."""
        arrays, handles, position = self._arrays, address(self._handles), 0
        while position < len(arrays):
            kind = kind_of(arrays[position], self._name_at(position))
            stop = kind.walk((arrays, position, handles, _CREATE_TENSOR), self.written)
            if stop > position:
                self._runs.append((kind, arrays[position:stop]))
                position = stop
            else:
                self._handles[position] = _create_tensor(self._view(position))
                position += 1
        return self._descriptor()

    def _descriptor(self) -> Any:
        if not self._is_list:
            return self._handles[0]
        self._list = _created(lib.aclCreateTensorList(self._handles, len(self._arrays)))
        return self._list

    def mark_written(self) -> None:
        if self.written:
            for kind, arrays in self._runs:
                kind.mark_written(arrays)

    def release(self) -> None:
        if self._list is not None:
            lib.aclDestroyTensorList(self._list)  # and with it the members
        else:
            for handle in filter(None, self._handles):
                lib.aclDestroyTensor(handle)


def members(name: str, arrays: Iterable[_T]) -> tuple[_T, ...]:
    """Takes a snapshot of a list, which another thread may change while the GIL is released."""
    if type(arrays) in (list, tuple):
        return tuple(arrays)
    is_array = isinstance(arrays, DeviceTensor) or hasattr(arrays, "__dlpack__")
    if is_array or not isinstance(arrays, Iterable):
        raise AclTypeError(f"{name} is of type {type(arrays).__name__}; pass a list of arrays")
    return tuple(arrays)


def tensor(name: str, array: object, written: bool = False) -> Operand:
    return Operand(name, (array,), written, is_list=False)


def tensor_list(name: str, arrays: Iterable[object], written: bool = False) -> Operand:
    return Operand(name, members(name, arrays), written, is_list=True)


def int64(name: str, value: SupportsIndex) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise AclTypeError(f"{name} is of type {type(value).__name__}, not an integer") from None
    if not -(2**63) <= number < 2**63:
        raise AclOverflowError(f"{name} does not fit 64 bits")
    return number

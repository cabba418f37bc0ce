"""The arguments of one call, and their descriptors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from . import _abi, _descriptors, _walker
from ._device_tensor import DeviceTensor, kind_of
from ._dtypes import DType
from ._errors import AclTypeError, AclValueError
from ._kind import Kind
from ._library import ffi
from ._view import View

_T = TypeVar("_T")


class Paired:
    """A list whose members must have the shapes of those of the call's first list.

    The foreach operators of the C API compare only element counts, and so would scramble rows.
    """

    def __init__(self, arrays: Iterable[object]) -> None:
        self._arrays = arrays

    def __iter__(self) -> Iterator[object]:
        return iter(self._arrays)


class Operand:
    """A tensor or a list of them. It keeps their memory alive, and `release` must follow it."""

    def __init__(
        self,
        name: str,
        arrays: tuple[object, ...],
        written: bool,
        is_list: bool,
        is_paired: bool = False,
    ) -> None:
        self._name = name
        self._arrays = arrays
        self.written = written
        self._is_list = is_list
        self.is_paired = is_paired
        self._records = b""
        self._handle: Any = None  # unless it is shared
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

    def _create(self) -> Any:
        self._handle = _descriptors.create(self._records, len(self._arrays), self._is_list)
        return self._handle

    def describe(self, views: Sequence[View]) -> Any:
        """Returns a descriptor of `views`, which stand for the arrays."""
        self._records = b"".join(map(_descriptors.record, views))
        return self._create()

    def describe_in_place(self) -> Any:
        """Returns a descriptor of the arrays where they are."""
        arrays, pieces, start = self._arrays, [], 0
        while start < len(arrays):
            kind = kind_of(arrays[start], self._name_at(start))
            stop, records = kind.walk(arrays, start, self.written)
            if stop > start:
                self._runs.append((kind, arrays[start:stop]))
            else:
                stop, records = start + 1, _descriptors.record(self._view(start))
            pieces.append(records)
            start = stop
        self._records = b"".join(pieces)
        if len(arrays) in _descriptors.REUSED_LENGTHS:
            return _descriptors.shared_list(self._records, len(arrays))
        return self._create()

    def require_shapes_of(self, other: Operand) -> None:
        """Both have been described. Lists of unequal length are left to the library."""
        if len(self._arrays) != len(other._arrays):
            return
        if _walker.same_shapes(self._records, other._records):
            return
        for position, (ours, theirs) in enumerate(zip(self.views(), other.views(), strict=True)):
            if ours.shape != theirs.shape:
                raise AclValueError(
                    f"{self._name_at(position)} has shape {ours.shape}, but needs that of "
                    f"{other._name_at(position)}, {theirs.shape}"
                )

    def mark_written(self) -> None:
        if self.written:
            for kind, arrays in self._runs:
                kind.mark_written(arrays)

    def release(self) -> None:
        if self._handle is not None:
            ffi.release(self._handle)


def require_paired_shapes(arguments: Sequence[Any]) -> None:
    for argument in arguments:
        if isinstance(argument, Operand) and argument.is_paired:
            argument.require_shapes_of(arguments[0])


def members(name: str, arrays: Iterable[_T]) -> tuple[_T, ...]:
    """Takes a snapshot of a list, which another thread may change while the GIL is released."""
    if type(arrays) in (list, tuple):
        return tuple(arrays)
    is_array = isinstance(arrays, DeviceTensor) or hasattr(arrays, "__dlpack__")
    if is_array or not isinstance(arrays, Iterable):
        raise AclTypeError(f"{name} is of type {type(arrays).__name__}; pass a list of arrays")
    return tuple(arrays)


def inspect(name: str, arrays: Iterable[object]) -> list[tuple[Kind, tuple[int, ...], DType]]:
    found = []
    for position, array in enumerate(arrays):
        label = f"{name}[{position}]"
        kind = kind_of(array, label)
        found.append((kind, *kind.form(array, label)))
    return found


def tensor(name: str, array: object, written: bool = False) -> Operand:
    return Operand(name, (array,), written, is_list=False)


def tensor_list(name: str, arrays: Iterable[object], written: bool = False) -> Operand:
    is_paired = isinstance(arrays, Paired)
    return Operand(name, members(name, arrays), written, is_list=True, is_paired=is_paired)

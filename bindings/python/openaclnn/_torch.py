"""PyTorch tensors. Whoever passes one has imported PyTorch; this package never does."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Callable
from typing import Any

from . import _dtypes, _walker
from ._errors import AclTypeError, AclValueError
from ._kind import Form, Kind
from ._torch_watchers import Watchers
from ._view import View, make_view


def _find_handle(torch: Any) -> int | None:
    """Where a Python tensor holds its `at::Tensor`."""
    probe = torch.Tensor()
    # Straight after the header from PyTorch 2.10 on, and before that after a padded flag.
    for offset in (object.__basicsize__, object.__basicsize__ + 8):
        if ctypes.c_void_p.from_address(id(probe) + offset).value == probe._cdata:
            return offset
    return None


def _introduce(torch: Any, needs_python: Callable[[], bool]) -> bool:
    """Has the compiled module read ordinary tensors. Returns whether this PyTorch allows that."""
    try:
        library = ctypes.CDLL(torch._C.__file__, os.RTLD_NOLOAD)
        offset = _find_handle(torch)
    except (AttributeError, OSError, RuntimeError, TypeError):
        return False
    types = {
        number(): (dtype.code, dtype.size)
        for dtype in _dtypes.ALL
        # A lazy conjugate is left to `view`, and with it every complex tensor.
        if not dtype.is_complex and not dtype.holds_nibbles
        if (number := getattr(library, f"aoti_torch_dtype_{dtype.name}", None))
    }
    classes = torch.Tensor, torch.nn.Parameter
    return offset is not None and _walker.use_torch(
        library._handle, offset, *classes, types, needs_python
    )


class Torch(Kind):
    promotes_as_numpy = False

    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._dtypes = {getattr(torch, dtype.name, None): dtype for dtype in _dtypes.ALL}
        self._watchers = Watchers(torch)
        #: Whether the compiled module reads ordinary tensors. None until one has been met outside
        #: any mode, since that would get the probes.
        self.is_compiled: bool | None = None
        self._increments_lists = True

    def _probe(self) -> None:
        try:
            self._torch._C._increment_version((self._torch.Tensor(),))
        except TypeError:  # Older releases take one tensor.
            self._increments_lists = False
        self.is_compiled = _introduce(self._torch, self._needs_python)

    def _needs_python(self) -> bool:
        watchers = self._watchers
        return not self.is_compiled or watchers.active() is not None or watchers.tangents_exist()

    def _require_plain(self, tensor: Any, name: str) -> None:
        torch = self._torch
        if type(tensor).__torch_dispatch__ is not torch.Tensor.__torch_dispatch__:
            raise AclTypeError(f"{name} is a {type(tensor).__name__}, which hides its memory")
        if tensor.device.type != "cpu":
            raise AclValueError(f"{name} is on device {tensor.device}, not in host memory")
        if tensor.layout != torch.strided or tensor.is_nested:
            raise AclTypeError(f"{name} is not a strided tensor")
        if tensor.is_neg():
            raise AclValueError(f"{name} is lazily negated; call resolve_neg() first")
        if tensor.is_conj():
            raise AclValueError(f"{name} is lazily conjugated; call resolve_conj() first")

    def view(self, array: Any, name: str, written: bool) -> View:
        self._watchers.require_none(name)
        if self.is_compiled is None:
            self._probe()
        self._require_plain(array, name)
        self._watchers.require_untracked(array, name, written)
        dtype = self._dtypes.get(array.dtype)
        if dtype is None:
            raise _dtypes.unsupported(name, array.dtype)
        try:
            storage = array.untyped_storage()
            start, address = storage.data_ptr(), array.data_ptr()
        except RuntimeError as error:  # a wrapper that has outlived its transform, for one
            raise AclValueError(f"{name} has no memory of its own: {error}") from error
        on_write = None
        if written and not array.is_inference():
            tensors = (array,) if self._increments_lists else array
            on_write = functools.partial(self._torch._C._increment_version, tensors)
        shape, strides = tuple(array.shape), array.stride()
        last = sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))
        end = address + (last + 1) * dtype.size
        if 0 not in shape and (not start or end > start + storage.nbytes()):
            raise AclValueError(f"{name} reaches past the end of its storage")
        return make_view(dtype, shape, strides, storage, address=address, on_write=on_write)

    def form(self, array: Any, name: str) -> Form:
        dtype = self._dtypes.get(array.dtype)
        return (array.shape, dtype) if dtype and not array.is_nested else super().form(array, name)

    def empty(self, shape: tuple[int, ...], dtype: _dtypes.DType) -> object:
        if not hasattr(self._torch, dtype.name):
            raise AclTypeError(f"PyTorch has no dtype {dtype.name}")
        return self._torch.empty(shape, dtype=getattr(self._torch, dtype.name), device="cpu")

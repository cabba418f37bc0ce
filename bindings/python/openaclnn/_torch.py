"""PyTorch tensors. Whoever passes one has imported PyTorch; this package never does."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Sequence
from typing import Any

from . import _dtypes, _walker
from ._errors import AclTypeError, AclValueError
from ._kind import Form, Kind
from ._torch_watchers import Watchers
from ._view import View


def _find_handle(torch: Any) -> int | None:
    """Where a Python tensor holds its `at::Tensor`."""
    probe = torch.Tensor()
    # Straight after the header from PyTorch 2.10 on, and before that after a padded flag.
    for offset in (object.__basicsize__, object.__basicsize__ + 8):
        if ctypes.c_void_p.from_address(id(probe) + offset).value == probe._cdata:
            return offset
    return None


def _prepare_walk(torch: Any) -> tuple[bytes, dict[int, _walker.Type]] | None:
    """What the walker needs, or None if this PyTorch lacks any of it and `view` must serve."""
    try:
        library = ctypes.CDLL(torch._C.__file__, os.RTLD_NOLOAD)
        offset = _find_handle(torch)
        torch.autograd.graph.increment_version([torch.Tensor()])  # `mark_written` will pass runs
    except (AttributeError, OSError, RuntimeError, TypeError):
        return None
    functions = None if offset is None else _walker.find_torch(library._handle, offset)
    types = {
        number(): (dtype.code, dtype.size)
        for dtype in _dtypes.ALL
        # A lazy conjugate is left to `view`, and with it every complex tensor.
        if not dtype.is_complex and not dtype.holds_nibbles
        if (number := getattr(library, f"aoti_torch_dtype_{dtype.name}", None))
    }
    return (functions, types) if functions else None


class Torch(Kind):
    promotes_as_numpy = False

    def __init__(self, torch: Any) -> None:
        self._torch = torch
        self._dtypes = {getattr(torch, dtype.name, None): dtype for dtype in _dtypes.ALL}
        self._watchers = Watchers(torch)

    @functools.cached_property
    def _walking(self) -> tuple[bytes, dict[int, _walker.Type]] | None:
        # Not before it is needed: a mode that is active at the first call would get the probe.
        return _prepare_walk(self._torch)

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
        view = View(address, dtype, tuple(array.shape), array.stride(), storage)
        if not view.is_empty and (not start or view.span()[1] > start + storage.nbytes()):
            raise AclValueError(f"{name} reaches past the end of its storage")
        return view

    def form(self, array: Any, name: str) -> Form:
        dtype = self._dtypes.get(array.dtype)
        return (array.shape, dtype) if dtype and not array.is_nested else super().form(array, name)

    def empty(self, shape: tuple[int, ...], dtype: _dtypes.DType) -> object:
        if not hasattr(self._torch, dtype.name):
            raise AclTypeError(f"PyTorch has no dtype {dtype.name}")
        return self._torch.empty(shape, dtype=getattr(self._torch, dtype.name), device="cpu")

    def walk(self, arrays: tuple[object, ...], start: int, written: bool) -> tuple[int, bytes]:
        if self._watchers.active() or self._watchers.tangents_exist() or self._walking is None:
            return super().walk(arrays, start, written)
        torch = self._torch
        classes = torch.Tensor, torch.nn.Parameter
        needs_version = written and not torch.is_inference_mode_enabled()
        return _walker.walk_torch(
            arrays, start, *self._walking, *classes, torch.is_grad_enabled(), needs_version
        )

    def mark_written(self, arrays: Sequence[object]) -> None:
        # Otherwise autograd would use a saved tensor that has changed, and give wrong gradients.
        # Older releases take one tensor only, and without the walker there is never more.
        self._torch.autograd.graph.increment_version(arrays if len(arrays) > 1 else arrays[0])

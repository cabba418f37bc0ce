"""NumPy arrays, with the types of ml_dtypes too."""

from __future__ import annotations

import sys
from typing import Any

import numpy as np

from . import _dtypes, _walker
from ._errors import AclTypeError, AclValueError
from ._kind import Form, Kind
from ._view import View, make_view


class NumPy(Kind):
    def __init__(self) -> None:
        #: What the compiled module reads. Filled as types are met: ml_dtypes may come at any time.
        self.types: dict[np.dtype[Any], _walker.Type] = {}

    def view(self, array: Any, name: str, written: bool) -> View:
        masked = sys.modules.get("numpy.ma")
        if masked and isinstance(array, masked.MaskedArray):
            raise AclTypeError(f"{name} is a masked array, and its mask would be ignored")
        plain = np.asarray(array)
        if not plain.dtype.isnative:
            raise AclTypeError(f"{name} has dtype {plain.dtype}, whose byte order is foreign")
        dtype = _dtypes.from_numpy(plain.dtype)
        if dtype is None:
            raise _dtypes.unsupported(name, plain.dtype)
        address, read_only = plain.__array_interface__["data"]
        if written and (read_only or isinstance(array, np.generic)):
            raise AclValueError(f"{name} is read-only")
        steps = zip(plain.shape, plain.strides, strict=True)
        if plain.size and any(extent > 1 and stride % dtype.size for extent, stride in steps):
            raise AclValueError(
                f"{name} has strides {plain.strides}, which are not multiples of its "
                f"{dtype.size}-byte elements"
            )
        if not dtype.holds_nibbles:
            self.types[plain.dtype] = dtype.code, dtype.size
        strides = tuple(stride // dtype.size for stride in plain.strides)
        return make_view(dtype, plain.shape, strides, plain, address=address)

    def form(self, array: Any, name: str) -> Form:
        dtype = _dtypes.from_numpy(array.dtype)
        return (array.shape, dtype) if dtype else super().form(array, name)

    def empty(self, shape: tuple[int, ...], dtype: _dtypes.DType) -> object:
        return np.empty(shape, _dtypes.to_numpy(dtype))


NUMPY = NumPy()

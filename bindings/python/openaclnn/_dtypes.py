"""The element types, under the names that NumPy, ml_dtypes and PyTorch share."""

import contextlib
import functools
import importlib
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _abi
from ._errors import AclTypeError

_BOOL, _INTEGER, _FLOAT, _COMPLEX = range(4)


@dataclass(frozen=True, eq=False)
class DType:
    name: str
    code: int  # the aclDataType
    size: int  # in bytes
    category: int  # promotion never goes down this order
    dlpack: tuple[int, int, int] | None  # code, bits and lanes

    @property
    def holds_nibbles(self) -> bool:
        """Whether the ABI counts half bytes where the array counts bytes."""
        return self.code == _abi.ACL_FLOAT4_E2M1

    @property
    def is_small_float(self) -> bool:
        return self.category == _FLOAT and self.size == 1

    @property
    def bits(self) -> "DType":
        """A type of the same size that every library knows, and in which a copy changes nothing."""
        return BY_NAME[{1: "uint8", 2: "int16", 4: "int32", 8: "int64"}.get(self.size, self.name)]

    @property
    def is_integral(self) -> bool:
        return self.category <= _INTEGER

    @property
    def is_complex(self) -> bool:
        return self.category == _COMPLEX


ALL = (
    DType("bool", _abi.ACL_BOOL, 1, _BOOL, (6, 8, 1)),
    DType("int8", _abi.ACL_INT8, 1, _INTEGER, (0, 8, 1)),
    DType("int16", _abi.ACL_INT16, 2, _INTEGER, (0, 16, 1)),
    DType("int32", _abi.ACL_INT32, 4, _INTEGER, (0, 32, 1)),
    DType("int64", _abi.ACL_INT64, 8, _INTEGER, (0, 64, 1)),
    DType("uint8", _abi.ACL_UINT8, 1, _INTEGER, (1, 8, 1)),
    DType("uint16", _abi.ACL_UINT16, 2, _INTEGER, (1, 16, 1)),
    DType("uint32", _abi.ACL_UINT32, 4, _INTEGER, (1, 32, 1)),
    DType("uint64", _abi.ACL_UINT64, 8, _INTEGER, (1, 64, 1)),
    DType("float16", _abi.ACL_FLOAT16, 2, _FLOAT, (2, 16, 1)),
    DType("bfloat16", _abi.ACL_BF16, 2, _FLOAT, (4, 16, 1)),
    DType("float32", _abi.ACL_FLOAT, 4, _FLOAT, (2, 32, 1)),
    DType("float64", _abi.ACL_DOUBLE, 8, _FLOAT, (2, 64, 1)),
    DType("complex64", _abi.ACL_COMPLEX64, 8, _COMPLEX, (5, 64, 1)),
    DType("complex128", _abi.ACL_COMPLEX128, 16, _COMPLEX, (5, 128, 1)),
    DType("float8_e4m3fn", _abi.ACL_FLOAT8_E4M3FN, 1, _FLOAT, (10, 8, 1)),
    DType("float8_e5m2", _abi.ACL_FLOAT8_E5M2, 1, _FLOAT, (12, 8, 1)),
    DType("float4_e2m1fn", _abi.ACL_FLOAT4_E2M1, 1, _FLOAT, None),  # ml_dtypes: one to a byte
    DType("float4_e2m1fn_x2", _abi.ACL_FLOAT4_E2M1, 1, _FLOAT, (17, 4, 2)),  # PyTorch: two
)
BY_NAME = {dtype.name: dtype for dtype in ALL}
BY_CODE = {dtype.code: dtype for dtype in ALL}
BY_DLPACK = {dtype.dlpack: dtype for dtype in ALL if dtype.dlpack}


def unsupported(name: str, dtype: object) -> AclTypeError:
    return AclTypeError(f"{name} has dtype {dtype}, which no operator takes")


@functools.lru_cache(maxsize=64)
def from_numpy(dtype: np.dtype[Any]) -> DType | None:
    # Several types of ml_dtypes share a type string, so match the name and who defined it.
    known = dtype.isnative and dtype.type.__module__.partition(".")[0] in {"numpy", "ml_dtypes"}
    return BY_NAME.get(dtype.name) if known else None


@functools.cache
def to_numpy(dtype: DType) -> np.dtype[Any]:
    with contextlib.suppress(TypeError):
        return np.dtype(dtype.name)
    try:
        scalar_type: type[np.generic] = getattr(importlib.import_module("ml_dtypes"), dtype.name)
        return np.dtype(scalar_type)
    except ImportError:
        raise AclTypeError(f"NumPy needs the ml_dtypes package for dtype {dtype.name}") from None
    except AttributeError:
        raise AclTypeError(f"NumPy has no dtype {dtype.name}") from None


def parse(dtype: Any) -> DType:
    """Takes a name, a PyTorch dtype, or whatever `numpy.dtype` takes."""
    try:
        found = BY_NAME.get(str(dtype).removeprefix("torch.")) or from_numpy(np.dtype(dtype))
    except TypeError:
        found = None
    if found is None:
        raise unsupported("the tensor", dtype)
    return found

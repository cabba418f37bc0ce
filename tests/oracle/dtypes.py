"""The data types that aclnn and PyTorch share, by their names in the spec."""

import numpy as np
import torch

_TABLE = {
    "FLOAT": (0, torch.float32),
    "FLOAT16": (1, torch.float16),
    "BF16": (27, torch.bfloat16),
    "DOUBLE": (11, torch.float64),
    "INT8": (2, torch.int8),
    "INT16": (6, torch.int16),
    "INT32": (3, torch.int32),
    "INT64": (9, torch.int64),
    "UINT8": (4, torch.uint8),
    "BOOL": (12, torch.bool),
    "UINT16": (7, torch.uint16),
    "UINT32": (8, torch.uint32),
    "UINT64": (10, torch.uint64),
    "COMPLEX64": (16, torch.complex64),
    "COMPLEX128": (17, torch.complex128),
    "FLOAT8_E5M2": (35, torch.float8_e5m2),
    "FLOAT8_E4M3FN": (36, torch.float8_e4m3fn),
}
_NOT_IN_PYTORCH = {"HIFLOAT8", "FLOAT4_E1M2", "FLOAT4_E2M1"}

ACL_CODE = {dtype: code for code, dtype in _TABLE.values()}
FLOATS = (torch.float32, torch.float16, torch.bfloat16, torch.float64)
REALS = (*FLOATS, torch.int8, torch.int16, torch.int32, torch.int64, torch.uint8, torch.bool)
OUTPUTS = (*REALS, torch.uint16, torch.uint32, torch.uint64, torch.complex64, torch.complex128)

# NumPy has negative strides and PyTorch has BF16, so elements pass between them as bits.
_BITS = {
    1: (np.uint8, torch.uint8),
    2: (np.int16, torch.int16),
    4: (np.int32, torch.int32),
    8: (np.int64, torch.int64),
    16: (np.complex128, torch.complex128),
}


def named(names):
    return [_TABLE[name][1] for name in names if name not in _NOT_IN_PYTORCH]


def bits_type(dtype):
    return _BITS[dtype.itemsize][0]


def to_bits(values):
    return values.view(_BITS[values.dtype.itemsize][1]).numpy()


def from_bits(bits, dtype):
    return torch.from_numpy(np.array(bits, order="C")).view(dtype)

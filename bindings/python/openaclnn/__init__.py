"""Ascend's aclnn operators on NumPy arrays, PyTorch tensors and any DLPack producer.

Calls run on an NPU where there is one, and otherwise in place on the CPU. `openaclnn.ops` has every
operator.
"""

import importlib
from typing import TYPE_CHECKING

from . import _abi
from ._device_tensor import DeviceTensor
from ._errors import AclError
from ._foreach import (
    foreach_abs,
    foreach_acos,
    foreach_add,
    foreach_addcdiv,
    foreach_addcmul,
    foreach_asin,
    foreach_atan,
    foreach_ceil,
    foreach_cos,
    foreach_cosh,
    foreach_div,
    foreach_erf,
    foreach_erfc,
    foreach_exp,
    foreach_expm1,
    foreach_floor,
    foreach_frac,
    foreach_lerp,
    foreach_log,
    foreach_log1p,
    foreach_log2,
    foreach_log10,
    foreach_maximum,
    foreach_minimum,
    foreach_mul,
    foreach_neg,
    foreach_norm,
    foreach_pow,
    foreach_reciprocal,
    foreach_round,
    foreach_sigmoid,
    foreach_sign,
    foreach_sin,
    foreach_sinh,
    foreach_sqrt,
    foreach_sub,
    foreach_tan,
    foreach_tanh,
    foreach_trunc,
)
from ._functions import foreach_copy, foreach_sub_scalar, foreach_zero_, put_, stack, zero_
from ._settings import Info, info, set_thread_count
from ._stream import Stream

if TYPE_CHECKING:
    from . import ops
else:

    def __getattr__(name):
        # It is larger than all the rest, so it is loaded at its first use.
        if name == "ops":
            return importlib.import_module(".ops", __name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


__all__ = [
    "AclError",
    "DeviceTensor",
    "Info",
    "Stream",
    "foreach_abs",
    "foreach_acos",
    "foreach_add",
    "foreach_addcdiv",
    "foreach_addcmul",
    "foreach_asin",
    "foreach_atan",
    "foreach_ceil",
    "foreach_copy",
    "foreach_cos",
    "foreach_cosh",
    "foreach_div",
    "foreach_erf",
    "foreach_erfc",
    "foreach_exp",
    "foreach_expm1",
    "foreach_floor",
    "foreach_frac",
    "foreach_lerp",
    "foreach_log",
    "foreach_log1p",
    "foreach_log2",
    "foreach_log10",
    "foreach_maximum",
    "foreach_minimum",
    "foreach_mul",
    "foreach_neg",
    "foreach_norm",
    "foreach_pow",
    "foreach_reciprocal",
    "foreach_round",
    "foreach_sigmoid",
    "foreach_sign",
    "foreach_sin",
    "foreach_sinh",
    "foreach_sqrt",
    "foreach_sub",
    "foreach_sub_scalar",
    "foreach_tan",
    "foreach_tanh",
    "foreach_trunc",
    "foreach_zero_",
    "info",
    "ops",
    "put_",
    "set_thread_count",
    "stack",
    "zero_",
]
__version__ = (
    f"{_abi.OPENACLNN_VERSION_MAJOR}.{_abi.OPENACLNN_VERSION_MINOR}.{_abi.OPENACLNN_VERSION_PATCH}"
)

"""Ascend's aclnn operators on NumPy arrays, PyTorch tensors and any DLPack producer.

Calls run on an NPU where there is one, and otherwise in place on the CPU.
"""

from . import _abi, checked
from ._device_tensor import DeviceTensor
from ._errors import AclError
from ._operators import foreach_copy, foreach_sub_scalar, put_, stack, zero_
from ._settings import Info, info, set_thread_count
from ._stream import Stream

__all__ = [
    "AclError",
    "DeviceTensor",
    "Info",
    "Stream",
    "checked",
    "foreach_copy",
    "foreach_sub_scalar",
    "info",
    "put_",
    "set_thread_count",
    "stack",
    "zero_",
]
__version__ = (
    f"{_abi.OPENACLNN_VERSION_MAJOR}.{_abi.OPENACLNN_VERSION_MINOR}.{_abi.OPENACLNN_VERSION_PATCH}"
)

"""Tells which library a host array belongs to."""

import functools
import sys

import numpy as np

from ._dlpack import DLPACK
from ._errors import AclTypeError
from ._kind import Kind
from ._numpy import NUMPY
from ._torch import Torch

_NUMPY_CLASSES = np.ndarray, np.generic
_torch_kind = functools.cache(Torch)


def host_kind(array: object, name: str) -> Kind:
    if isinstance(array, _NUMPY_CLASSES):
        return NUMPY
    torch = sys.modules.get("torch")
    if isinstance(array, getattr(torch, "Tensor", ())):
        return _torch_kind(torch)
    if hasattr(array, "__dlpack__"):
        return DLPACK
    raise AclTypeError(
        f"{name} is of type {type(array).__name__}; pass a NumPy array, a PyTorch tensor or a "
        "DLPack producer"
    )

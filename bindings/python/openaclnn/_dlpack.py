"""Any other producer of DLPack, and our own exports."""

import ctypes
import sys
from types import SimpleNamespace
from typing import Any

import numpy as np

from . import _dtypes, _walker
from ._errors import AclError, AclTypeError, AclValueError
from ._kind import Kind
from ._numpy import NUMPY
from ._view import View, make_view, row_major

# The CPU, and the pinned memory of CUDA and ROCm. torch_npu's 12 is never host memory.
_HOST_DEVICES = {1, 3, 11}
_READ_ONLY, _COPIED, _PADDED = 1, 2, 4


def _require_host(device: int, name: str) -> None:
    if device not in _HOST_DEVICES:
        raise AclValueError(f"{name} is on DLPack device type {device}, not in host memory")


def _export(array: Any, name: str, written: bool) -> object:
    try:
        # Asked first, because an export from a device may wait for it.
        if hasattr(array, "__dlpack_device__"):
            _require_host(int(array.__dlpack_device__()[0]), name)
        try:
            return array.__dlpack__(max_version=(1, 1), copy=False if written else None)
        except TypeError:  # a producer from before DLPack 1.0
            return array.__dlpack__()
    except (AclError, MemoryError):
        raise
    except Exception as error:  # BufferError is the rule, but producers raise all sorts
        raise AclValueError(f"{name} cannot be exported through DLPack: {error}") from error


def _require_writable(flags: int | None, name: str) -> None:
    if flags is None:
        raise AclValueError(
            f"{name} exports a legacy DLPack capsule, which cannot tell whether its memory may be "
            "written; pass a NumPy array or a producer of DLPack 1.0 or later"
        )
    if flags & (_READ_ONLY | _COPIED):
        reason = "read-only" if flags & _READ_ONLY else "exported as a copy"
        raise AclValueError(f"{name} is {reason}")


def _integers(address: int, count: int) -> tuple[int, ...]:
    return tuple((ctypes.c_int64 * count).from_address(address)) if count else ()


class DLPack(Kind):
    def view(self, array: Any, name: str, written: bool) -> View:
        # The capsule is kept and never marked as used, so its own destructor releases it.
        capsule = _export(array, name, written)
        fields = _walker.read_capsule(capsule)
        if fields is None:
            raise AclTypeError(f"{name} exported {capsule!r}, which is no capsule of DLPack 0 or 1")
        flags, device, element, rank, address, shape_at, strides_at = fields
        _require_host(device, name)
        dtype = _dtypes.BY_DLPACK.get(element)
        if dtype is None:
            raise _dtypes.unsupported(name, f"(code, bits, lanes) = {element}")
        if dtype.holds_nibbles and (flags or 0) & _PADDED:
            raise _dtypes.unsupported(name, f"{dtype.name} with padding")
        if written:
            _require_writable(flags, name)
        if rank < 0 or (rank and not shape_at):
            raise AclValueError(f"{name} has no shape")
        shape = _integers(shape_at, rank)
        if any(extent < 0 for extent in shape):
            raise AclValueError(f"{name} has shape {shape}, with a negative extent")
        if not address and 0 not in shape:
            raise AclValueError(f"{name} has no data")
        strides = _integers(strides_at, rank) if strides_at else row_major(shape)
        return make_view(dtype, shape, strides, (capsule, array), address=address)

    def empty(self, shape: tuple[int, ...], dtype: _dtypes.DType) -> object:
        # The producer's own arrays may be immutable, so NumPy's is filled and then handed over.
        return NUMPY.empty(shape, dtype)

    def adopt(self, result: object, like: Any) -> object:
        if hasattr(like, "__array_namespace__"):
            library = like.__array_namespace__()
        else:
            library = sys.modules.get(type(like).__module__.partition(".")[0])
        if not hasattr(library, "from_dlpack"):
            return result
        try:
            return library.from_dlpack(result)
        except BufferError:  # NumPy does not export the types of ml_dtypes
            return library.asarray(result)


DLPACK = DLPack()


def export(view: View, start: int, options: dict[str, Any]) -> object:
    """Makes a capsule of a view whose buffer the host reaches at `start`."""
    if view.dtype.dlpack is None:
        raise BufferError(f"DLPack has no dtype {view.dtype.name}")
    # PyTorch aborts the process on a negative stride, and a producer cannot tell who is asking.
    if min(view.strides, default=0) < 0 and not options.get("copy"):
        raise BufferError("a reversed view cannot be shared; reverse it after the export, or copy")
    size = view.dtype.size
    interface = {
        "version": 3,
        "data": (start + view.offset * size, False),
        "typestr": np.dtype(view.dtype.bits.name).str,
        "shape": view.shape,
        "strides": tuple(stride * size for stride in view.strides),
    }
    # NumPy knows the versions of the protocol, and its capsule keeps the owner.
    array = np.asarray(SimpleNamespace(__array_interface__=interface, owner=view.owner))
    capsule = array.__dlpack__(**options)
    _walker.retype_capsule(capsule, view.dtype.dlpack)
    return capsule

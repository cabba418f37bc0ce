"""Finds the native library.

Every call goes through its handle: the vendor's library may hold the same names globally.
"""

import ctypes
import os
from pathlib import Path
from typing import Any

import cffi

from . import _abi, _walker

_MAJOR, _MINOR = _abi.OPENACLNN_VERSION_MAJOR, _abi.OPENACLNN_VERSION_MINOR
_SONAME = f"libopenaclnn.so.{_MAJOR}"

ffi = cffi.FFI()
ffi.cdef(_abi.DECLARATIONS)


def text(pointer: Any) -> str:
    """Copies a C string. NULL gives an empty one."""
    return os.fsdecode(ffi.string(pointer)) if pointer else ""


def address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def _is_loaded() -> bool:
    # Not through cffi: for a file that is found but not loaded there is no `dlerror` text, and
    # cffi reads it all the same.
    try:
        ctypes.CDLL(_SONAME, os.RTLD_NOLOAD)
    except OSError:
        return False
    return True


def _open() -> tuple[Any, str]:
    # Two copies in one process would not know each other's streams and memory.
    if _is_loaded():
        return ffi.dlopen(_SONAME, os.RTLD_NOW | os.RTLD_NOLOAD), f"the loaded {_SONAME}"
    chosen = os.environ.get("OPENACLNN_LIBRARY")
    path = chosen or str(Path(_walker.__file__).with_name(_SONAME))
    origin = f"OPENACLNN_LIBRARY={path}" if chosen else path
    try:
        return ffi.dlopen(path, os.RTLD_NOW | os.RTLD_LOCAL | os.RTLD_NODELETE), origin
    except OSError as error:
        raise ImportError(f"cannot load {origin}: {error}") from None


def _load() -> Any:
    library, origin = _open()
    if not hasattr(library, "openaclnnGetVersion"):
        raise ImportError(f"{origin} is not openaclnn's library")
    found = text(library.openaclnnGetVersion())
    major, minor = (int(part) for part in found.split(".")[:2])
    if major != _MAJOR or minor < _MINOR:
        raise ImportError(
            f"{origin} has version {found}, but this package needs "
            f"{_MAJOR}.{_MINOR} or a later minor version"
        )
    return library


lib = _load()

"""Finds the native library.

Every call goes through its handle: the vendor's library may hold the same names globally.
"""

import contextlib
import ctypes
import os
from typing import Any

from . import _abi, _walker

_MAJOR, _MINOR = _abi.OPENACLNN_VERSION_MAJOR, _abi.OPENACLNN_VERSION_MINOR
_SONAME = f"libopenaclnn.so.{_MAJOR}"


def _text(function: Any, *arguments: int) -> str:
    function.restype = ctypes.c_char_p
    return os.fsdecode(function(*arguments) or b"")


def _open() -> tuple[ctypes.CDLL, str]:
    # Two copies in one process would not know each other's streams and memory.
    with contextlib.suppress(OSError):
        return ctypes.CDLL(_SONAME, os.RTLD_NOLOAD), f"the loaded {_SONAME}"
    chosen = os.environ.get("OPENACLNN_LIBRARY")
    path = chosen or f"{_walker.__file__.rpartition('/')[0]}/{_SONAME}"
    origin = f"OPENACLNN_LIBRARY={path}" if chosen else path
    try:
        return ctypes.CDLL(path, os.RTLD_LOCAL | os.RTLD_NODELETE), origin
    except OSError as error:
        raise ImportError(f"cannot load {origin}: {error}") from None


def _load() -> ctypes.CDLL:
    library, origin = _open()
    if not hasattr(library, "openaclnnGetVersion"):
        raise ImportError(f"{origin} is not openaclnn's library")
    found = _text(library.openaclnnGetVersion)
    major, minor = (int(part) for part in found.split(".")[:2])
    if major != _MAJOR or minor < _MINOR:
        raise ImportError(
            f"{origin} has version {found}, but this package needs "
            f"{_MAJOR}.{_MINOR} or a later minor version"
        )
    if missing := _walker.use_library(library._handle):
        raise ImportError(f"{origin} lacks the function {missing}")
    return library


lib = _load()
os.register_at_fork(
    before=_walker.before_fork,
    after_in_parent=_walker.after_fork_in_parent,
    after_in_child=_walker.after_fork_in_child,
)


def text(function: str, *arguments: int) -> str:
    """Calls a function that returns a C string. NULL gives an empty one."""
    return _text(getattr(lib, function), *arguments)

"""What the library runs on."""

import ctypes
from dataclasses import dataclass

from . import _abi, _walker
from ._errors import AclValueError, as_error
from ._library import lib, text
from ._numbers import integer


@dataclass(frozen=True)
class Info:
    """What `info` returns."""

    version: str  #: of the native library
    backend: str  #: "cpu" or "npu"
    reason: str  #: why that back end was chosen, for people to read
    instruction_set: str  #: of the CPU kernels
    threads: int  #: that a CPU launch may use
    strict: bool  #: whether strict mode is on


def info() -> Info:
    """Describes the library. Like any first call, it fixes the choice of back end."""
    _walker.create_stream()  # raises what is wrong with the settings or the device
    lib.openaclnnIsStrict.restype = ctypes.c_bool
    return Info(
        text("openaclnnGetVersion"),
        text("openaclnnGetBackend"),
        text("openaclnnGetBackendReason"),
        text("openaclnnGetInstructionSet"),
        lib.openaclnnGetThreadCount(),
        lib.openaclnnIsStrict(),
    )


def set_thread_count(count: int) -> None:
    """Sets how many threads a CPU launch may use, from 1 to 1024, for the whole process."""
    count = integer("count", count)
    if not 0 <= count < 2**32:
        raise AclValueError(f"count is {count}, which is no number of threads")
    status = lib.openaclnnSetThreadCount(ctypes.c_uint32(count))
    if status != _abi.ACL_SUCCESS:
        # Earlier lines are what other clients have left unread.
        message = text("aclGetRecentErrMsg").strip().rpartition("\n")[2]
        raise as_error(lib.openaclnnGetLastErrorKind(), status, message)

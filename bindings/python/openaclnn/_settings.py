"""What the library runs on."""

from dataclasses import dataclass

from ._attributes import int64
from ._errors import AclValueError, check
from ._library import lib, text
from ._runtime import runtime


@dataclass(frozen=True)
class Info:
    """What `info` returns."""

    version: str  #: of the native library
    backend: str  #: "cpu" or "npu"
    reason: str  #: why that back end was chosen, for people to read
    instruction_set: str  #: of the CPU kernels
    threads: int  #: that a CPU launch may use
    strict: bool  #: whether the CPU back end rehearses for a device


def info() -> Info:
    """Describes the library. Like any first call, it fixes the choice of back end."""
    with runtime.call():
        return Info(
            text(lib.openaclnnGetVersion()),
            text(lib.openaclnnGetBackend()),
            text(lib.openaclnnGetBackendReason()),
            text(lib.openaclnnGetInstructionSet()),
            lib.openaclnnGetThreadCount(),
            lib.openaclnnIsStrict(),
        )


def set_thread_count(count: int) -> None:
    """Sets how many threads a CPU launch may use, from 1 to 1024, for the whole process."""
    count = int64("count", count)
    if not 0 <= count < 2**32:
        raise AclValueError(f"count is {count}, which is no number of threads")
    with runtime.call():
        check(lib.openaclnnSetThreadCount(count))

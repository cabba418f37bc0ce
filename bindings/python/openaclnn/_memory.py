"""Device memory. All of it is used inside `runtime.call()`."""

from __future__ import annotations

import weakref
from typing import TYPE_CHECKING

from . import _abi
from ._errors import AclMemoryError, check
from ._library import address, ffi, lib
from ._runtime import runtime

if TYPE_CHECKING:
    from ._stream import Queue


def _copy(to: int, source: int, size: int, kind: int) -> None:
    check(lib.aclrtMemcpy(ffi.cast("void*", to), size, ffi.cast("void*", source), size, kind))


def upload(device: int, host: int, size: int) -> None:
    _copy(device, host, size, _abi.ACL_MEMCPY_HOST_TO_DEVICE)


def download(host: int, device: int, size: int) -> None:
    _copy(host, device, size, _abi.ACL_MEMCPY_DEVICE_TO_HOST)


class Block:
    """An allocation, freed with its last reference. A queue holds one for its pending work."""

    def __init__(self, size: int) -> None:
        if size >= 2**63:
            raise AclMemoryError(
                f"cannot allocate {size} bytes", _abi.ACL_ERROR_RT_MEMORY_ALLOCATION
            )
        self.queues: set[Queue] = set()
        pointer = ffi.new("void**")
        check(lib.aclrtMalloc(pointer, max(size, 1), _abi.ACL_MEM_MALLOC_HUGE_FIRST))
        self.address = address(pointer[0])
        free = weakref.finalize(self, runtime.release, lambda: check(lib.aclrtFree(pointer[0])))
        free.atexit = False  # A daemon thread may still be using the block.

    def settle(self, but: Queue | None = None) -> None:
        """Waits for the queued work that uses this block."""
        for queue in self.queues.copy():
            if queue is not but:
                queue.wait()

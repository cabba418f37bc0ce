"""Streams, and the memory that their pending work uses."""

from __future__ import annotations

import contextlib
import threading
import weakref
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NoReturn

from ._errors import AclTypeError, check
from ._library import ffi, lib
from ._memory import Block
from ._runtime import runtime

if TYPE_CHECKING:
    from typing_extensions import Self


class Queue:
    """The inside of a Stream, which outlives it until its work has run."""

    def __init__(self, owner: Stream | None = None) -> None:
        handle = ffi.new("aclrtStream*")
        check(lib.aclrtCreateStream(handle))
        self.handle: Any = handle[0]  # None once closed
        self.lock = threading.RLock()
        self._owner = weakref.ref(owner) if owner else lambda: None
        self._blocks: set[Block] = set()

    def hold(self, blocks: Iterable[Block]) -> None:
        """Keeps blocks alive until the next wait. The caller has the lock."""
        for block in blocks:
            self._blocks.add(block)
            block.queues.add(self)

    def wait(self) -> None:
        _owner = self._owner()  # keeps the collector from closing the queue under us
        with self.lock:
            if self.handle is None:
                return
            # Failed work has ended too, so the blocks go either way.
            status = lib.aclrtSynchronizeStream(self.handle)
            finished, self._blocks = self._blocks, set()
            for block in finished:
                block.queues.discard(self)
            try:
                check(status)
            finally:
                finished.clear()  # or a traceback would keep them

    def close(self) -> None:
        with self.lock:
            try:
                self.wait()
            finally:
                handle, self.handle = self.handle, None
                if handle is not None:
                    check(lib.aclrtDestroyStream(handle))


class Stream:
    """An ordered queue of work, passed to an operator as `stream=`.

    A call on a stream that writes only to device tensors may return before it has run. Its failure
    is then raised once, by the first thing that waits for the stream. Leaving a `with` block
    closes the stream. Threads may share one.
    """

    __module__ = "openaclnn"

    def __init__(self) -> None:
        with runtime.call():
            self._queue = Queue(self)
        weakref.finalize(self, runtime.release, self._queue.close)

    def synchronize(self) -> None:
        """Waits until all work queued so far has run."""
        with runtime.call():
            self._queue.wait()

    def close(self) -> None:
        """Waits for the queued work and releases the stream. A second call does nothing."""
        runtime.release(self._queue.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Stream cannot be copied or pickled")


# On the default stream, one thread's wait could take the failure of another thread's call.
_spare: list[Queue] = []


@contextlib.contextmanager
def queue_for(stream: Stream | None) -> Iterator[Queue]:
    """The queue of `stream`, or for None one that no other call is using."""
    if stream is None:
        try:
            queue = _spare.pop()
        except IndexError:
            queue = Queue()
        try:
            yield queue
        finally:
            _spare.append(queue)
    elif isinstance(stream, Stream):
        yield stream._queue
    else:
        raise AclTypeError(f"stream is of type {type(stream).__name__}, not a Stream")

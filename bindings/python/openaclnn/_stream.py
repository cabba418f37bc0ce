"""Streams."""

from __future__ import annotations

import os
import weakref
from typing import TYPE_CHECKING, NoReturn

from . import _walker
from ._errors import AclValueError, wrong_type

if TYPE_CHECKING:
    from typing_extensions import Self


def _finish(handle: _walker.Stream, process: int) -> None:
    if process == os.getpid():  # A forked child leaves the work to its parent.
        _walker.synchronize(handle)


class Stream:
    """An ordered queue of work, passed to an operator as `stream=`.

    A call on a stream that writes only to device tensors may return before it has run. Its failure
    then stays with the stream until that is synchronised or closed. Leaving a `with` block closes
    the stream. Threads may share one.
    """

    __module__ = "openaclnn"

    def __init__(self) -> None:
        handle = _walker.create_stream()
        # None once closed. The stream itself lasts until no thread is in a call with it.
        self._handle: _walker.Stream | None = handle
        self._finalizer = weakref.finalize(self, _finish, handle, os.getpid())

    def synchronize(self) -> None:
        """Waits until all work queued so far has run, and raises its first failure."""
        if (handle := self._handle) is not None:
            _walker.synchronize(handle)

    def close(self) -> None:
        """Synchronises the stream and releases it. A second call does nothing."""
        self._handle = None
        if finalizer := self._finalizer.detach():  # Calling it would do nothing during the exit.
            _finish(*finalizer[2])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Stream cannot be copied or pickled")


def handle_of(stream: Stream) -> _walker.Stream:
    if not isinstance(stream, Stream):
        raise wrong_type("stream", stream, "a Stream")
    if (handle := stream._handle) is None:
        raise AclValueError("stream is closed")
    return handle

"""Makes `fork` and the interpreter's exit wait for the calls that other threads are in.

A child would otherwise inherit streams that are locked for ever. Each thread holds a lock of its
own during a call, so calls never wait for one another.
"""

import contextlib
import os
import threading
import time
import weakref
from collections.abc import Iterator

_registry = threading.RLock()
_locks: "weakref.WeakSet[threading.RLock]" = weakref.WeakSet()
_paused: "list[threading.RLock]" = []
_thread = threading.local()


def in_flight() -> "threading.RLock":
    """Returns the lock to hold during a call."""
    if _paused:
        time.sleep(0.001)  # Locks are not fair: a busy thread could keep its own for ever.
    try:
        lock: threading.RLock = _thread.lock
    except AttributeError:
        lock = _thread.lock = threading.RLock()
        with _registry:
            _locks.add(lock)
    return lock


def _pause() -> None:
    _registry.acquire()
    _paused.append(_registry)
    for lock in list(_locks):
        lock.acquire()
        _paused.append(lock)


def _resume() -> None:
    held = _paused[::-1]
    _paused.clear()
    for lock in held:
        lock.release()


@contextlib.contextmanager
def paused() -> Iterator[None]:
    try:
        _pause()
        yield
    finally:
        _resume()


os.register_at_fork(before=_pause, after_in_parent=_resume, after_in_child=_resume)

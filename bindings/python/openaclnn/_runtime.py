"""Starts the runtime at first use, gives each thread a context, and undoes what it started."""

import atexit
import contextlib
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from typing import Any

from . import _abi, _calls
from ._errors import AclError, check, take_message
from ._library import ffi, lib, text


def _current_context() -> Any:
    context = ffi.new("aclrtContext*")
    if lib.aclrtGetCurrentContext(context) != _abi.ACL_SUCCESS:
        take_message()
    return context[0]


class Runtime:
    def __init__(self) -> None:
        #: Whether operators take device memory only, and streams run later.
        self.has_device = False
        self._started = False
        self._starting = threading.RLock()
        self._context: Any = ffi.NULL
        self._undo: list[Callable[[], int]] = []
        self._lost = ""  # why the device can no longer be used

    def call(self) -> AbstractContextManager[object]:
        """Surrounds every use of the library. It may be nested."""
        if not self._started:
            with _calls.in_flight(), self._starting:
                if not self._started:
                    self._start()
        return self._device_call() if self.has_device else _calls.in_flight()

    def release(self, function: Callable[[], None]) -> None:
        """Runs a finalizer, unless its resource has gone with the device."""
        with _calls.in_flight():
            if not self._lost:
                with self.call():
                    function()

    def _start(self) -> None:
        status = lib.aclInit(ffi.NULL)
        if status == _abi.ACL_ERROR_REPEAT_INITIALIZE:
            take_message()  # Someone else owns the runtime.
        else:
            check(status)
            self._undo.append(lambda: lib.aclFinalizeReference(ffi.NULL))
        on_npu = text(lib.openaclnnGetBackend()) == "npu"
        self.has_device = on_npu or lib.openaclnnIsStrict()
        if self.has_device:
            if not _current_context():
                check(lib.aclrtSetDevice(0))
                self._undo.append(lambda: lib.aclrtResetDevice(0))
            self._context = _current_context()
        if on_npu:
            os.register_at_fork(after_in_child=self._disown)
        self._started = True

    @contextlib.contextmanager
    def _device_call(self) -> Iterator[None]:
        with _calls.in_flight():
            if self._lost:
                raise AclError(self._lost, _abi.ACL_ERROR_RT_CONTEXT_NULL)
            previous = _current_context()
            if previous != self._context:
                check(lib.aclrtSetCurrentContext(self._context))
            try:
                yield
            finally:
                if previous and previous != self._context:
                    check(lib.aclrtSetCurrentContext(previous))

    def _disown(self) -> None:
        self._undo.clear()
        self._lost = "the NPU was in use before this process was forked; use the spawn start method"

    def stop(self) -> None:
        with _calls.paused():
            if self.has_device:
                self._lost = "the device was released because the interpreter is exiting"
            while self._undo:
                self._undo.pop()()  # Whoever else uses the runtime may have got there first.


runtime = Runtime()
atexit.register(runtime.stop)

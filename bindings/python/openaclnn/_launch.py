"""Runs both phases of an operator, and waits where it must."""

from collections.abc import Callable, Sequence
from typing import Any

from ._attributes import Attribute
from ._errors import AclError, AclValueError, check
from ._library import ffi, lib
from ._memory import Block
from ._operand import Operand, require_paired_shapes
from ._runtime import runtime
from ._staging import Staging
from ._stream import Queue, Stream, queue_for
from ._view import View

Phase = Callable[..., int]
Argument = object  # an Operand, an Attribute until `run` has described it, or what cffi takes


def _submit(
    phases: tuple[Phase, Phase], values: Sequence[object], queue: Queue, blocks: set[Block]
) -> None:
    """Plans and launches. The caller has the lock of the queue."""
    if queue.handle is None:
        raise AclValueError("stream is closed")
    plan, launch = phases
    size, executor = ffi.new("uint64_t*"), ffi.new("aclOpExecutor**")
    try:
        check(plan(*values, size, executor))
        workspace: Any = ffi.NULL
        if size[0]:
            block = Block(size[0])
            blocks.add(block)
            workspace = ffi.cast("void*", block.address)
        queue.hold(blocks)
    except BaseException:
        if executor[0]:
            lib.aclDestroyAclOpExecutor(executor[0])
        raise
    check(launch(workspace, size[0], executor[0], queue.handle))  # consumes the executor


def _mark_written(arguments: Sequence[Argument]) -> None:
    for argument in arguments:
        if isinstance(argument, Operand):
            argument.mark_written()


def _run_in_place(phases: tuple[Phase, Phase], arguments: Sequence[Argument], queue: Queue) -> None:
    values = [a.describe_in_place() if isinstance(a, Operand) else a for a in arguments]
    require_paired_shapes(arguments)
    try:
        with queue.lock:
            _submit(phases, values, queue, set())
            queue.wait()
        _mark_written(arguments)
    except AclError:
        raise  # A refused call has written nothing.
    except BaseException:
        # A signal that came during the launch raises its exception just after it.
        _mark_written(arguments)
        raise


def _on_host(view: View) -> bool:
    return not isinstance(view.owner, Block)


def _run_on_device(
    phases: tuple[Phase, Phase], arguments: Sequence[Argument], queue: Queue, may_defer: bool
) -> None:
    views = {a: a.views() for a in arguments if isinstance(a, Operand)}
    on_host = [view for group in views.values() for view in group if _on_host(view)]
    results = [view for a, group in views.items() if a.written for view in group if _on_host(view)]
    if on_host:
        staging = Staging(on_host)
        for group in views.values():
            group[:] = [staging.on_device(view) if _on_host(view) else view for view in group]
    blocks = {v.owner for group in views.values() for v in group if isinstance(v.owner, Block)}
    for block in blocks:
        block.settle(but=queue)

    values = [a.describe(views[a]) if isinstance(a, Operand) else a for a in arguments]
    require_paired_shapes(arguments)
    with queue.lock:
        if may_defer and results:
            # Found after the launch, an earlier failure would leave only device outputs written.
            queue.wait()
        try:
            _submit(phases, values, queue, blocks)
            if may_defer and results:
                queue.wait()
        finally:
            if not may_defer:
                queue.wait()  # even after a failure: a spare queue must go back empty
    _mark_written(arguments)  # first, so that no interrupt can come between the two
    for view in results:
        staging.fetch(view)


def run(plan: Phase, launch: Phase, arguments: Sequence[Argument], stream: Stream | None) -> None:
    with runtime.call(), queue_for(stream) as queue:
        try:
            values = [a.describe() if isinstance(a, Attribute) else a for a in arguments]
            if runtime.has_device:
                _run_on_device((plan, launch), values, queue, may_defer=stream is not None)
            else:
                _run_in_place((plan, launch), values, queue)
        finally:
            for argument in arguments:
                if isinstance(argument, (Operand, Attribute)):
                    argument.release()

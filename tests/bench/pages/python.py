"""Whole calls of the Python package, reading the arguments included."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..parameters import resnet50
from ..timing import Action
from ..workload import Group
from .calls import Call, ForeachCopy, InplaceZero
from .operands import arrays, copy, filled
from .peers import as_tensor
from .rows import row


def _package() -> Any:
    # By now the library under test is loaded, and the package takes that copy.
    import openaclnn

    return openaclnn


def _on_tensors(call: Call) -> Action:
    if isinstance(call, InplaceZero):
        return partial(_package().zero_, as_tensor(call.target))
    assert isinstance(call, ForeachCopy)
    xs, out = ([as_tensor(x) for x in group] for group in (call.inputs, call.outputs))
    return partial(_package().foreach_copy, xs, out)


def _on_arrays(call: Call) -> Action:
    assert isinstance(call, ForeachCopy)
    return partial(_package().foreach_copy, call.inputs, call.outputs)


def _copy_of_device_tensors() -> Call:
    """The peers work on the same memory, so their results can be compared."""
    owners: list[list[Any]] = [
        [_package().DeviceTensor(x) for x in group]
        for group in (arrays(_TINY), [np.zeros(shape, np.float32) for shape in _TINY])
    ]
    xs, out = ([np.from_dlpack(tensor) for tensor in group] for group in owners)
    return _DeviceCopy(xs, out, owners)


def _on_device_tensors(call: Call) -> Action:
    assert isinstance(call, _DeviceCopy)
    return partial(_package().foreach_copy, *call.owners)


@dataclass(frozen=True)
class _DeviceCopy(ForeachCopy):
    owners: list[list[Any]]


_TINY = [(64,)] * 1000

# NumPy's time is for other operands, so it is no rival here.
_row = partial(row, ours=_on_tensors, rivals=("PyTorch",))

_ROWS = [
    _row("python_zero_tiny", lambda: InplaceZero(filled((16,)))),
    _row("python_copy_1000_tiny", lambda: copy(*arrays(_TINY))),
    _row("python_copy_1000_numpy", lambda: copy(*arrays(_TINY)), ours=_on_arrays),
    _row("python_copy_1000_device", _copy_of_device_tensors, ours=_on_device_tensors),
    _row("python_copy_resnet50", lambda: copy(*arrays(resnet50()))),
]
GROUP = Group("Python", _ROWS, by_default=False)

"""Whole calls of the Python package on PyTorch tensors, reading the lists included."""

from functools import partial

from ..calls import Action, Call, ForeachCopy, Workload
from ..models import resnet50
from ..operands import arrays, copy
from ..peers import as_tensor


def _from_python(call: Call) -> Action:
    # By now the library under test is loaded, and the package takes that copy.
    import openaclnn

    assert isinstance(call, ForeachCopy)
    xs, out = ([as_tensor(x) for x in group] for group in (call.inputs, call.outputs))
    return partial(openaclnn.foreach_copy, xs, out)


# NumPy's time is for other operands, so it is no rival here.
_row = partial(Workload, ours=_from_python, rivals=("torch",))

TITLE = "Python"
WORKLOADS = [
    _row("python_copy_1000_tiny", lambda: copy(*arrays([(64,)] * 1000)), 1.2),
    _row("python_copy_resnet50", lambda: copy(*arrays(resnet50())), 1.3),
]

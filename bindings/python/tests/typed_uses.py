"""Never run: scripts/checks/lint has mypy read it, to which a needless ignore is an error."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from typing_extensions import assert_type

import openaclnn
from openaclnn import DeviceTensor, ops


def accepted(
    x: NDArray[np.float32], t: torch.Tensor, d: DeviceTensor, net: torch.nn.Module
) -> None:
    assert_type(openaclnn.zero_(x), NDArray[np.float32])
    assert_type(openaclnn.zero_(t), torch.Tensor)
    assert_type(openaclnn.zero_(d[0, ::2, ..., None]), DeviceTensor)
    assert_type(openaclnn.put_(t, [0, 1], 2.5), torch.Tensor)
    assert_type(openaclnn.stack([d, d], -1), DeviceTensor)
    assert_type(openaclnn.foreach_copy([x, t], [d, d]), list[DeviceTensor])
    assert_type(openaclnn.foreach_add([t], [1, 2.0], alpha=0.5), list[torch.Tensor])
    assert_type(openaclnn.foreach_mul([t], [x], out=[d]), list[DeviceTensor])
    openaclnn.foreach_lerp(net.parameters(), net.state_dict().values(), 0.1, out=net.parameters())

    assert_type(ops.arg_max(x, 0, False), NDArray[Any])
    assert_type(ops.softmax(t, -1), torch.Tensor)
    assert_type(ops.softmax(d, np.int64(0), stream=openaclnn.Stream()), DeviceTensor)
    assert_type(ops.softmax([[1.0, 2.0]], 0, out=t), torch.Tensor)
    assert_type(ops.topk(t, 1, 0, True, True), tuple[torch.Tensor, torch.Tensor])
    assert_type(ops.topk(t, 1, 0, True, True, out=(t, None)), tuple[torch.Tensor, torch.Tensor])
    assert_type(ops.inplace_adds(d, np.float32(1), 1), DeviceTensor)
    assert_type(ops.foreach_mul_scalar_v2([t], 0.9, out=[t]), list[torch.Tensor])
    assert_type(ops.arange(0, 3, 1), NDArray[Any])
    for dtype in ("float32", np.float32, np.dtype("f4"), torch.float32):
        ops.reduce_sum(ops.mul(2, t), [0], True, dtype)
    np.from_dlpack(d)


def rejected(x: NDArray[np.float32]) -> None:
    openaclnn.zero_("abc")  # type: ignore[type-var]
    openaclnn.zero_([1.0])  # type: ignore[type-var]
    openaclnn.put_(x, "abc", 1)  # type: ignore[arg-type]
    openaclnn.stack(["abc"])  # type: ignore[type-var]
    openaclnn.foreach_add([x], "abc")  # type: ignore[arg-type]
    ops.softmax("abc", 0)  # type: ignore[arg-type]
    ops.softmax(x, 0.5)  # type: ignore[call-overload]
    ops.softmax(x, 0, out="abc")  # type: ignore[call-overload]
    ops.softmax(x)  # type: ignore[call-overload]
    ops.no_such_operator(x)  # type: ignore[attr-defined]
    openaclnn.no_such_function(x)  # type: ignore[attr-defined]

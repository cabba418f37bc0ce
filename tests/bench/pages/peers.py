"""The ways in which users of NumPy and PyTorch would write a call."""

from functools import partial

import numpy as np
import torch

from ..timing import Action, Contender
from .calls import (
    Array,
    Call,
    ForeachCopy,
    ForeachSubScalar,
    InplacePut,
    InplaceZero,
    Stack,
)
from .operands import BF16


def _numpy(call: Call) -> dict[str, Action]:
    match call:
        case ForeachCopy([x], [y]):
            return {"copyto": partial(np.copyto, y, x)}
        case ForeachCopy(xs, ys):
            return {"copyto": lambda: list(map(np.copyto, ys, xs))}
        case ForeachSubScalar([x], scalar, [y]):
            return {"subtract": partial(np.subtract, x, np.array(scalar, x.dtype), y)}
        case ForeachSubScalar(xs, scalar, ys):
            scalars = [np.array(scalar, xs[0].dtype)] * len(xs)
            return {"subtract": lambda: list(map(np.subtract, xs, scalars, ys))}
        case Stack(xs, dim, out):
            return {"stack": partial(np.stack, xs, dim, out=out, casting="unsafe")}
        case InplacePut(target, index, source, True):
            return {"add.at": partial(np.add.at, target, index, source)}
        case InplacePut(target, index, source, _):
            flat = target if target.ndim == 1 else target.flat
            return {
                "put": partial(target.put, index, source),
                "assign": partial(flat.__setitem__, index, source),
            }
        case InplaceZero(target):
            return {"fill": partial(target.fill, 0)}


def as_tensor(x: Array) -> torch.Tensor:
    """A tensor that shares the memory and strides of `x`."""
    if x.dtype == BF16:
        return torch.from_numpy(x.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(x)


def _tensors(arrays: list[Array]) -> list[torch.Tensor]:
    return [as_tensor(x) for x in arrays]


def _torch_sub(call: ForeachSubScalar) -> dict[str, Action]:
    xs, ys = _tensors(call.inputs), _tensors(call.outputs)
    other = torch.tensor(call.scalar, dtype=xs[0].dtype)
    pairs = list(zip(xs, ys, strict=True))
    if len(pairs) == 1:
        return {"sub": partial(torch.sub, xs[0], other, out=ys[0])}
    return {"sub": lambda: [torch.sub(x, other, out=y) for x, y in pairs]}


def _torch_put(call: InplacePut) -> dict[str, Action]:
    target, index, source = _tensors([call.target, call.index, call.source])
    ways: dict[str, Action] = {}
    if index.dtype == torch.int64:
        ways["put_"] = partial(target.put_, index, source, call.accumulate)
    if target.ndim == 1:
        ways["index_put_"] = partial(target.index_put_, (index,), source, call.accumulate)
        if not call.accumulate:
            ways["scatter_"] = partial(target.scatter_, 0, index, source)
        elif target.itemsize > 2:  # On 16-bit floats it gives other sums than the rest.
            ways["scatter_add_"] = partial(target.scatter_add_, 0, index, source)
    return ways


def _torch(call: Call) -> dict[str, Action]:
    match call:
        case ForeachCopy([x], [y]):
            if min(x.strides) < 0:
                # PyTorch has no negative strides; it reverses into a temporary.
                axes = tuple(axis for axis, stride in enumerate(x.strides) if stride < 0)
                forward, out = _tensors([np.flip(x, axes), y])
                return {"flip": lambda: out.copy_(forward.flip(axes))}
            return {"copy_": partial(as_tensor(y).copy_, as_tensor(x))}
        case ForeachCopy(xs, ys):
            return {"_foreach_copy_": partial(torch._foreach_copy_, _tensors(ys), _tensors(xs))}
        case ForeachSubScalar():
            return _torch_sub(call)
        case Stack(xs, dim, output):
            return {"stack": partial(torch.stack, _tensors(xs), dim, out=as_tensor(output))}
        case InplacePut():
            return _torch_put(call)
        case InplaceZero(target):
            return {"zero_": as_tensor(target).zero_}


def peers(call: Call, threads: int) -> list[Contender]:
    """NumPy, and PyTorch on one thread and on `threads`."""
    found = [Contender("NumPy", how, run) for how, run in _numpy(call).items()]
    for count in sorted({1, threads}):
        prepare = partial(torch.set_num_threads, count)
        # On several threads, which of two duplicate indices PyTorch applies last is a race.
        exact = count == 1 or not isinstance(call, InplacePut)
        found += [
            Contender("PyTorch", f"{how}/{count}", run, prepare, exact)
            for how, run in _torch(call).items()
        ]
    return found

"""The functions at the top of the package that are not generated."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, overload

import numpy as np
from numpy.typing import NDArray

from . import _lists, _literals, _numbers, _stacking, _walker
from ._arguments import as_list
from ._call import call
from ._device_tensor import kind_of
from ._operator import find
from ._stream import Stream, handle_of
from ._typing import A, Array, ArrayLike, Arrays, Real

_COPY, _ZERO = find("ForeachCopy"), find("InplaceZero")


def foreach_copy(xs: Arrays, out: Iterable[A], *, stream: Stream | None = None) -> list[A]:
    """Copies each array of `xs` into its partner in `out`, and returns `out`.

    Partners have one shape. They have one dtype, and are then copied bit for bit, or floating
    dtypes, between which values are cast. Pairs apply in order, and any arrays may overlap.
    """
    targets = as_list("out", out)
    handle = None if stream is None else handle_of(stream)
    _walker.run(_COPY, handle, targets if xs is out else xs, targets)
    return targets


@overload
def foreach_sub_scalar(
    xs: Iterable[A], scalar: Real | Array, out: None = None, *, stream: Stream | None = None
) -> list[A]: ...
@overload
def foreach_sub_scalar(
    xs: Arrays, scalar: Real | Array, out: Iterable[A], *, stream: Stream | None = None
) -> list[A]: ...
def foreach_sub_scalar(
    xs: Arrays, scalar: Real | Array, out: Arrays | None = None, *, stream: Stream | None = None
) -> Any:
    """Subtracts `scalar` from every element of each array of `xs`, and returns the results.

    `foreach_sub` takes more dtypes and operands.

    Args:
        xs: Arrays of the dtypes float32, float16, bfloat16 and int32.
        scalar: A real number that fits each, or a one-element array of their dtype. For bfloat16
            the scalar is a float32.
        out: Arrays of the shapes and dtypes of `xs`; may be `xs`. By default each result is a
            new array of the kind of its input.
        stream: Where to queue the work.
    """
    return _lists.subtract_scalar(xs, scalar, out, stream)


def foreach_zero_(xs: Iterable[A], *, stream: Stream | None = None) -> list[A]:
    """Clears every element of each array of `xs`, and returns them as a list."""
    cleared: list[A] = call("ForeachZeroInplace", (xs,), None, stream)
    return cleared


def put_(
    self: A,
    index: ArrayLike,
    source: ArrayLike,
    accumulate: bool = False,
    *,
    stream: Stream | None = None,
) -> A:
    """Writes the values of `source` at flat positions of `self`, and returns `self`.

    Args:
        self: The target, of any strides.
        index: Row-major positions in `self`: an array of int32 or int64, a list or a number. One
            that is negative or too large raises an `IndexError`, and nothing is written.
        source: One value for each index, in a list or in an array of the dtype of `self`; or one
            number for all.
        accumulate: Whether to add the values. Otherwise the last of duplicate indices wins on the
            CPU.
        stream: Where to queue the work.
    """
    operands: list[Any] = [self, index, source, accumulate]
    if _numbers.is_number(source):
        operands[2] = source.item() if isinstance(source, np.generic) else source
        operands = _literals.convert(find("InplacePut"), operands)
        shape, _ = kind_of(operands[1], "index").form(operands[1], "index")
        operands[2] = _literals.broadcast(operands[2], shape)
    call("InplacePut", tuple(operands), None, stream)
    return self


@overload
def stack(
    xs: Iterable[A], dim: SupportsIndex = 0, out: None = None, *, stream: Stream | None = None
) -> A: ...
@overload
def stack(
    xs: Iterable[np.generic],
    dim: SupportsIndex = 0,
    out: None = None,
    *,
    stream: Stream | None = None,
) -> NDArray[Any]: ...
@overload
def stack(xs: Arrays, dim: SupportsIndex = 0, *, out: A, stream: Stream | None = None) -> A: ...
@overload
def stack(xs: Arrays, dim: SupportsIndex, out: A, *, stream: Stream | None = None) -> A: ...
def stack(
    xs: Arrays, dim: SupportsIndex = 0, out: object = None, *, stream: Stream | None = None
) -> Any:
    """Joins arrays of one shape along a new axis, and returns the result.

    Args:
        xs: At least one array. Their dtypes are promoted as PyTorch does if all are its tensors,
            and otherwise as NumPy does.
        dim: Where the new axis goes; negative values count from the end.
        out: Where to write. Each input is cast straight to its dtype, which may be narrower, but
            not lower in the order bool, integer, float, complex. Under NumPy's rules it is not
            unsigned if an input is signed. By default it is a new array of the kind of `xs[0]`.
        stream: Where to queue the work.
    """
    arrays, dim = tuple(as_list("tensors", xs)), _numbers.integer("dim", dim)
    if not arrays:
        # The library refuses an empty list, whatever stands in for the result.
        call("Stack", (arrays, dim), np.empty(0), stream)
    inputs = _stacking.Inputs(arrays)
    if out is None:
        shape, dtype = inputs.shape, inputs.common_dtype()
        axis = dim % (len(shape) + 1)  # The library refuses a `dim` that is out of range.
        result = inputs.kind.empty((*shape[:axis], len(arrays), *shape[axis:]), dtype)
    else:
        result, (_, dtype) = out, kind_of(out, "out").form(out, "out")
    call("Stack", (inputs.bound_for(dtype, stream), dim), result, stream)
    return inputs.kind.adopt(result, arrays[0]) if out is None else out


def zero_(x: A, *, stream: Stream | None = None) -> A:
    """Clears every element of `x`, and returns `x`. The gaps of a strided view are left alone."""
    _walker.run(_ZERO, None if stream is None else handle_of(stream), x)
    return x

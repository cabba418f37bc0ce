"""The operators as Python has them: with defaults, numbers for scalars, and allocated results."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar, overload

import numpy as np

from . import _checked, _scalar, _stacking
from ._attributes import int64
from ._device_tensor import kind_of
from ._operand import Paired, inspect, members
from ._stream import Stream

Array = TypeVar("Array")


def _as_list(out: Iterable[Array]) -> list[Array]:
    return out if isinstance(out, list) else list(members("out", out))


def foreach_copy(
    xs: Iterable[object], out: Iterable[Array], *, stream: Stream | None = None
) -> list[Array]:
    """Copies each array of `xs` into its partner in `out`, bit for bit, and returns `out`.

    All arrays have one dtype. Partners have one shape. Pairs apply in order, and any arrays may
    overlap.
    """
    out = _as_list(out)
    _checked.foreach_copy(xs, Paired(out), stream=stream)
    return out


@overload
def foreach_sub_scalar(
    xs: Iterable[Array], scalar: object, out: None = None, *, stream: Stream | None = None
) -> list[Array]: ...
@overload
def foreach_sub_scalar(
    xs: Iterable[object], scalar: object, out: Iterable[Array], *, stream: Stream | None = None
) -> list[Array]: ...
def foreach_sub_scalar(
    xs: Iterable[object],
    scalar: object,
    out: Iterable[object] | None = None,
    *,
    stream: Stream | None = None,
) -> list[Any]:
    """Subtracts `scalar` from every element of each array of `xs`, and returns the results.

    Args:
        xs: Arrays of one dtype among float32, float16, bfloat16 and int32.
        scalar: A real number that fits that dtype, or a one-element array of it. For bfloat16 the
            scalar is a float32.
        out: Where to write, as for `foreach_copy`; may be `xs`. By default each result is a new
            array of the kind, shape and dtype of its input.
        stream: Where to queue the work.
    """
    inputs = members("x", xs)
    found = inspect("x", inputs if out is None else inputs[:1])
    if found:
        scalar = _scalar.as_tensor(scalar, found[0][2].name, found[0][0].promotes_as_numpy)
    else:
        scalar = _scalar.as_tensor(scalar, "float32", as_numpy=False)
    if out is not None:
        # An iterator that is both `xs` and `out` has been used up by now.
        out = list(inputs) if out is xs and not isinstance(out, list) else _as_list(out)
        _checked.foreach_sub_scalar(inputs, scalar, Paired(out), stream=stream)
        return out
    results = [kind.empty(shape, dtype) for kind, shape, dtype in found]
    _checked.foreach_sub_scalar(inputs, scalar, results, stream=stream)
    return [
        kind.adopt(result, like)
        for (kind, _, _), result, like in zip(found, results, inputs, strict=True)
    ]


def put_(
    self: Array,
    index: object,
    source: object,
    accumulate: bool = False,
    *,
    stream: Stream | None = None,
) -> Array:
    """Writes the values of `source` at flat positions of `self`, and returns `self`.

    Args:
        self: The target, of any strides.
        index: int32 or int64 row-major positions in `self`. One that is negative or too large
            raises an `IndexError`, and nothing is written.
        source: One value for each index, of the dtype of `self`.
        accumulate: Whether to add the values. Otherwise the last of duplicate indices wins on the
            CPU.
        stream: Where to queue the work.
    """
    _checked.inplace_put(self, index, source, accumulate, stream=stream)
    return self


@overload
def stack(
    xs: Iterable[Array], dim: SupportsIndex = 0, out: None = None, *, stream: Stream | None = None
) -> Array: ...
@overload
def stack(
    xs: Iterable[object], dim: SupportsIndex = 0, *, out: Array, stream: Stream | None = None
) -> Array: ...
@overload
def stack(
    xs: Iterable[object], dim: SupportsIndex, out: Array, *, stream: Stream | None = None
) -> Array: ...
def stack(
    xs: Iterable[object],
    dim: SupportsIndex = 0,
    out: object = None,
    *,
    stream: Stream | None = None,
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
    arrays, dim = members("tensors", xs), int64("dim", dim)
    if not arrays:
        # The library refuses an empty list, whatever stands in for the result.
        _checked.stack(arrays, dim, np.empty(0), stream=stream)
    inputs = _stacking.Inputs(arrays)
    if out is None:
        shape, dtype = inputs.shape, inputs.common_dtype()
        axis = dim % (len(shape) + 1)  # The library refuses a `dim` that is out of range.
        result = inputs.kind.empty((*shape[:axis], len(arrays), *shape[axis:]), dtype)
    else:
        result, (_, dtype) = out, kind_of(out, "out").form(out, "out")
    _checked.stack(inputs.bound_for(dtype, stream), dim, result, stream=stream)
    return inputs.kind.adopt(result, arrays[0]) if out is None else out


def zero_(x: Array, *, stream: Stream | None = None) -> Array:
    """Clears every element of `x`, and returns `x`. The gaps of a strided view are left alone."""
    _checked.inplace_zero(x, stream=stream)
    return x

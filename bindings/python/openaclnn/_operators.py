"""The operators as Python has them: with defaults, numbers for scalars, and allocated results."""

from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeVar, overload

import numpy as np

from . import _checked, _dtypes, _scalar
from ._device_tensor import kind_of
from ._kind import Kind
from ._operand import int64, members
from ._stream import Stream

Array = TypeVar("Array")


def _inspect(
    name: str, arrays: Iterable[object]
) -> list[tuple[Kind, tuple[int, ...], _dtypes.DType]]:
    found = []
    for position, array in enumerate(arrays):
        label = f"{name}[{position}]"
        kind = kind_of(array, label)
        found.append((kind, *kind.form(array, label)))
    return found


def _as_list(out: Iterable[Array]) -> list[Array]:
    return out if isinstance(out, list) else list(members("out", out))


def foreach_copy(
    xs: Iterable[object], out: Iterable[Array], *, stream: Stream | None = None
) -> list[Array]:
    """Copies each array of `xs` into its partner in `out`, bit for bit, and returns `out`.

    All arrays have one dtype. Shapes are not compared: `xs[i]` fills the first row-major positions
    of `out[i]`. Pairs apply in order, and any arrays may overlap.
    """
    out = _as_list(out)
    _checked.foreach_copy(xs, out, stream=stream)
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
    found = _inspect("x", inputs if out is None else inputs[:1])
    scalar = _scalar.as_tensor(scalar, found[0][2].name if found else "float32")
    if out is not None:
        # An iterator that is both `xs` and `out` has been used up by now.
        out = list(inputs) if out is xs and not isinstance(out, list) else _as_list(out)
        _checked.foreach_sub_scalar(inputs, scalar, out, stream=stream)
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
        xs: At least one array. Their dtypes are promoted as PyTorch promotes them.
        dim: Where the new axis goes; negative values count from the end.
        out: Where to write. Its dtype may be narrower, but not lower in the order bool, integer,
            float, complex. By default it is a new array of the kind of `xs[0]`.
        stream: Where to queue the work.
    """
    inputs, dim = members("tensors", xs), int64("dim", dim)
    if out is not None or not inputs:
        # The library refuses an empty list, whatever stands in for the result.
        _checked.stack(inputs, dim, np.empty(0) if out is None else out, stream=stream)
        return out
    found = _inspect("tensors", inputs)
    kind, shape, _ = found[0]
    axis = dim % (len(shape) + 1)  # The library refuses a `dim` that is out of range.
    common = _dtypes.common(dtype for _, _, dtype in found)
    result = kind.empty((*shape[:axis], len(inputs), *shape[axis:]), common)
    _checked.stack(inputs, dim, result, stream=stream)
    return kind.adopt(result, inputs[0])


def zero_(x: Array, *, stream: Stream | None = None) -> Array:
    """Clears every element of `x`, and returns `x`. The gaps of a strided view are left alone."""
    _checked.inplace_zero(x, stream=stream)
    return x

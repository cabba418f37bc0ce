"""NumPy's basic indexing, on a View."""

import operator
from typing import Any

from . import _abi
from ._errors import AclIndexError, AclTypeError, AclValueError
from ._view import View


def _position(key: Any, axis: int, extent: int) -> int:
    # To NumPy a truth value or an array selects by content, which no view can do.
    if isinstance(key, bool) or getattr(key, "ndim", 0) > 0 or not hasattr(key, "__index__"):
        raise AclTypeError(
            f"an index is of type {type(key).__name__}, not an integer, a slice, ... or None"
        )
    index = operator.index(key)
    if not -extent <= index < extent:
        raise AclIndexError(f"index {index} is out of range for axis {axis}, of extent {extent}")
    return index % extent


def _expanded(key: object, rank: int) -> list[Any]:
    """With a slice for each axis that the key leaves out."""
    keys = list(key) if isinstance(key, tuple) else [key]
    ellipses = [i for i, each in enumerate(keys) if each is ...]
    if len(ellipses) > 1:
        raise AclIndexError("an index has more than one ellipsis")
    count = sum(each is not None and each is not ... for each in keys)
    if count > rank:
        raise AclIndexError(f"there are {count} indices, but the tensor has rank {rank}")
    start = ellipses[0] if ellipses else len(keys)
    keys[start : start + 1] = [slice(None)] * (rank - count)
    return keys


def select(view: View, key: object) -> View:
    axes: list[tuple[int, int]] = []
    skipped = 0
    remaining = enumerate(zip(view.shape, view.strides, strict=True))
    for each in _expanded(key, len(view.shape)):
        if each is None:
            axes.append((1, 1))
            continue
        axis, (extent, stride) = next(remaining)
        if isinstance(each, slice):
            chosen = range(extent)[each]
            skipped += chosen.start * stride
            axes.append((len(chosen), chosen.step * stride if len(chosen) > 1 else 1))
        else:
            skipped += _position(each, axis, extent) * stride
    if len(axes) > _abi.OPENACLNN_MAX_RANK:
        raise AclValueError(f"the view has rank {len(axes)}, above {_abi.OPENACLNN_MAX_RANK}")
    shape, strides = tuple(extent for extent, _ in axes), tuple(stride for _, stride in axes)
    # The start of an empty slice may lie outside the buffer.
    return view.rearranged(view.dtype, shape, strides, 0 if 0 in shape else skipped)

"""What every kind of array is reduced to."""

import math
import struct
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ._dtypes import DType
from ._errors import AclValueError


def row_major(shape: Sequence[int]) -> tuple[int, ...]:
    if 0 in shape:
        return (1,) * len(shape)  # The other extents may have any product.
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


class View(NamedTuple):
    """The compiled module reads the first two fields."""

    record: bytes  # buffer, address, offset, dtype, rank, shape and strides, in 64 bits each
    on_write: Callable[[], object] | None  # tells the owner of a change, and runs no bytecode
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    owner: object  # keeps the memory alive
    buffer: int  # the handle, or 0 for the host's memory
    address: int  # in the host's memory
    offset: int  # of the first element, in elements

    def rearranged(
        self, dtype: DType, shape: tuple[int, ...], strides: tuple[int, ...], skipped: int = 0
    ) -> "View":
        """Another view of the same memory, whose elements have the same size."""
        return make_view(
            dtype,
            shape,
            strides,
            self.owner,
            buffer=self.buffer,
            address=self.address,
            offset=self.offset + skipped,
            on_write=self.on_write,
        )

    def bits(self) -> "View":
        """The same elements, in a type that can be copied."""
        return self.rearranged(self.dtype.bits, self.shape, self.strides)


def make_view(
    dtype: DType,
    shape: tuple[int, ...],
    strides: tuple[int, ...],
    owner: object,
    *,
    buffer: int = 0,
    address: int = 0,
    offset: int = 0,
    on_write: Callable[[], object] | None = None,
) -> View:
    if dtype.holds_nibbles:
        steps = (2 * stride for stride in strides)
        layout: tuple[int, ...] = 2 * offset, dtype.code, len(shape) + 1, *shape, 2, *steps, 1
    else:
        layout = offset, dtype.code, len(shape), *shape, *strides
    try:
        record = struct.pack(f"2Q{len(layout)}q", buffer, address, *layout)
    except struct.error:
        raise AclValueError(
            f"an array of shape {shape} and strides {strides} reaches outside the address space"
        ) from None
    return View(record, on_write, dtype, shape, strides, owner, buffer, address, offset)

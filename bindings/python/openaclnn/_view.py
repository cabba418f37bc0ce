"""What every kind of array is reduced to."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._dtypes import DType
from ._library import ffi


def row_major(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


class View(NamedTuple):
    address: int  # of the first element
    dtype: DType
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    owner: object  # keeps the memory alive

    @property
    def is_empty(self) -> bool:
        return 0 in self.shape

    @property
    def is_dense(self) -> bool:
        """Whether the elements fill their span, each place once."""
        filled = 1
        for stride, extent in sorted(zip(map(abs, self.strides), self.shape, strict=True)):
            if extent > 1 and stride != filled:
                return False
            filled *= extent
        return True

    def span(self) -> tuple[int, int]:
        """The address of the lowest byte, and that after the highest."""
        low = end = self.address
        if self.is_empty:
            return low, end
        for extent, stride in zip(self.shape, self.strides, strict=True):
            reach = (extent - 1) * stride * self.dtype.size
            low, end = (low + reach, end) if reach < 0 else (low, end + reach)
        return low, end + self.dtype.size

    def bits(self) -> NDArray[Any]:
        """A host view's elements as plain bytes. The result does not keep them alive."""
        low, end = self.span()
        return np.ndarray(
            self.shape,
            f"V{self.dtype.size}",
            memoryview(ffi.buffer(ffi.cast("char*", low), end - low)),
            self.address - low,
            [stride * self.dtype.size for stride in self.strides],
        )

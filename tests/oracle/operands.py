"""Arguments as the C ABI sees them: views of memory, and numbers with a type."""

import functools
from dataclasses import dataclass

import numpy as np
import torch

from .dtypes import bits_type, from_bits, to_bits

#: The bytes on either side of a view, where a stray store would land.
MARGIN = 128
_CACHE_LINE = 64
_FILLER = 0xA5


class Storage:
    """Memory as it is before a call, and as it should be after it."""

    def __init__(self):
        self.before = self.expected = np.empty(0, np.uint8)

    def reserve(self, size):
        if (missing := size + -size % _CACHE_LINE - self.before.size) > 0:
            self.before = np.concatenate([self.before, np.full(missing, _FILLER, np.uint8)])
            self.expected = np.concatenate([self.expected, self.before[-missing:]])

    @functools.cached_property
    def actual(self):
        """What the library works on. It is aligned, so that a seed gives the same path again."""
        block = np.empty(self.before.size + _CACHE_LINE, np.uint8)
        return block[-block.ctypes.data % _CACHE_LINE :][: self.before.size]


@dataclass(frozen=True)
class Tensor:
    dtype: torch.dtype
    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int
    storage: Storage

    def bits(self, memory):
        size = self.dtype.itemsize
        steps = [stride * size for stride in self.strides]
        return np.ndarray(self.shape, bits_type(self.dtype), memory, self.offset * size, steps)

    def fill(self, bits):
        self.bits(self.storage.before)[...] = self.bits(self.storage.expected)[...] = bits

    def read(self):
        """The elements, after the results that have been expected so far."""
        return from_bits(self.bits(self.storage.expected), self.dtype)

    @property
    def is_expanded(self):
        return any(n > 1 and step == 0 for n, step in zip(self.shape, self.strides, strict=True))

    def __repr__(self):
        place = f"offset {self.offset} in storage {id(self.storage):x}"
        first = from_bits(self.bits(self.storage.before).flat[:4], self.dtype).tolist()
        return f"<{self.dtype} {self.shape}, strides {self.strides}, {place}, from {first}>"


@dataclass(frozen=True)
class Scalar:
    dtype: torch.dtype
    value: bool | int | float

    @classmethod
    def of(cls, value):
        """A Python number gets the type that torch-npu gives it."""
        if isinstance(value, cls):
            return value
        types = {bool: torch.bool, int: torch.int64, float: torch.double, complex: torch.cdouble}
        return cls(types[type(value)], value)

    def bits(self):
        return to_bits(torch.tensor(self.value, dtype=self.dtype))

"""The types in the signatures of the operators."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol, SupportsIndex, TypeVar

import numpy as np


class Array(Protocol):
    """A NumPy array, a PyTorch tensor, a DeviceTensor, or any other producer of DLPack."""

    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...


#: An array whose kind the results have too.
A = TypeVar("A", bound=Array)

Number = complex | np.number[Any] | np.bool_
Real = float | np.floating[Any] | np.integer[Any]
Integers = SupportsIndex | Iterable[SupportsIndex]
# Not recursive, or a string would be one: it is a sequence of strings.
Numbers = Sequence[Number] | Sequence[Sequence[Number]] | Sequence[Sequence[Sequence[Number]]]
ArrayLike = Array | Number | Numbers
Arrays = Iterable[Array | np.generic]


class _TorchDType(Protocol):
    @property
    def is_floating_point(self) -> bool: ...


DTypeLike = str | type | np.dtype[Any] | _TorchDType


def is_array(value: object) -> bool:
    return hasattr(value, "__dlpack__") and not isinstance(value, np.generic)

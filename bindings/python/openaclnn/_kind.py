"""What the package needs to know about each library's arrays."""

from __future__ import annotations

import abc
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._dtypes import DType
from ._view import View

if TYPE_CHECKING:
    from ._walker import Walk


class Kind(abc.ABC):
    @abc.abstractmethod
    def view(self, array: Any, name: str, written: bool) -> View:
        """Describes an array in place, or raises an error that calls it `name`."""

    @abc.abstractmethod
    def empty(self, shape: tuple[int, ...], dtype: DType) -> object:
        """Allocates a result."""

    def adopt(self, result: object, like: Any) -> object:
        """Turns what `empty` gave, once it is filled, into the kind of `like`."""
        return result

    def walk(self, walk: Walk, written: bool) -> int:
        """Makes descriptors in compiled code while it can, and returns where it stopped."""
        return walk[1]

    def mark_written(self, arrays: Sequence[object]) -> None:  # noqa: B027
        """Tells the library that owns the arrays of a change."""

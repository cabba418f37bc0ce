"""What the package needs to know about each library's arrays."""

import abc
from typing import Any

from ._dtypes import DType
from ._view import View

Form = tuple[tuple[int, ...], DType]


class Kind(abc.ABC):
    #: Whose rules users expect for mixed dtypes. NumPy's lose least, so they are the default.
    promotes_as_numpy = True

    @abc.abstractmethod
    def view(self, array: Any, name: str, written: bool) -> View:
        """Describes an array in place, or raises an error that calls it `name`."""

    @abc.abstractmethod
    def empty(self, shape: tuple[int, ...], dtype: DType) -> object:
        """Allocates a result."""

    def form(self, array: Any, name: str) -> Form:
        """What a result is modelled on. It may skip checks, since the call itself makes them."""
        view = self.view(array, name, written=False)
        return view.shape, view.dtype

    def adopt(self, result: object, like: Any) -> object:
        """Turns what `empty` gave, once it is filled, into the kind of `like`."""
        return result

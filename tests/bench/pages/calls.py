"""An operator call as data: the type names the operator and the fields are its arguments."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class ForeachCopy:
    inputs: list[Array]
    outputs: list[Array]


@dataclass(frozen=True)
class ForeachSubScalar:
    inputs: list[Array]
    scalar: float
    outputs: list[Array]


@dataclass(frozen=True)
class InplacePut:
    target: Array
    index: Array
    source: Array
    accumulate: bool


@dataclass(frozen=True)
class Stack:
    inputs: list[Array]
    dim: int
    output: Array


@dataclass(frozen=True)
class InplaceZero:
    target: Array


Call = ForeachCopy | ForeachSubScalar | InplacePut | Stack | InplaceZero


def written(call: Call) -> list[Array]:
    """The views that `call` writes."""
    match call:
        case ForeachCopy() | ForeachSubScalar():
            return call.outputs
        case Stack():
            return [call.output]
        case InplacePut() | InplaceZero():
            return [call.target]

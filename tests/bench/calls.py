"""An operator call as data: the type names the operator and the fields are its arguments."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from numpy.typing import NDArray

Array = NDArray[Any]
Action = Callable[[], object]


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


@dataclass(frozen=True)
class Workload:
    """One row of the table."""

    name: str
    make: Callable[[], Call]
    floor: float = 1.0
    """The least acceptable ratio of the faster peer's time to ours."""
    cold: bool = False
    """Whether to time single calls after idling, when every pool's workers are asleep."""
    ours: Callable[[Call], Action] | None = None
    """Another way into openaclnn than the C ABI."""
    rivals: tuple[Literal["torch", "numpy"], ...] = ("torch", "numpy")
    """The peers that the ratio counts."""

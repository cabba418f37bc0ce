"""A row of the tables."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass

from .library import Library
from .timing import Clock, Contender, Family, Seconds, alternating, run_for, take_turns


@dataclass(frozen=True)
class Setup:
    """What the command line has chosen."""

    library: Library
    baseline: Library | None
    rounds: int
    alternate: bool
    clock: Clock
    profile_seconds: float


#: Makes the operands and the contenders, and has seen that their results agree.
Entrants = Callable[[Setup, ExitStack], Sequence[Contender]]


@dataclass(frozen=True)
class Workload:
    name: str
    measure: Callable[[Setup], Seconds]
    rivals: tuple[Family, ...] = ("PyTorch",)
    """The peers that the ratio counts."""


@dataclass(frozen=True)
class Group:
    title: str
    workloads: Sequence[Workload]
    by_default: bool = True


def in_turns(
    entrants: Entrants, *, cold: bool = False, pinned: bool = True
) -> Callable[[Setup], Seconds]:
    """Times contenders of this process. `cold` and `pinned` are as for `take_turns`."""

    def measure(setup: Setup) -> Seconds:
        with ExitStack() as stack:
            contenders = entrants(setup, stack)
            if setup.alternate:
                contenders = list(map(alternating, contenders, entrants(setup, stack)))
            for contender in contenders:
                if setup.profile_seconds and contender.family == "openaclnn":
                    run_for(contender.run, setup.profile_seconds)
            return take_turns(contenders, setup.rounds, setup.clock, cold=cold, pinned=pinned)

    return measure

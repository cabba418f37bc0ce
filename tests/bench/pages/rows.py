"""A call of one of the five operators, as a row of the tables."""

from collections.abc import Callable
from contextlib import ExitStack

from ..timing import Action, Contender, Family
from ..workload import Setup, Workload, in_turns
from .agreement import check_agreement
from .calls import Call
from .limit import limits
from .peers import peers
from .two_phases import two_phases


def row(
    name: str,
    make: Callable[[], Call],
    *,
    cold: bool = False,
    ours: Callable[[Call], Action] | None = None,
    rivals: tuple[Family, ...] = ("PyTorch", "NumPy"),
) -> Workload:
    """`ours` is another way into openaclnn than the C ABI."""

    def entrants(setup: Setup, stack: ExitStack) -> list[Contender]:
        call, library = make(), setup.library
        run = ours(call) if ours else stack.enter_context(two_phases(library, call))
        contenders = [*peers(call, library.threads), Contender("openaclnn", "", run)]
        # The Python package has only one library.
        if setup.baseline and not ours:
            # Like ours it follows a peer, so that both find the caches as a peer leaves them.
            run = stack.enter_context(two_phases(setup.baseline, call))
            contenders.insert(1, Contender("Baseline", "", run))
        check_agreement(call, contenders)
        return contenders + limits(call, library.driver, library.threads)

    return Workload(name, in_turns(entrants, cold=cold), rivals)

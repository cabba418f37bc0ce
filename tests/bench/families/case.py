"""One piece of work, as calls of the C ABI and as PyTorch's users would write it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor

from ..closeness import check_closeness
from ..timing import Action, Contender
from ..workload import Setup, Workload, in_turns
from .run import Call, bind

F32, F16, BF16 = torch.float32, torch.float16, torch.bfloat16
SUFFIXES = {F32: "f32", F16: "f16", BF16: "bf16"}
#: Stands for the next output among the arguments of a call.
OUT = object()


@dataclass(frozen=True)
class Case:
    calls: Sequence[Call]
    results: Sequence[Tensor]
    """What the calls write."""
    expected: Sequence[Tensor]
    """What they should have written after one round."""
    ways: Mapping[str, Action]
    """PyTorch's."""
    digest: Callable[[Tensor], Tensor] = lambda result: result
    """What is compared, of a result that is random."""


def randn(*shape: int, dtype: torch.dtype = F32) -> Tensor:
    return torch.randn(shape).to(dtype)


def case(peer: Callable[..., Any], name: str, *arguments: Any, has_out: bool = False) -> Case:
    """A call whose outputs are like the first results of `peer`, which may take them as `out`."""
    returned = peer()
    several = isinstance(returned, tuple)
    expected = (list(returned) if several else [returned])[: sum(a is OUT for a in arguments)]
    results = [torch.zeros_like(x, requires_grad=False) for x in expected]
    outputs = iter(results)
    call: Call = (name, *(next(outputs) if a is OUT else a for a in arguments))
    ways: dict[str, Action] = {"new": peer}
    if has_out:
        ways["out"] = partial(peer, out=tuple(results) if several else results[0])
    return Case([call], results, expected, ways)


def function(peer: Callable[..., Any], name: str, *arguments: Any) -> Case:
    """A call that takes the arguments of a function of PyTorch's, and then its `out`."""
    return case(partial(peer, *arguments), name, *arguments, OUT, has_out=True)


def row(name: str, make: Callable[[], Case]) -> Workload:
    def entrants(setup: Setup, _: ExitStack) -> list[Contender]:
        torch.manual_seed(0)
        work = make()
        ours = Contender("openaclnn", "", bind(setup.library, work.calls))
        check_closeness([*map(work.digest, work.results)], [*map(work.digest, work.expected)])
        contenders = [
            Contender("PyTorch", f"{way}/{threads}", run, partial(torch.set_num_threads, threads))
            for threads in sorted({1, setup.library.threads})
            for way, run in work.ways.items()
        ]
        if setup.baseline:
            contenders.insert(1, Contender("Baseline", "", bind(setup.baseline, work.calls)))
        return [*contenders, ours]

    return Workload(name, in_turns(entrants))


def rows(
    makers: Mapping[str, Callable[[torch.dtype], Case]], *dtypes: torch.dtype
) -> list[Workload]:
    """A row for each of `makers` in each of `dtypes`."""
    return [
        row(f"{name}_{SUFFIXES[dtype]}", partial(make, dtype))
        for name, make in makers.items()
        for dtype in dtypes
    ]

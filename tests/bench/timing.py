"""Timing contenders in turn, so that all of them meet the same state of the machine."""

import operator
import os
import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from typing import Literal

Action = Callable[[], object]
Family = Literal["openaclnn", "PyTorch", "NumPy", "ggml-cpu", "Limit", "Baseline"]
#: The time of a call, for each family and each of its ways.
Seconds = Mapping[tuple[Family, str], float]
Clock = Callable[[], float]

SAMPLE_SECONDS = 0.01
LONG_SECONDS = 0.1  # A call this long needs no other to warm the caches.
SPIN_SECONDS = 0.003  # Longer than any contender's workers spin after a call.
IDLE_SECONDS = 0.01
COLD_CALLS = 3
HOPELESS = 2  # A way that is this many times slower than the best of its family is dropped.


@dataclass(frozen=True, eq=False)
class Contender:
    family: Family
    way: str
    run: Action
    prepare: Action = lambda: None
    """Runs before each sample, untimed."""
    exact: bool = True
    """Whether its result must equal that of the others."""


def alternating(first: Contender, second: Contender) -> Contender:
    """One that calls each in turn, so that no call finds its data where the last one left it."""
    # Built-ins alone, which add little to a short call.
    return replace(first, run=map(operator.call, cycle((first.run, second.run))).__next__)


def _pin(masks: dict[int, set[int]]) -> None:
    for thread, mask in masks.items():
        with suppress(ProcessLookupError):
            os.sched_setaffinity(thread, mask)


@contextmanager
def separate_cores() -> Iterator[None]:
    """Gives the main thread a core of its own, and the workers that exist the rest.

    The scheduler often wakes a worker on the core of its waker, which makes timings bimodal.
    """
    allowed = os.sched_getaffinity(0)
    first = {min(allowed)}
    threads = [int(task.name) for task in Path("/proc/self/task").iterdir()]
    _pin(dict.fromkeys(threads, allowed - first or first) | {os.getpid(): first})
    try:
        yield
    finally:
        _pin(dict.fromkeys(threads, allowed))


def run_for(run: Action, seconds: float) -> int:
    """Repeats `run` for `seconds`, at least once, and tells how often."""
    calls, until = 0, time.perf_counter() + seconds
    while calls == 0 or time.perf_counter() < until:
        run()
        calls += 1
    return calls


def _time(run: Action, calls: int, clock: Clock) -> float:
    start = clock()
    for _ in range(calls):
        run()
    return (clock() - start) / calls


def _sample(contender: Contender, cold: bool, clock: Clock) -> float:
    time.sleep(SPIN_SECONDS)
    contender.prepare()
    start = clock()
    calls = run_for(contender.run, SAMPLE_SECONDS)
    if (elapsed := clock() - start) > LONG_SECONDS:
        return elapsed / calls
    if not cold:
        return _time(contender.run, calls, clock)
    times = []
    for _ in range(COLD_CALLS):
        time.sleep(IDLE_SECONDS)
        times.append(_time(contender.run, 1, clock))
    return statistics.median(times)


def take_turns(
    contenders: Sequence[Contender], rounds: int, clock: Clock, *, cold: bool, pinned: bool
) -> Seconds:
    """The median time of each contender.

    `cold` times single calls after idling, when every pool's workers are asleep. `pinned` suits
    contenders that are called from the main thread alone.
    """
    for contender in contenders:  # Starts every pool of threads before they are pinned.
        contender.prepare()
        run_for(contender.run, SPIN_SECONDS)
    samples: dict[Contender, list[float]] = {contender: [] for contender in contenders}

    def has_a_chance(contender: Contender) -> bool:
        best = min(
            statistics.median(times) for c, times in samples.items() if c.family == contender.family
        )
        return min(samples[contender]) <= HOPELESS * best

    with separate_cores() if pinned else nullcontext():
        for finished in range(rounds):
            for contender in contenders:
                if finished < 2 or has_a_chance(contender):
                    samples[contender].append(_sample(contender, cold, clock))
    return {(c.family, c.way): statistics.median(times) for c, times in samples.items()}

"""Results as text and as Markdown."""

import os
import platform
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch

from .calls import Workload
from .library import Library
from .timing import Contender, Family

COLUMNS = ("Workload", "openaclnn", "PyTorch", "NumPy", "Limit", "Ratio", "Floor", "Of limit", "")
BASELINE_COLUMNS = ("Baseline", "Speed-up")
NAME_WIDTH = 28  # A longer name follows its figures.
FAMILIES: tuple[Family, ...] = ("ours", "torch", "numpy", "limit")


@dataclass(frozen=True)
class Result:
    workload: Workload
    seconds: Mapping[Contender, float]

    def best(self, *families: Family) -> float:
        return min(time for c, time in self.seconds.items() if c.family in families)

    @property
    def ratio(self) -> float:
        """The time of the faster peer over ours."""
        return self.best(*self.workload.rivals) / self.best("ours")

    @property
    def meets_floor(self) -> bool:
        return self.ratio >= self.workload.floor

    @property
    def speed_up(self) -> float | None:
        """The time of the baseline over ours, if that was timed."""
        if not any(contender.family == "baseline" for contender in self.seconds):
            return None
        return self.best("baseline") / self.best("ours")


def columns(with_baseline: bool) -> tuple[str, ...]:
    return COLUMNS + BASELINE_COLUMNS if with_baseline else COLUMNS


def duration(seconds: float) -> str:
    value, unit = (seconds * 1e3, "ms") if seconds >= 0.9995e-3 else (seconds * 1e6, "µs")
    return f"{value:#.3g}".rstrip(".") + f" {unit}"


def cells(result: Result) -> tuple[str, ...]:
    return (
        result.workload.name,
        *(duration(result.best(family)) for family in FAMILIES),
        f"{result.ratio:.2f}",
        f"{result.workload.floor:g}",
        f"{result.best('limit') / result.best('ours'):.0%}",
        "" if result.meets_floor else "missed",
        *((duration(result.best("baseline")), f"{result.speed_up:.2f}") if result.speed_up else ()),
    )


def line(row: Sequence[str]) -> str:
    name, figures = row[0], "".join(f"{cell:>10}" for cell in row[1:])
    if len(name) > NAME_WIDTH:
        return f"{'':{NAME_WIDTH}}{figures}  {name}"
    return f"{name:{NAME_WIDTH}}{figures}".rstrip()


def summary(results: Sequence[Result]) -> str:
    mean = statistics.geometric_mean(result.ratio for result in results)
    met = sum(result.meets_floor for result in results)
    text = f"Geometric mean {mean:.2f}x the faster peer; {met} of {len(results)} meet their floor."
    if speed_ups := [result.speed_up for result in results if result.speed_up]:
        text += f" Geometric mean {statistics.geometric_mean(speed_ups):.3f}x the baseline."
    return text


def conditions(library: Library) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores; "
        f"{library.instruction_set} on {library.threads} threads; "
        f"PyTorch {torch.__version__}, NumPy {np.__version__}"
    )


def markdown(groups: Mapping[str, Sequence[Result]], caption: str) -> str:
    lines = [f"Measured on {caption}."]
    for title, results in groups.items():
        head = columns(any(result.speed_up for result in results))
        rows = [head, ("---", *["---:"] * (len(head) - 1)), *map(cells, results)]
        lines += ["", f"### {title}", "", summary(results), ""]
        lines += [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join(lines) + "\n"

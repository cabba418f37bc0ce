"""Results as text and as Markdown."""

import os
import platform
import re
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

import numpy as np
import torch

from .library import Library
from .timing import Family, Seconds
from .workload import Workload

NAME_WIDTH = 32  # A longer name follows its figures.


@dataclass(frozen=True)
class Result:
    workload: Workload
    seconds: Seconds

    def best(self, *families: Family) -> float:
        return min(time for (family, _), time in self.seconds.items() if family in families)

    def has(self, family: Family) -> bool:
        return any(timed == family for timed, _ in self.seconds)

    @property
    def ratio(self) -> float:
        """The time of the faster peer over ours."""
        return self.best(*self.workload.rivals) / self.best("openaclnn")

    @property
    def speed_up(self) -> float:
        return self.best("Baseline") / self.best("openaclnn")


def duration(seconds: float) -> str:
    value, unit = (seconds, "s")
    for smaller in ("ms", "µs"):
        if value < 0.9995:
            value, unit = value * 1e3, smaller
    return f"{value:#.3g}".rstrip(".") + f" {unit}"


def cells(result: Result) -> dict[str, str]:
    """The figures of a row, by their columns."""
    row = {
        family: duration(result.best(family)) for family in get_args(Family) if result.has(family)
    }
    row["Ratio"] = f"{result.ratio:.2f}"
    if result.has("Baseline"):
        row["Speed-up"] = f"{result.speed_up:.2f}"
    return row


def line(row: Sequence[str]) -> str:
    name, figures = row[0], "".join(f"{cell:>10}" for cell in row[1:])
    if len(name) > NAME_WIDTH:
        return f"{'':{NAME_WIDTH}}{figures}  {name}"
    return f"{name:{NAME_WIDTH}}{figures}".rstrip()


def mean_ratio(results: Sequence[Result]) -> float:
    return statistics.geometric_mean(result.ratio for result in results)


def summary(results: Sequence[Result]) -> str:
    ratios = [result.ratio for result in results]
    text = (
        f"Geometric mean {mean_ratio(results):.2f} of {len(results)} rows, "
        f"from {min(ratios):.2f} to {max(ratios):.2f}."
    )
    if speed_ups := [result.speed_up for result in results if result.has("Baseline")]:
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
        head = cells(results[0])
        rows = [
            ("Workload", *head),
            ("---", *["---:"] * len(head)),
            *((result.workload.name, *cells(result).values()) for result in results),
        ]
        lines += ["", f"### {title}", "", summary(results), ""]
        lines += [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join(lines) + "\n"

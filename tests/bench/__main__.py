"""The command line of scripts/bench."""

import argparse
import time
from dataclasses import replace
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from . import report
from .clients import llama_cpp, pytorch
from .families import elements, layers, optimizer, others, products
from .growth import print_growth
from .library import Library
from .pages import headline, layouts, python
from .pages.sampling import sampled
from .workload import Group, Setup

GROUPS = (
    headline.GROUP,
    layouts.GROUP,
    python.GROUP,
    optimizer.GROUP,
    elements.GROUP,
    products.GROUP,
    layers.ATTENTION,
    layers.CONVOLUTION,
    others.GROUP,
    pytorch.GROUP,
    llama_cpp.GROUP,
)


def _numbers(text: str) -> range:
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "scripts/bench",
        allow_abbrev=False,
        epilog="scripts/bench --overhead [--benchmark_...] measures the cost of a call instead.",
    )
    add = parser.add_argument
    add("patterns", nargs="*", metavar="GLOB", help="rows or groups, as 'conv_*' or Attention")
    add(
        "--sample",
        nargs="+",
        type=_numbers,
        metavar="N[-M]",
        help="time these random calls of the five operators instead",
    )
    add("--growth", action="store_true", help="time and memory at ten times the size instead")
    add("--list", action="store_true", help="name the rows and stop")
    add("--quick", action="store_true", help="take 3 samples of each contender, not 11")
    add("--alternate", action="store_true", help="make calls on two sets of operands in turn")
    add("--cpu-time", action="store_true", help="for one thread on a busy machine")
    add("--verbose", action="store_true", help="also print the time of every contender")
    add("--baseline", type=Path, metavar="PATH", help="compare with this other build, in turns")
    add("--instruction-set", metavar="NAME", help="use these kernels, not the best ones")
    add("--repeat", type=float, metavar="SECONDS", help="first run ours alone, for a profiler")
    add("--table", type=Path, metavar="PATH", help="write the tables as Markdown")
    add("--chart", type=Path, metavar="PATH", help="draw the chart, as .png or .svg")
    add("--library", type=Path, required=True, help=argparse.SUPPRESS)
    add("--driver", type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def _select(patterns: list[str]) -> list[Group]:
    if not patterns:
        return [group for group in GROUPS if group.by_default]
    chosen: set[str] = set()
    for pattern in patterns:
        found = {
            row.name
            for group in GROUPS
            for row in group.workloads
            if fnmatch(row.name, pattern) or fnmatch(group.title, pattern)
        }
        if not found:
            raise SystemExit(f"error: nothing matches '{pattern}'; see scripts/bench --list")
        chosen |= found
    groups = (replace(g, workloads=[r for r in g.workloads if r.name in chosen]) for g in GROUPS)
    return [group for group in groups if group.workloads]


def _run(group: Group, setup: Setup, verbose: bool) -> list[report.Result]:
    results: list[report.Result] = []
    for workload in group.workloads:
        try:
            result = report.Result(workload, workload.measure(setup))
        except RuntimeError as error:
            message = setup.library.last_message()
            raise SystemExit(f"error: {workload.name}: {error} {message}") from error
        cells = report.cells(result)
        if not results:
            print(f"\n{report.line([group.title, *cells])}")
        results.append(result)
        print(report.line([workload.name, *cells.values()]), flush=True)
        if verbose:
            for (family, way), seconds in result.seconds.items():
                print(report.line([f"  {family} {way}", report.duration(seconds)]))
    print(report.summary(results))
    return results


def main() -> None:
    options = _parser().parse_intermixed_args()
    if options.sample:
        groups = [Group("Random calls", [sampled(n) for each in options.sample for n in each])]
    else:
        groups = _select(options.patterns)
    if options.list:
        for group in groups if options.patterns or options.sample else GROUPS:
            print(group.title, *(f"  {row.name}" for row in group.workloads), sep="\n")
        return
    np.seterr(over="ignore")  # A FLOAT16 sum that is repeated for long enough becomes infinite.
    library = Library(options.library, options.driver)
    baseline = Library(options.baseline, options.driver) if options.baseline else None
    if options.instruction_set:
        for build in filter(None, (library, baseline)):
            build.instruction_set = options.instruction_set

    caption = report.conditions(library) + ("; operands alternate" if options.alternate else "")
    if options.cpu_time:
        if library.threads > 1:
            raise SystemExit("error: --cpu-time counts one thread; set OPENACLNN_THREADS=1")
        caption += "; CPU time"
    print(caption)
    clock = time.thread_time if options.cpu_time else time.perf_counter
    rounds = 3 if options.quick else 11
    setup = Setup(library, baseline, rounds, options.alternate, clock, options.repeat or 0)
    if options.growth:
        print_growth(library, setup.rounds)
        return
    if any(group.title == pytorch.GROUP.title for group in groups):
        pytorch.add_npu_device()
    results = {group.title: _run(group, setup, options.verbose) for group in groups}
    if options.table:
        options.table.write_text(report.markdown(results, caption), encoding="utf-8")
    if options.chart:
        from .chart import draw  # Importing Matplotlib takes a second.

        draw(results, caption, options.chart)


main()

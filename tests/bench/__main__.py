"""The command line of scripts/bench."""

import argparse
import time
from contextlib import ExitStack
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from . import report
from .agreement import check_agreement
from .calls import Action, Call, Workload
from .library import Library
from .limit import limits
from .peers import peers
from .sampling import sampled
from .timing import SPIN_SECONDS, Clock, Contender, alternating, run_for, separate_cores, take_turns
from .workloads import groups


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
    add("patterns", nargs="*", metavar="GLOB", help="rows or groups, as 'copy_*' or Headline")
    add(
        "--sample",
        nargs="+",
        type=_numbers,
        metavar="N[-M]",
        help="time these random calls instead",
    )
    add("--list", action="store_true", help="name the rows and stop")
    add("--quick", action="store_true", help="take 3 samples of each contender, not 11")
    add("--alternate", action="store_true", help="make calls on two sets of operands in turn")
    add("--cpu-time", action="store_true", help="for one thread on a busy machine")
    add("--verbose", action="store_true", help="also print the time of every contender")
    add("--library", type=Path, metavar="PATH", help="time this build of libopenaclnn.so")
    add("--baseline", type=Path, metavar="PATH", help="compare with this other build, in turns")
    add("--instruction-set", metavar="NAME", help="use these kernels, not the best ones")
    add("--repeat", type=float, metavar="SECONDS", help="run only our call, for a profiler")
    add("--table", type=Path, metavar="PATH", help="write the tables as Markdown")
    add("--chart", type=Path, metavar="PATH", help="draw the chart, as .png or .svg")
    add("--driver", type=Path, required=True, help=argparse.SUPPRESS)
    return parser


def _select(patterns: list[str]) -> dict[str, list[Workload]]:
    everything = groups()
    chosen: set[Workload] = set()
    for pattern in patterns or ["*"]:
        found = {
            row
            for title, rows in everything.items()
            for row in rows
            if fnmatch(row.name, pattern) or fnmatch(title, pattern)
        }
        if not found:
            raise SystemExit(f"error: nothing matches '{pattern}'; see scripts/bench --list")
        chosen |= found
    selected = {title: [r for r in rows if r in chosen] for title, rows in everything.items()}
    return {title: rows for title, rows in selected.items() if rows}


def _our_action(workload: Workload, call: Call, library: Library, stack: ExitStack) -> Action:
    return workload.ours(call) if workload.ours else stack.enter_context(library.action(call))


def _contenders(
    workload: Workload, library: Library, baseline: Library | None, stack: ExitStack
) -> list[Contender]:
    call = workload.make()
    ours = _our_action(workload, call, library, stack)
    contenders = [*peers(call, library.threads), Contender("ours", "openaclnn", ours)]
    # The Python package has only one library.
    if baseline and not workload.ours:
        # Like ours it follows a peer, so that both find the caches as a peer leaves them.
        run = stack.enter_context(baseline.action(call))
        contenders.insert(1, Contender("baseline", "openaclnn", run))
    try:
        check_agreement(call, contenders)
    except RuntimeError as error:
        raise SystemExit(f"error: {workload.name}: {error} {library.last_message()}") from error
    return contenders + limits(call, library.driver, library.threads)


def _measure(
    workload: Workload,
    library: Library,
    baseline: Library | None,
    rounds: int,
    alternate: bool,
    clock: Clock,
) -> report.Result:
    with ExitStack() as stack:
        contenders = _contenders(workload, library, baseline, stack)
        if alternate:
            others = _contenders(workload, library, baseline, stack)
            contenders = list(map(alternating, contenders, others))
        return report.Result(workload, take_turns(contenders, rounds, workload.cold, clock))


def _repeat(workload: Workload, library: Library, seconds: float) -> None:
    call = workload.make()
    with ExitStack() as stack:
        run = _our_action(workload, call, library, stack)
        run_for(run, SPIN_SECONDS)
        with separate_cores():
            print(report.line([workload.name, report.duration(seconds / run_for(run, seconds))]))


def main() -> None:
    options = _parser().parse_intermixed_args()
    if options.sample:
        selected = {"Random calls": [sampled(n) for numbers in options.sample for n in numbers]}
    else:
        selected = _select(options.patterns)
    workloads = [workload for rows in selected.values() for workload in rows]
    if options.list:
        print(*(workload.name for workload in workloads), sep="\n")
        return
    np.seterr(over="ignore")  # A FLOAT16 sum that is repeated for long enough becomes infinite.
    library = Library(options.library, options.driver)
    baseline = Library(options.baseline, options.driver) if options.baseline else None
    if options.instruction_set:
        for build in filter(None, (library, baseline)):
            build.instruction_set = options.instruction_set
    if options.repeat:
        for workload in workloads:
            _repeat(workload, library, options.repeat)
        return

    caption = report.conditions(library) + ("; operands alternate" if options.alternate else "")
    if options.cpu_time:
        if library.threads > 1:
            raise SystemExit("error: --cpu-time counts one thread; set OPENACLNN_THREADS=1")
        caption += "; CPU time"
    print(caption)
    results: dict[str, list[report.Result]] = {title: [] for title in selected}
    clock = time.thread_time if options.cpu_time else time.perf_counter
    rounds = 3 if options.quick else 11
    for title, rows in selected.items():
        print(f"\n{report.line([title, *report.columns(baseline is not None)[1:]])}")
        for workload in rows:
            result = _measure(workload, library, baseline, rounds, options.alternate, clock)
            results[title].append(result)
            print(report.line(report.cells(result)), flush=True)
            if options.verbose:
                for contender, seconds in result.seconds.items():
                    name = f"  {contender.family} {contender.way}"
                    print(report.line([name, report.duration(seconds)]))
        print(report.summary(results[title]))
    if options.table:
        options.table.write_text(report.markdown(results, caption), encoding="utf-8")
    if options.chart:
        from .chart import draw  # Importing Matplotlib takes a second.

        draw(results, caption, options.chart)


main()

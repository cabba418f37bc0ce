"""One picture of every ratio, by groups."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from .report import Result, mean_ratio

FASTER, SLOWER = "#2b6cb0", "#dd6b20"


def draw(groups: Mapping[str, Sequence[Result]], caption: str, path: Path) -> None:
    figure = Figure((8.5, 1.4 + 0.42 * len(groups)), layout="constrained")
    axes = figure.subplots()
    for y, results in enumerate(groups.values()):
        ratios, mean = [result.ratio for result in results], mean_ratio(results)
        colours = [FASTER if ratio >= 1 else SLOWER for ratio in ratios]
        axes.scatter(ratios, [y] * len(ratios), 28, colours, alpha=0.55, linewidths=0)
        axes.plot(mean, y, "k|", markersize=15, markeredgewidth=2)
        axes.text(mean, y - 0.27, f"{mean:.2f}", ha="center", size=8)
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("The peer's time over ours: a dot for each workload, and their geometric mean")
    axes.set_yticks(range(len(groups)), [*groups])
    axes.set_ylim(len(groups) - 0.5, -0.7)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", alpha=0.3)
    axes.set_axisbelow(True)
    axes.tick_params(left=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.suptitle(caption, size=9)
    figure.savefig(path, dpi=110)

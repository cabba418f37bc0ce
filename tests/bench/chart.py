"""One picture of every ratio and its floor."""

import math
from collections.abc import Mapping, Sequence
from itertools import batched
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from .report import Result

MOST_ROWS_IN_A_PANEL = 36
MET, MISSED = "#2b6cb0", "#dd6b20"


def _draw_panel(axes: Axes, rows: Sequence[Result | str], height: int) -> None:
    for y, row in enumerate(rows):
        if isinstance(row, Result):
            floor = row.workload.floor
            axes.barh(y, row.ratio - 1, 0.7, left=1, color=MET if row.meets_floor else MISSED)
            if floor != 1:
                axes.plot(floor, y, "k|", markersize=9)
            axes.text(max(row.ratio, floor, 1) * 1.08, y, f"{row.ratio:.2f}", va="center", size=7)
    names = [row.workload.name if isinstance(row, Result) else row for row in rows]
    axes.set_yticks(range(len(rows)), names, size=8)
    for label, row in zip(axes.get_yticklabels(), rows, strict=True):
        label.set_fontweight("normal" if isinstance(row, Result) else "bold")
    axes.set_ylim(height - 0.4, -0.6)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", alpha=0.3)
    axes.set_axisbelow(True)
    axes.tick_params(left=False, labelsize=8)
    axes.spines[["top", "right", "left"]].set_visible(False)


def draw(groups: Mapping[str, Sequence[Result]], caption: str, path: Path) -> None:
    rows: list[Result | str] = []
    for title, results in groups.items():
        rows += [title, *results, ""]
    rows.pop()
    panel_count = math.ceil(len(rows) / MOST_ROWS_IN_A_PANEL)
    panels = list(batched(rows, math.ceil(len(rows) / panel_count)))
    ratios = [row.ratio for row in rows if isinstance(row, Result)]
    height = len(panels[0])
    figure = Figure((max(8, 3.8 * len(panels)), 1.4 + 0.19 * height), layout="constrained")
    for axes, panel in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        axes.set_xscale("log", base=2)
        axes.xaxis.set_major_formatter("{x:g}x")
        _draw_panel(axes, panel, height)
        axes.set_xlim(min(*ratios, 1) / 1.2, max(*ratios, 12) * 1.8)
    figure.suptitle(f"Speed of openaclnn over the faster of PyTorch and NumPy\n{caption}", size=10)
    legend = [
        Patch(color=MET, label="meets its floor"),
        Patch(color=MISSED, label="misses it"),
        Line2D([], [], color="black", marker="|", linestyle="", label="floor, where it is not 1"),
    ]
    figure.legend(handles=legend, loc="outside lower center", ncols=3, frameon=False, fontsize=8)
    figure.savefig(path, dpi=110)

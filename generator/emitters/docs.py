"""The page that lists the operators."""

from collections.abc import Iterable, Sequence

from ..model import Direction
from ..spec import CHIP_FAMILIES, Operator, Result
from ..text import NOTICE, grouped

_CHIPS = (
    "Atlas training and inference",
    "Atlas 200I/500 A2",
    "Atlas A2 and A3",
    "Ascend 950",
)
_INTRODUCTION = """\
# List of operators

There are {count}. Each name leads to its header, which gives the C types and every status.
[Operators](operators.md) has the rules. Parameters in **bold** are written. For an operator on
lists, the PyTorch expression is that of one member."""
_PROFILES = """\
A [SoC profile](testing-without-a-device.md#soc-profiles) refuses the operators and types that this
table says a product lacks. It limits no other operator."""


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |"

    return ["", line(titles), "|---" * len(titles) + "|", *map(line, rows)]


def _row(operator: Operator) -> list[str]:
    parameters = (
        f"`{each.name}`" if each.direction is Direction.IN else f"**`{each.name}`**"
        for each in operator.parameters
    )
    return [
        f"[{operator.name}](../include/aclnnop/{operator.header})",
        ", ".join(parameters),
        f"`{operator.torch}`",
        ", ".join(operator.types) + "; integers give FLOAT" * (operator.result is Result.FLOAT),
    ]


def _on_chip(operator: Operator, chips: str) -> str:
    if chips not in operator.chips:
        return "no"
    lacking = [name for name in operator.types if name not in operator.chips[chips]]
    return f"without {', '.join(lacking)}" if lacking else "yes"


def emit(operators: Sequence[Operator]) -> dict[str, str]:
    lines = [f"<!-- {NOTICE} -->", _INTRODUCTION.format(count=len(operators))]
    groups = grouped(sorted(operators, key=lambda each: not each.page), lambda each: each.group)
    for group, members in groups.items():
        lines += ["", f"## {'Vendor-specified' if members[0].page else group.capitalize()}"]
        rows = map(_row, sorted(members, key=lambda each: each.name))
        lines += _table(("Operator", "Parameters", "In PyTorch", "Types"), rows)
    lines += ["", "## Chips", "", _PROFILES]
    lines += _table(
        ("Operator", *_CHIPS),
        (
            [each.name, *(_on_chip(each, chips) for chips in CHIP_FAMILIES)]
            for each in operators
            if each.page
        ),
    )
    return {"docs/operator-list.md": "\n".join([*lines, ""])}

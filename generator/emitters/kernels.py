"""For each file of functors: the unit that compiles them into kernels, as the spec uses them."""

from collections.abc import Iterable, Sequence

from ..spec import Maths, Operator, Result
from ..text import c_file, grouped

_FOLDER = "cpu/maths/generated"


def _takes_integers(operator: Operator) -> bool:
    return operator.result not in {Result.FLOAT, Result.ONLY_FLOAT} and "INT32" in operator.types


def _uses(operators: Iterable[Operator]) -> dict[Maths, bool]:
    """Whether each maths is needed for integers."""
    integers: dict[Maths, bool] = {}
    for operator in operators:
        for maths in filter(None, (operator.maths, *operator.calls)):
            integers[maths] = integers.get(maths, False) or _takes_integers(operator)
    return dict(sorted(integers.items()))


def _engine(maths: Maths) -> str:
    return "Map" if maths.inputs else "Reduce"


def _table(maths: Maths, integers: bool) -> list[str]:
    arguments = [
        maths.functor,
        "kVectors",
        f"Domain::{'numbers' if integers else 'floats'}",
        *(f"Input::{kind}" for kind in maths.inputs),
    ]
    return [
        "template <bool kVectors>",
        f"constexpr auto {maths.symbol} =",
        f"    {_engine(maths).lower()}_kernels<{', '.join(arguments)}>();",
    ]


def _unit(file: str, uses: dict[Maths, bool]) -> str:
    return c_file(
        [
            f'#include "{_FOLDER}/{file}.h"',
            "",
            '#include "cpu/maths/prelude.h"',
            "",
            "#undef HWY_TARGET_INCLUDE",
            f'#define HWY_TARGET_INCLUDE "{_FOLDER}/{file}.cpp"',
            "#include <hwy/foreach_target.h>",
            "#include <hwy/highway.h>",
            "",
            "HWY_BEFORE_NAMESPACE();",
            "namespace openaclnn::cpu::HWY_NAMESPACE {",
            "namespace {",
            "",
            '#include "cpu/maths/loops.inc"',
            f'#include "cpu/maths/{file}.inc"',
            "",
            *(line for maths, integers in uses.items() for line in _table(maths, integers)),
            "",
            "}  // namespace",
            "}  // namespace openaclnn::cpu::HWY_NAMESPACE",
            "HWY_AFTER_NAMESPACE();",
            "",
            "#if HWY_ONCE",
            "namespace openaclnn::cpu {",
            *(
                f"constinit const {_engine(maths)}Maths {maths.symbol} = "
                f"OPENACLNN_FOR_EACH_TARGET({maths.symbol});"
                for maths in uses
            ),
            "}  // namespace openaclnn::cpu",
            "#endif",
        ]
    )


def _header(members: Sequence[Maths]) -> str:
    return c_file(
        [
            "// The letters after a functor's name stand for its inputs: tensor, scalar or mask.",
            "#pragma once",
            "",
            '#include "cpu/maths/maths.h"',
            "",
            "namespace openaclnn::cpu {",
            "",
            *(f"extern const {_engine(maths)}Maths {maths.symbol};" for maths in members),
            "",
            "}  // namespace openaclnn::cpu",
        ]
    )


def emit(operators: Sequence[Operator]) -> dict[str, str]:
    uses = _uses(operators)
    files = {}
    for file, members in grouped(uses, lambda maths: maths.file).items():
        files[f"src/{_FOLDER}/{file}.h"] = _header(members)
        files[f"src/{_FOLDER}/{file}.cpp"] = _unit(file, {maths: uses[maths] for maths in members})
    return files

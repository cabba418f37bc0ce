"""The Foreach family as it reads at the top of the Python package: one function to an operation."""

import re
from collections.abc import Iterator

from ..model import Api, Kind, Operator
from .python_functions import Function, Parameter, Result, python_name

DOC = "The Foreach operators, with one function for all the kinds of an operand."

_RULES = (
    "Lists may mix dtypes and kinds of array. Partners have one shape, and their dtypes are "
    "promoted as in PyTorch. Members apply in order, and arrays may overlap: `out` may be `xs`."
)
_XS = Parameter("xs", "Arrays", "A list of arrays.")
_RESULTS = [Result("out", "A list, with one array for each of `xs`.", is_list=True)]
_OTHER = Parameter(
    "other",
    "Number | Array | Iterable[Number] | Arrays",
    "A list of arrays, a list of numbers, a number, or an array that holds one number.",
)
_ALPHA = Parameter("alpha", "Number", "The factor of `other`.", "1")

#: By the stem of the operators' names.
_BINARY = {
    "Add": "x + alpha * other",
    "Sub": "x - alpha * other",
    "Mul": "x * other",
    "Div": "x / other",
    "Pow": "x ** other",
    "Maximum": "maximum(x, other)",
    "Minimum": "minimum(x, other)",
}
_TERNARY = {"Addcmul": "x + value * first * second", "Addcdiv": "x + value * first / second"}
#: The modes of ForeachRoundOffNumberV2.
_ROUNDINGS = {"round": 1, "floor": 2, "ceil": 3, "trunc": 5, "frac": 7}


def _function(
    stem: str, formula: str, others: list[Parameter], body: str, *keywords: Parameter
) -> Function:
    brief = f"Computes `{formula}` for each element `x` of each array of `xs`."
    name = f"foreach_{python_name(stem)}"
    return Function(name, [_XS, *others], _RESULTS, body, (brief, _RULES), keywords=keywords)


def _unary(operator: Operator) -> Iterator[Function]:
    kinds = [argument.kind for argument in operator.arguments]
    formula = re.search("`(.*?)`", operator.plan.brief)
    if operator.group == "foreach" and kinds == [Kind.TENSOR_LIST] * 2 and formula:
        body = f'call("{operator.name}", (xs,), out, stream)'
        yield _function(operator.name.removeprefix("Foreach"), formula[1], [], body)


def functions(api: Api) -> list[Function]:
    found = [function for operator in api.operators for function in _unary(operator)]
    for name, mode in _ROUNDINGS.items():
        body = f'call("ForeachRoundOffNumberV2", (xs, {mode}), out, stream)'
        found.append(_function(name, f"{name}(x)", [], body))
    for stem, formula in _BINARY.items():
        keywords = [_ALPHA] if "alpha" in formula else []
        body = f'_lists.combine("{stem}", xs, other, {"alpha" if keywords else 1}, out, stream)'
        found.append(_function(stem, formula, [_OTHER], body, *keywords))

    operands = [
        Parameter("first", "Arrays", "A list of arrays."),
        Parameter("second", "Arrays", "Another."),
        Parameter(
            "value",
            "Number | Array | Iterable[Number]",
            "A list of numbers, a number, or an array that holds one number.",
            "1",
        ),
    ]
    for stem, formula in _TERNARY.items():
        body = f'_lists.accumulate("{stem}", (xs, first, second), value, out, stream)'
        found.append(_function(stem, formula, operands, body))

    operands = [
        Parameter("ends", "Arrays", "The arrays to move towards."),
        Parameter("weight", "Real | Iterable[Real] | Arrays", "A number, or numbers or arrays."),
    ]
    body = "_lists.interpolate(xs, ends, weight, out, stream)"
    found.append(_function("Lerp", "x + weight * (end - x)", operands, body))

    norm = Function(
        "foreach_norm",
        [_XS, Parameter("ord", "Real", "The order of the norm. It may be infinite.", "2")],
        [Result("out", "A list of arrays of rank 0.", is_list=True)],
        'call("ForeachNorm", (xs, ord), out, stream)',
        ["Computes the vector norm of each array of `xs`, which may mix floating dtypes."],
    )
    return [*found, norm]

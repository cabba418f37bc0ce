"""The Foreach family as Rust reads it: one function for all forms of an operation, and in place.

The forms follow from the names: ForeachAddList, ForeachAddScalar and ForeachAddScalarList are those
of `foreach_add`. A V2 takes a number where its namesake takes a tensor, and stands in for it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..model import Argument, Direction, Kind, Operator, snake_case
from .rust_operators import (
    Passed,
    doc_comment,
    function_name,
    parameter_name,
    parameters,
    passed,
    reworded,
)
from .rust_syntax import parenthesised

_NAME = re.compile(r"(Foreach\w+?)(List|Scalar|ScalarList|Inplace)?(V2)?")
#: Their results have not the shapes of their inputs, so they have no form in place.
_REDUCTIONS = {"ForeachNorm"}
_HEAD = (
    "use crate::call;",
    "use crate::foreach::{Family, ForNumbers, ForTensors, Numeric, Operand, in_place};",
    "use crate::{Output, Result, Scalar, Stream, Tensor};",
)


@dataclass(frozen=True)
class _Function:
    name: str
    doc: tuple[str, ...]
    arguments: tuple[Argument, ...]
    operator: str  # or the constant of its `Family`, if it has an operand
    operand: Argument | None = None  # the one of `arguments` that has several forms
    generics: str = ""
    is_in_place: bool = False


def _link(operator: Operator) -> str:
    return f"[`ops::{function_name(operator)}`](crate::ops::{function_name(operator)}())"


def _plain(name: str, operator: Operator) -> _Function:
    doc = (reworded(operator, operator.plan.brief), f"The rules are those of {_link(operator)}.")
    return _Function(name, doc, operator.arguments, operator.name)


def _in_place(function: _Function) -> _Function:
    first = next(each for each in function.arguments if each.kind is Kind.TENSOR_LIST)
    written = replace(first, direction=Direction.IN_OUT)
    return replace(
        function,
        name=f"{function.name}_in_place",
        doc=(f"As [`{function.name}`], with `{parameter_name(first)}` as the output.",),
        arguments=tuple(written if each is first else each for each in function.arguments[:-1]),
        is_in_place=True,
    )


def _is_scaled(operator: Operator) -> bool:
    return operator.arguments[-2].kind is Kind.SCALAR


def _family(name: str, forms: dict[str, Operator]) -> list[str]:
    numbers, tensors = "MemberByMember", "Refused"
    if listed := forms.get("ScalarList"):
        is_packed = listed.arguments[-2].kind is Kind.TENSOR
        numbers = f'{"Packed" if is_packed else "ScalarList"}(c"{listed.name}")'
    if paired := forms.get("List"):
        tensors = f'{"Scaled" if _is_scaled(paired) else "Plain"}(c"{paired.name}")'
    return [
        "",
        f"const {name.upper()}: Family = Family {{",
        f'    one_number: c"{forms["Scalar"].name}",',
        f"    numbers: ForNumbers::{numbers},",
        f"    tensors: ForTensors::{tensors},",
        "};",
    ]


def _overloaded(name: str, forms: dict[str, Operator]) -> _Function:
    model = forms["Scalar"]
    *lists, number, out = model.arguments
    operand = replace(number, name="other") if len(lists) == 1 else number
    choices = "one number, or a list with a number for each member"
    choices += ", or a list with a tensor for each" * ("List" in forms)
    doc = (
        re.sub(rf"\b{number.name}\b", operand.name, model.plan.brief),
        f"`{operand.name}` is {choices}.",
        f"The rules are those of {', '.join(map(_link, forms.values()))}.",
    )
    generics = "<F>" if "List" in forms else "<F: Numeric>"
    return _Function(name, doc, (*lists, operand, out), name.upper(), operand, generics)


def _functions(stem: str, forms: dict[str, Operator]) -> Iterator[_Function]:
    name = snake_case(stem)
    if "Scalar" in forms:
        functions = [_overloaded(name, forms)]
        if "List" in forms and _is_scaled(forms["List"]):
            functions.append(_plain(f"{name}_scaled", forms["List"]))
    else:
        functions = [_plain(name, operator) for operator in forms.values()]
    for function in functions:
        yield function
        if function.arguments[-1].direction is Direction.OUT and stem not in _REDUCTIONS:
            yield _in_place(function)


def _shell(function: _Function, receiver: Sequence[str], stream: str, indent: str) -> list[str]:
    operand = function.operand and parameter_name(function.operand)
    arguments = [
        Passed(f"{operand}: impl Operand<F>", f"{operand}.0")
        if each is function.operand
        else passed(each)
        for each in function.arguments
    ]
    opening, closing = ("in_place(vec!", ")") if function.is_in_place else ("vec!", "")
    if operand:
        call = f"{operand}.lend(|{operand}| {function.operator}.run({stream}, {opening}"
        closing += "))"
    else:
        call = f'call::run({stream}, c"{function.operator}", &{opening * function.is_in_place}'
        closing += ")"
    head = f"{indent}pub fn {function.name}{function.generics}"
    expressions = [argument.expression for argument in arguments]
    return [
        *parenthesised(head, [*receiver, *parameters(arguments)], " -> Result<()> {"),
        *parenthesised(f"{indent}    {call}", expressions, closing, "[]"),
        f"{indent}}}",
    ]


def module(operators: Sequence[Operator]) -> list[str]:
    stems: dict[str, dict[str, Operator]] = {}
    for operator in sorted(operators, key=lambda operator: operator.name):
        if operator.group == "foreach" and (parts := _NAME.fullmatch(operator.name)):
            stems.setdefault(parts[1], {})[parts[2] or ""] = operator

    lines, methods = list(_HEAD), []
    for stem, forms in stems.items():
        lines += _family(snake_case(stem), forms) if "Scalar" in forms else []
        for function in _functions(stem, forms):
            lines += ["", *doc_comment(function.doc), *_shell(function, [], "None", "")]
            methods += ["", f"    /// Queues [`{function.name}`]."]
            methods += _shell(function, ["&self"], "Some(self)", "    ")
    return [*lines, "", "impl Stream {", *methods[1:], "}"]

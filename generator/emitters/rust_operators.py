"""Each operator in Rust: as a function, as a method that queues, and as one that infers.

Each is a thin shell, which hands its arguments to the one core in `call.rs`.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ..model import Argument, Direction, Kind, Named, Operator, snake_case
from ..text import wrap
from .rust_syntax import identifier, parenthesised, type_name, without_links

_ARRAYS = {Kind.INT_ARRAY: "&[i64]", Kind.FLOAT_ARRAY: "&[f32]", Kind.BOOL_ARRAY: "&[bool]"}
_ELEMENTS = {
    **{f"INT{bits}": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"UINT{bits}": f"u{bits}" for bits in (8, 16, 32, 64)},
    "BOOL": "bool",
    "FLOAT16": "f16",
    "BF16": "bf16",
    "FLOAT": "f32",
    "DOUBLE": "f64",
    "COMPLEX64": "Complex32",
    "COMPLEX128": "Complex64",
}
#: What the headers say of the two-phase functions, and what holds for openaclnnRun instead.
_REWORDINGS = (
    (r" if it is the last or its address is not NULL", ""),
    (r"\bNULL\b", "`None`"),
    (r",? (or )?(a|the) descriptor is dead or malformed", ""),
    (r", in device memory|, read at the launch| The launch (waits|packs)[^.]*\.", ""),
)
_FOREACH_REWORDINGS = (
    (r"that all have the same one of|all of one type among", "each of one of"),
    (r"Tensors each of one of the types", "Tensors, each of one of the types"),
    (r"all of one (floating or complex )?type", r"each of a \1type"),
    (r"Types differ within the list\.", ""),
    (r"Types differ within (a|the) list, (or )?(.)", lambda match: match[3].upper()),
    (r"Each `x\[i\]` is read in .*? shapes are not compared\. ", ""),
    (r"with at least as many elements as its", "with the shape of its"),
    (r"an output is too small", "an output has another shape"),
    (r",? and any operands may overlap| May be `x`\.", ""),
)
#: What openaclnnRun adds to one operator.
_REMARKS = {
    "ForeachCopy": "Partners may also be of two floating types, and then the value is rounded.",
    "TransMatmulWeight": "It is refused on an NPU, where that layout may outgrow the tensor.",
}
IMPORTS = (
    "use crate::call::{self, Argument};",
    "use crate::{DataType, Output, Result, Scalar, Tensor, TensorMut};",
)


@dataclass(frozen=True)
class Passed:
    """One argument: its parameter in Rust, if it has one, and the `Argument` that it becomes."""

    parameter: str | None
    expression: str


def parameter_name(argument: Argument) -> str:
    return identifier(snake_case(argument.name))


def function_name(operator: Operator) -> str:
    return identifier(snake_case(operator.name))


def passed(argument: Argument) -> Passed:
    name, written = parameter_name(argument), argument.direction is not Direction.IN
    binding = name
    # The type, and the expression for a value `{}` of it.
    match argument.kind:
        case Kind.TENSOR if argument.optional:
            rust, made = (
                ("&mut dyn TensorMut", "call::output({})")
                if written
                else ("&dyn Tensor", "call::input({})")
            )
        case Kind.TENSOR if written:
            binding, rust, made = f"mut {name}", "impl Output", "call::output(&mut {})"
        case Kind.TENSOR:
            rust, made = "impl Tensor", "call::input(&{})"
        case Kind.TENSOR_LIST if argument.optional:
            rust, made = (
                ("&mut [&mut dyn TensorMut]", "call::output_list({})")
                if written
                else ("&[&dyn Tensor]", "call::input_list({})")
            )
        case Kind.TENSOR_LIST if written:
            rust = "impl IntoIterator<Item: Output>"
            made = "call::output_list(&mut Vec::from_iter({}))"
        case Kind.TENSOR_LIST:
            rust, made = "impl IntoIterator<Item: Tensor>", "call::input_list(&Vec::from_iter({}))"
        case Kind.SCALAR if argument.optional:
            rust, made = "&dyn Scalar", "call::number({})"
        case Kind.SCALAR:
            rust, made = "impl Scalar", "call::number(&{})"
        case Kind.SCALAR_LIST:
            rust = "&[&dyn Scalar]" if argument.optional else "impl IntoIterator<Item: Scalar>"
            made = "call::numbers({})"
        case Kind.INT_ARRAY | Kind.FLOAT_ARRAY | Kind.BOOL_ARRAY:
            rust, made = _ARRAYS[argument.kind], "call::numbers({})"
        case Kind.STRING:
            rust, made = "&str", "Argument::Text({})"
        case Kind.INTEGER if argument.type == Named("aclDataType"):
            rust, made = "DataType", "call::data_type({})"
        case Kind.INTEGER | Kind.REAL:
            rust, made = type_name(argument.type), "call::number(&{})"
    if not argument.optional:
        return Passed(f"{binding}: {rust}", made.format(name))
    # Only a closure can shorten the lifetime of the object behind a `&mut dyn`.
    convert = f"|x| {made.format('x')}" if written else made.removesuffix("({})")
    return Passed(f"{name}: Option<{rust}>", f"{name}.map_or(Argument::Absent, {convert})")


def reworded(operator: Operator, text: str) -> str:
    """Text of the C headers, in the terms of the crate."""
    is_foreach = operator.name.startswith("Foreach")
    for pattern, replacement in (*_REWORDINGS, *(_FOREACH_REWORDINGS if is_foreach else ())):
        text = re.sub(pattern, replacement, text)
    for argument in operator.arguments:
        text = text.replace(f"`{argument.name}`", f"`{parameter_name(argument)}`")
    pieces = re.split(r"(`[^`]*`)", text)
    pieces[::2] = (
        re.sub(rf"\b({'|'.join(_ELEMENTS)})\b", lambda name: f"`{_ELEMENTS[name[0]]}`", prose)
        for prose in pieces[::2]
    )
    return "".join(pieces)


def doc_comment(paragraphs: Iterable[str], **sections: Iterable[str]) -> list[str]:
    """Each section is a list of items."""
    lines = [line for text in paragraphs for line in ("///", *wrap(text, "/// "))][1:]
    for title, items in sections.items():
        listed = [line for item in items for line in wrap(item, "/// - ", "///   ")]
        lines += ["///", f"/// # {title}", "///", *listed] if listed else []
    return lines


def _outputs(operator: Operator) -> list[Argument]:
    return [argument for argument in operator.arguments if argument.direction is not Direction.IN]


def _doc(operator: Operator) -> list[str]:
    plan = operator.plan
    paragraphs = [plan.brief, *(text for text in plan.details if "aclGetViewShape" not in text)]
    paragraphs += filter(None, [_REMARKS.get(operator.name)])
    if operator.sets_shape:
        names = ", ".join(f"`{output.name}`" for output in _outputs(operator))
        paragraphs.append(f"Returns the shape of the result in {names}, packed from the start.")
    refusals = (each.doc for each in plan.outcomes if each.status.endswith(("INVALID", "_ERROR")))
    return without_links(
        doc_comment(
            (reworded(operator, text) for text in paragraphs),
            Arguments=(reworded(operator, f"`{a.name}`: {a.doc}") for a in operator.arguments),
            Errors=filter(None, (reworded(operator, text) for text in refusals)),
        )
    )


def parameters(arguments: Iterable[Passed]) -> list[str]:
    return [argument.parameter for argument in arguments if argument.parameter]


def _shell(operator: Operator, receiver: Sequence[str], stream: str, indent: str) -> list[str]:
    arguments = [passed(argument) for argument in operator.arguments]
    core, result, tail = "run", "()", ")"
    if operator.sets_shape:
        count = len(_outputs(operator))
        core, result = "run_for_shapes", f"[Vec<usize>; {count}]"
        if count == 1:
            result, tail = "Vec<usize>", ").map(|[shape]| shape)"
    head = f"{indent}pub fn {function_name(operator)}"
    call = f'{indent}    call::{core}({stream}, c"{operator.name}", &'
    return [
        *parenthesised(head, [*receiver, *parameters(arguments)], f" -> Result<{result}> {{"),
        *parenthesised(call, [argument.expression for argument in arguments], tail, "[]"),
        f"{indent}}}",
    ]


def functions(operators: Sequence[Operator]) -> list[str]:
    lines = list(IMPORTS)
    for operator in operators:
        alias = f'#[doc(alias = "aclnn{operator.name}")]'
        lines += ["", *_doc(operator), alias, *_shell(operator, [], "None", "")]
    return lines


def methods(operators: Sequence[Operator]) -> list[str]:
    lines = []
    for operator in operators:
        lines += ["", f"    /// Queues [`crate::ops::{function_name(operator)}()`]."]
        lines += _shell(operator, ["&self"], "Some(self.0)", "    ")
    return [*IMPORTS, "", "impl crate::ops::Queued<'_> {", *lines[1:], "}"]


def _inferrer(operator: Operator) -> list[str]:
    lists = [each for each in operator.arguments if each.kind is Kind.TENSOR_LIST]
    prelude, arguments, results = [], [], []
    for argument in operator.arguments:
        if not argument.inferred:
            arguments.append(passed(replace(argument, direction=Direction.IN)))
        elif argument.kind is Kind.TENSOR_LIST:
            # A list of outputs is as long as the first list.
            first = parameter_name(lists[0])
            prelude = [
                f"    let {first} = Vec::from_iter({first});",
                f"    let len = {first}.len();",
            ]
            arguments.append(Passed(None, "Argument::Omitted(len)"))
            results.append(("Vec<Form>", "forms.list(len)"))
        else:
            arguments.append(Passed(None, "Argument::Omitted(1)"))
            optional = ("Option<Form>", "forms.optional()")
            results.append(optional if argument.optional else ("Form", "forms.required()"))
    result, value = (
        ", ".join(each).join("()") if len(results) > 1 else each[0]
        for each in zip(*results, strict=True)
    )
    expressions = [argument.expression for argument in arguments]
    if prelude:
        expressions = [text.replace(f"Vec::from_iter({first})", first) for text in expressions]
    name = function_name(operator)
    described = ", ".join(f"`{parameter_name(a)}`" for a in operator.arguments if a.inferred)
    call = f'    let mut forms = call::infer(c"{operator.name}", &'
    return [
        "",
        *wrap(f"Describes {described} of [`crate::ops::{name}()`].", "/// "),
        *parenthesised(f"pub fn {name}", parameters(arguments), f" -> Result<{result}> {{"),
        *prelude,
        *parenthesised(call, expressions, ")?;", "[]"),
        f"    Ok({value})",
        "}",
    ]


def inference(operators: Sequence[Operator]) -> list[str]:
    lines = [IMPORTS[0], "use crate::{DataType, Form, Result, Scalar, Tensor};"]
    for operator in operators:
        if any(argument.inferred for argument in operator.arguments):
            lines += _inferrer(operator)
    return lines

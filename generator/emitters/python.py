"""The Python package's constants, signatures and functions."""

import re
import textwrap

from ..model import Api, Argument, Direction, Kind, Named, Operator, Outcome
from ..text import NOTICE, WIDTH, wrap
from . import python_foreach
from .markdown import as_checked
from .python_functions import Function, Parameter, Result, modules, python_name

_PACKAGE = "bindings/python/openaclnn"

#: How each kind of argument is written in a signature for _operator.py, and its annotation.
_BY_KIND = {
    Kind.TENSOR: ("array", "ArrayLike"),
    Kind.TENSOR_LIST: ("array[]", "Arrays"),
    Kind.SCALAR: ("scalar", "Number"),
    Kind.SCALAR_LIST: ("scalar[]", "Iterable[Number]"),
    Kind.INT_ARRAY: ("integer[]", "Integers"),
    Kind.FLOAT_ARRAY: ("real[]", "Iterable[Real]"),
    Kind.BOOL_ARRAY: ("truth[]", "Iterable[bool]"),
    Kind.STRING: ("string", "str"),
    Kind.INTEGER: ("integer", "SupportsIndex"),
    Kind.REAL: ("real", "Real"),
}
_BY_TYPE = {"aclDataType": ("dtype", "DTypeLike"), "bool": ("truth", "bool")}

#: The trailing options that few callers care about, and the values that leave results alone.
_DEFAULTS = {"cubeMathType": "0"}
_ONLY_IN_C = re.compile(r"a descriptor is dead or malformed, |The executor is dead[^.]*\.")


def _form(argument: Argument) -> tuple[str, str]:
    by_value = argument.type.name if isinstance(argument.type, Named) else ""
    return _BY_TYPE.get(by_value) or _BY_KIND[argument.kind]


def _outputs(operator: Operator) -> list[Argument]:
    """An in-place operator that only writes its operand still has no output."""
    arguments = operator.arguments[operator.name.startswith("Inplace") :]
    return [argument for argument in arguments if argument.direction is Direction.OUT]


def _constants(api: Api) -> list[str]:
    lines = ['"""The constants of the C ABI."""', "", "from typing import Final", ""]
    members = (member for enum in api.enums for member in enum.members)
    for constant in (*api.constants, *members):
        lines += [*wrap(constant.doc, "#: "), f"{constant.name}: Final = {constant.value}"]
    return lines


def _signature(operator: Operator) -> list[str]:
    outputs, words = _outputs(operator), []
    for argument in operator.arguments:
        written = "" if argument.direction is Direction.IN else "!" if argument in outputs else "&"
        words.append(f"{_form(argument)[0]}{written}{'?' * argument.optional} {argument.name}")
    text = ", ".join(words)
    line = f'    "{operator.name}": "{text}",'
    if len(line) <= WIDTH:
        return [line]
    *lines, last = textwrap.wrap(text, WIDTH - 12)
    return [
        f'    "{operator.name}":',
        *(f'        "{part} "' for part in lines),
        f'        "{last}",',
    ]


def _signatures(api: Api) -> list[str]:
    return [
        '"""Each operator\'s parameters. `!` marks an output, and `&` a written operand."""',
        "",
        "# fmt: off",
        "SIGNATURES = {",
        *(line for operator in api.operators for line in _signature(operator)),
        "}",
        "",
        "#: The operators that have a result whose shape depends on the data.",
        "SETS_SHAPE = frozenset({",
        *(f'    "{operator.name}",' for operator in api.operators if operator.sets_shape),
        "})",
    ]


def _parameters(inputs: list[Argument], docs: dict[str, str]) -> list[Parameter]:
    parameters: list[Parameter] = []
    is_trailing = True
    for argument in reversed(inputs):
        annotation = _form(argument)[1]
        if argument.direction is not Direction.IN:
            annotation = "Array" if argument.kind is Kind.TENSOR else "Iterable[Array]"
        elif argument.kind is Kind.TENSOR_LIST and argument.name == "indices":
            annotation = "Iterable[ArrayLike]"
        default = "None" if argument.optional else _DEFAULTS.get(argument.name, "")
        is_trailing = is_trailing and bool(default)
        parameters.append(
            Parameter(
                python_name(argument.name),
                f"{annotation} | None" if argument.optional else annotation,
                docs[argument.name],
                default if is_trailing else "",
            )
        )
    return parameters[::-1]


def _failures(outcomes: tuple[Outcome, ...]) -> list[str]:
    """Without those of descriptors and executors, which a caller never has."""
    reworded = ((each.status, _ONLY_IN_C.sub("", each.doc).strip()) for each in outcomes)
    return [f"`{status}`. {doc}" for status, doc in reworded if doc]


def _function(operator: Operator) -> Function:
    described = as_checked(operator, "None")
    docs = {
        # openaclnnRun lets the members of a Foreach operator's list differ in type.
        argument.name: own.doc.replace("that all have the same one of the types", "of the types")
        if operator.name.startswith("Foreach")
        else own.doc
        for argument, own in zip(operator.arguments, described.parameters, strict=True)
    }
    outputs = _outputs(operator)
    inputs = [argument for argument in operator.arguments if argument not in outputs]
    parameters = _parameters(inputs, docs)
    names = ", ".join(parameter.name for parameter in parameters) + "," * (len(parameters) == 1)
    arrays = [i for i, each in enumerate(inputs) if each.kind.holds_tensors and not each.optional]
    results = [
        Result(
            python_name(each.name), docs[each.name], each.kind is Kind.TENSOR_LIST, each.optional
        )
        for each in outputs
    ]
    return Function(
        python_name(operator.name),
        parameters,
        results,
        f'call("{operator.name}", ({names}), {"out" if outputs else "None"}, stream)',
        (described.brief, *described.details),
        model=arrays[0] if arrays else None,
        needs_out=not all(each.inferred or each.optional for each in outputs),
        failures=_failures(described.outcomes),
    )


_OPS_DOC = """Every operator, under its name in snake case, with its inputs in the order of C.

An output that `out=` does not give is allocated, of the kind of the first input that is an array.
The outputs are returned. An operator that has none returns its first operand.
"""


def emit(api: Api) -> dict[str, str]:
    functions = [_function(operator) for operator in api.operators]
    files = {
        "_abi.py": _constants(api),
        "_signatures.py": _signatures(api),
        **modules("ops", _OPS_DOC, functions),
        **modules("_foreach", python_foreach.DOC, python_foreach.functions(api)),
    }
    return {
        f"{_PACKAGE}/{name}": "\n".join([f"# {NOTICE}", *lines, ""])
        for name, lines in files.items()
    }

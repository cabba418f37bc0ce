"""The Python package's raw layer and checked layer."""

import keyword

from ..model import (
    Api,
    Argument,
    Direction,
    Function,
    Kind,
    Named,
    Operator,
    Pointer,
    Type,
    snake_case,
)
from ..text import NOTICE, wrap
from .rust import FIVE

_PACKAGE = "bindings/python/openaclnn"


def _c_type(c_type: Type) -> str:
    match c_type:
        case Named(name):
            return name
        case Pointer(Named(name), const=True):
            return f"const {name}*"
        case Pointer(to, const):
            return _c_type(to) + (" const*" if const else "*")


def _prototype(function: Function) -> list[str]:
    # No-break spaces keep each type on the line of its name.
    parameters = ", ".join(
        f"{_c_type(parameter.type)} {parameter.name}".replace(" ", "\xa0")
        for parameter in function.parameters
    )
    prototype = f"{_c_type(function.result)} {function.name}({parameters or 'void'});"
    lines = ["", *wrap(function.brief, "// "), *wrap(prototype, "", "    ")]
    return [line.replace("\xa0", " ") for line in lines]


def _raw_layer(api: Api) -> list[str]:
    lines = ['"""The C ABI: its constants, and its declarations for cffi."""', ""]
    lines += ["from typing import Final", ""]
    members = (member for enum in api.enums for member in enum.members)
    for constant in (*api.constants, *members):
        lines += [*wrap(constant.doc, "#: "), f"{constant.name}: Final = {constant.value}"]
    lines += ["", 'DECLARATIONS: Final = """']
    lines += [f"typedef {_c_type(alias.type)} {alias.name};" for alias in api.aliases]
    lines += [f"typedef struct {opaque.name} {opaque.name};" for opaque in api.opaques]
    lines += [f"typedef int32_t {enum.name};" for enum in api.enums]
    lines += [line for function in api.functions for line in _prototype(function)]
    return [*lines, '"""']


def _name(c_name: str) -> str:
    name = snake_case(c_name)
    return f"{name}_" if keyword.iskeyword(name) or name in {"lib", "run", "stream"} else name


def _passing(argument: Argument) -> tuple[str, str]:
    """The annotation of an argument, and the expression that hands it to `run`."""
    name = _name(argument.name)
    named = f'"{argument.name}", {name}'
    written = "" if argument.direction is Direction.IN else ", written=True"
    match argument.kind, argument.type:
        case Kind.TENSOR, _:
            return "object", f"_operand.tensor({named}{written})"
        case Kind.TENSOR_LIST, _:
            return "Iterable[object]", f"_operand.tensor_list({named}{written})"
        case _, Named("int64_t"):
            return "int", f"_operand.int64({named})"
        case _, Named("bool"):
            return "bool", f"bool({name})"
        case _:
            return "float", f"float({name})"


def _docstring(operator: Operator) -> list[str]:
    plan = operator.plan
    lines = wrap(plan.brief, '    """', "    ")
    for paragraph in plan.details:
        lines += ["", *wrap(paragraph, "    ")]
    sections = {
        "Args": [f"{_name(argument.name)}: {argument.doc}" for argument in operator.arguments],
        "Raises": [
            f"AclError: `{outcome.status}`. {outcome.doc}"
            for outcome in plan.outcomes
            if outcome.status != "ACLNN_SUCCESS"
        ],
    }
    for title, entries in sections.items():
        lines += ["", f"    {title}:"]
        lines += [line for entry in entries for line in wrap(entry, " " * 8, " " * 12)]
    return [*lines, '    """']


def _wrapper(operator: Operator) -> list[str]:
    passing = {_name(argument.name): _passing(argument) for argument in operator.arguments}
    return [
        f"def {_name(operator.name)}(",
        *(f"    {name}: {annotation}," for name, (annotation, _) in passing.items()),
        "    *,",
        "    stream: Stream | None = None,",
        ") -> None:",
        *_docstring(operator),
        "    run(",
        f"        lib.{operator.plan.name},",
        f"        lib.{operator.launch.name},",
        "        [",
        *(f"            {expression}," for _, expression in passing.values()),
        "        ],",
        "        stream,",
        "    )",
    ]


def _checked_layer(api: Api) -> list[str]:
    lines = [
        '"""Each operator as one call that runs both phases, and raises where either fails."""',
        "",
        "from collections.abc import Iterable",
        "",
        "from . import _operand",
        "from ._launch import run",
        "from ._library import lib",
        "from ._stream import Stream",
    ]
    for operator in (each for each in api.operators if each.name in FIVE):
        lines += ["", "", *_wrapper(operator)]
    return lines


def emit(api: Api) -> dict[str, str]:
    modules = {"_abi.py": _raw_layer(api), "_checked.py": _checked_layer(api)}
    return {
        f"{_PACKAGE}/{name}": "\n".join([f"# {NOTICE}", *lines, ""])
        for name, lines in modules.items()
    }

"""The Python package's raw layer and checked layer."""

import keyword

from ..model import (
    Api,
    Argument,
    Array,
    Direction,
    Field,
    Function,
    Kind,
    Named,
    Operator,
    Pointer,
    Type,
    snake_case,
)
from ..text import NOTICE, WIDTH, grouped, wrap
from .markdown import as_checked

_PACKAGE = "bindings/python/openaclnn"
_ITEM = " " * 12  # the indentation of the arguments of `run`

#: The annotation of each kind of argument, and the function that prepares it for `run`.
_BY_KIND = {
    Kind.TENSOR: ("object", "_operand.tensor"),
    Kind.TENSOR_LIST: ("Iterable[object]", "_operand.tensor_list"),
    Kind.SCALAR: ("_attributes.Number", "_attributes.scalar"),
    Kind.SCALAR_LIST: ("Iterable[_attributes.Number]", "_attributes.scalar_list"),
    Kind.INT_ARRAY: ("Iterable[SupportsIndex]", "_attributes.int_array"),
    Kind.FLOAT_ARRAY: ("Iterable[SupportsFloat]", "_attributes.float_array"),
    Kind.BOOL_ARRAY: ("Iterable[object]", "_attributes.bool_array"),
    Kind.STRING: ("str", "_attributes.string"),
}
#: The same for what is passed by value.
_BY_TYPE = {
    "aclDataType": ("object", "_attributes.data_type"),
    "bool": ("bool", "_attributes.boolean"),
    "float": ("SupportsFloat", "_attributes.float32"),
    "double": ("SupportsFloat", "_attributes.float64"),
    **{f"int{bits}_t": ("SupportsIndex", f"_attributes.int{bits}") for bits in (8, 32, 64)},
}


def _c_type(c_type: Type) -> str:
    match c_type:
        case Array(of, length):
            return f"{_c_type(of)}[{length}]"
        case Named(name):
            return name
        case Pointer(Named(name), const=True):
            return f"const {name}*"
        case Pointer(to, const):
            return _c_type(to) + (" const*" if const else "*")


def _field(field: Field) -> str:
    element, bracket, length = _c_type(field.type).partition("[")
    return f"    {element} {field.name}{bracket}{length};"


def _prototype(function: Function) -> list[str]:
    # No-break spaces keep each type on the line of its name.
    parameters = ", ".join(
        f"{_c_type(parameter.type)} {parameter.name}".replace(" ", "\xa0")
        for parameter in function.parameters
    )
    prototype = f"{_c_type(function.result)} {function.name}({parameters or 'void'});"
    lines = ["", *wrap(function.brief, "// "), *wrap(prototype, "", "    ")]
    return [line.replace("\xa0", " ") for line in lines]


def _phases(functions: list[Function]) -> list[str]:
    """Declares each signature once, since cffi parses every prototype at every import."""
    alike = grouped(functions, lambda f: ", ".join(_c_type(p.type) for p in f.parameters))
    lines = []
    for parameters, members in alike.items():
        if len(members) == 1:
            lines += _prototype(members[0])
            continue
        alias = f"like_{members[0].name}"
        typedef = f"typedef {_c_type(members[0].result)} {alias}({parameters});"
        names = ", ".join(member.name for member in members)
        lines += ["", *wrap(typedef, "", "    "), *wrap(f"{alias} {names};", "", "    ")]
    return lines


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
    for struct in api.structs:
        fields = (_field(field) for field in struct.fields)
        lines += ["typedef struct {", *fields, f"}} {struct.name};"]
    phases = [phase for operator in api.operators for phase in (operator.plan, operator.launch)]
    lines += [line for each in api.functions if each not in phases for line in _prototype(each)]
    return [*lines, *_phases(phases), '"""']


def _name(c_name: str) -> str:
    name = snake_case(c_name)
    return f"{name}_" if keyword.iskeyword(name) or name in {"lib", "run", "stream"} else name


def _passing(argument: Argument) -> tuple[str, list[str]]:
    """The annotation of an argument, and the lines that hand it to `run`."""
    name = _name(argument.name)
    annotation, prepare = _BY_KIND.get(argument.kind) or _BY_TYPE[_c_type(argument.type)]
    written = "" if argument.direction is Direction.IN else ", written=True"
    prepared = f'{prepare}("{argument.name}", {name}{written}),'
    if not argument.optional:
        return annotation, [_ITEM + prepared]
    # Laid out as ruff would.
    clauses = ["_attributes.ABSENT", f"if {name} is None", f"else {prepared}"]
    line = _ITEM + " ".join(clauses)
    lines = [line] if len(line) <= WIDTH else [_ITEM + clause for clause in clauses]
    return annotation if annotation == "object" else f"{annotation} | None", lines


def _docstring(operator: Operator) -> list[str]:
    call = as_checked(operator, "None")
    lines = wrap(call.brief, '    """', "    ")
    for paragraph in call.details:
        lines += ["", *wrap(paragraph, "    ")]
    sections = {
        "Args": [f"{_name(argument.name)}: {argument.doc}" for argument in call.parameters],
        "Raises": [f"AclError: `{outcome.status}`. {outcome.doc}" for outcome in call.outcomes],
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
        *(line for _, lines in passing.values() for line in lines),
        "        ],",
        "        stream,",
        "    )",
    ]


def _checked_layer(api: Api) -> list[str]:
    wrappers = [line for operator in api.operators for line in ("", "", *_wrapper(operator))]
    protocols = [p for p in ("SupportsFloat", "SupportsIndex") if any(p in w for w in wrappers)]
    return [
        '"""Each operator as one call that runs both phases, and raises where either fails."""',
        "",
        "from collections.abc import Iterable",
        f"from typing import {', '.join(protocols)}",
        "",
        "from . import _attributes, _operand",
        "from ._launch import run",
        "from ._library import lib",
        "from ._stream import Stream",
        "",
        "__all__ = [  # noqa: RUF022 (in the order of the spec)",
        *(f'    "{_name(operator.name)}",' for operator in api.operators),
        "]",
        *wrappers,
    ]


def emit(api: Api) -> dict[str, str]:
    modules = {"_abi.py": _raw_layer(api), "_checked.py": _checked_layer(api)}
    return {
        f"{_PACKAGE}/{name}": "\n".join([f"# {NOTICE}", *lines, ""])
        for name, lines in modules.items()
    }

"""The modules `Raw` and `Checked` of the Julia package."""

import re
from collections.abc import Sequence

from ..model import (
    Api,
    Argument,
    Array,
    Constant,
    Direction,
    Function,
    Kind,
    Named,
    Operator,
    Pointer,
    Type,
    snake_case,
)
from ..text import NOTICE, WIDTH, wrap
from .markdown import function_doc, operator_doc

_PRIMITIVES = {
    "void": "Cvoid",
    "bool": "Bool",
    "char": "Cchar",
    "int": "Cint",
    "float": "Cfloat",
    "double": "Cdouble",
    "size_t": "Csize_t",
    **{f"int{bits}_t": f"Int{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}_t": f"UInt{bits}" for bits in (8, 16, 32, 64)},
}
# All that C allows as names.
_KEYWORDS = {
    *("baremodule", "begin", "catch", "elseif", "end", "export", "finally", "function", "global"),
    *("import", "let", "local", "macro", "module", "quote", "try", "using"),
}
# What a wrapper uses, and so no parameter of it may hide.
_TAKEN = {"attribute", "attributes", "input", "inputs", "output", "outputs", "stream"}

#: The function of attributes.jl that converts each kind of argument, and the type that it makes.
_CONVERSIONS = {
    Kind.SCALAR: ("attribute", "Scalar"),
    Kind.SCALAR_LIST: ("attributes", "Scalar"),
    Kind.INT_ARRAY: ("attributes", "Int64"),
    Kind.FLOAT_ARRAY: ("attributes", "Cfloat"),
    Kind.BOOL_ARRAY: ("attributes", "Bool"),
    Kind.STRING: ("attribute", "String"),
}

_RAW_HEAD = '''\
"""
The C ABI, unchecked. Enums are plain integers.
"""
module Raw

using ..Library: @native'''

_CHECKED_HEAD = '''\
"""
Every operator of the C headers, with both phases run and their statuses checked.

An array reaches the library with its axes reversed, so that Julia's column-major order is the
row-major order of these texts. Numbers pass unchanged: axes and positions count from 0.
"""
module Checked

using ..OpenACLNN: ElementType, Raw, Scalar, Stream
using ..OpenACLNN: attribute, attributes, input, inputs, output, outputs, run_operator'''


def _name(name: str) -> str:
    return f"{name}_" if name in _KEYWORDS else name


def _type(c_type: Type) -> str:
    match c_type:
        case Array(of, length):
            return f"NTuple{{{length},{_type(of)}}}"
        case Named(name):
            return _PRIMITIVES.get(name, name)
        case Pointer(Named("char"), const=True):
            return "Cstring"
        case Pointer(to):
            return f"Ptr{{{_type(to)}}}"


def _parenthesised(head: str, items: Sequence[str], tail: str = "") -> list[str]:
    """On one line if that fits, and otherwise with a line for each item."""
    # Keyword arguments come as an item that starts with a semicolon.
    line = f"{head}({', '.join(items)}){tail}".replace(", ; ", "; ")
    if len(line) <= WIDTH:
        return [line]
    indent = head[: -len(head.lstrip())]
    block = "".join(f"{indent}    {item},\n" for item in items)
    block = block.replace(f",\n{indent}    ; ", f";\n{indent}    ")
    return [f"{head}(", *block.splitlines(), f"{indent}){tail}"]


def _documented(doc: Sequence[str], *code: str) -> list[str]:
    escaped = (re.sub(r'[\\$]|"(?="")', r"\\\g<0>", line) for line in doc)
    return ["", '"""', *escaped, '"""', *code]


def _constant(constant: Constant, julia_type: str) -> list[str]:
    return _documented(
        wrap(constant.doc), f"const {constant.name} = {julia_type}({constant.value})"
    )


def _declaration(function: Function) -> list[str]:
    parameters = [f"{_name(p.name)}::{_type(p.type)}" for p in function.parameters]
    signature = _parenthesised(
        f"@native {function.name}", parameters, f"::{_type(function.result)}"
    )
    return _documented(function_doc(function), *signature)


def _raw_layer(api: Api) -> list[str]:
    lines = [_RAW_HEAD]
    for constant in api.constants:
        lines += _constant(constant, "UInt32" if constant.unsigned else "Int32")
    for alias in api.aliases:
        lines += _documented(wrap(alias.doc), f"const {alias.name} = {_type(alias.type)}")
    for opaque in api.opaques:
        lines += _documented(wrap(opaque.doc), f"abstract type {opaque.name} end")
    for enum in api.enums:
        lines += _documented(wrap(enum.doc), f"const {enum.name} = Int32")
        lines += [line for member in enum.members for line in _constant(member, enum.name)]
    for struct in api.structs:
        fields = (f"    {_name(field.name)}::{_type(field.type)}" for field in struct.fields)
        lines += _documented(wrap(struct.doc), f"struct {struct.name}", *fields, "end")
    return lines + [line for function in api.functions for line in _declaration(function)]


def _converted(argument: Argument, name: str) -> str:
    if argument.kind.holds_tensors:
        role = "input" if argument.direction is Direction.IN else "output"
        call = f"{role}{'s' * (argument.kind is Kind.TENSOR_LIST)}({name})"
    else:
        by_value = "ElementType" if argument.type == Named("aclDataType") else _type(argument.type)
        convert, julia_type = _CONVERSIONS.get(argument.kind, ("attribute", by_value))
        call = f'{convert}({julia_type}, "{snake_case(argument.name)}", {name})'
    return f"{name} === nothing ? C_NULL : {call}" if argument.optional else call


def _wrapper(operator: Operator) -> list[str]:
    name = f"{snake_case(operator.name)}!"
    arguments = {
        _name(snake_case(a.name)) + "_" * (a.name in _TAKEN): a for a in operator.arguments
    }
    usage = f"    {name}({', '.join(arguments)}; stream=nothing)"
    keyword = "; stream::Union{Stream,Nothing}=nothing"
    phases = [f"Raw.{operator.plan.name}", f"Raw.{operator.launch.name}"]
    converted = [_converted(argument, local) for local, argument in arguments.items()]
    return _documented(
        [usage, "", *operator_doc(operator, "nothing")],
        *_parenthesised(f"function {name}", [*arguments, keyword]),
        *_parenthesised("    return run_operator", [*phases, "stream", *converted]),
        "end",
    )


def emit(api: Api) -> dict[str, str]:
    wrappers = [line for operator in api.operators for line in _wrapper(operator)]
    modules = {"Raw": _raw_layer(api), "Checked": [_CHECKED_HEAD, *wrappers]}
    return {
        f"bindings/julia/src/{name}.jl": "\n".join([f"# {NOTICE}", "", *lines, "", "end", ""])
        for name, lines in modules.items()
    }

"""The modules `Raw`, `Checked` and `Ops` of the Julia package."""

from ..model import Api, Array, Constant, Function, Named, Operator, Pointer, Type, snake_case
from ..text import NOTICE, wrap
from . import julia_forms, julia_ops
from .julia_syntax import documented, identifier, parenthesised, passed, plain_reader, running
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

_RAW_HEAD = '''\
"""
The C ABI, unchecked. Enums are plain integers. `Checked` has the texts of the operators.
"""
module Raw

using ..Library: @native'''

_CHECKED_HEAD = '''\
"""
Every operator of the C headers, with its arguments in their order. Each returns its outputs.

An array reaches the library with its axes reversed, so that Julia's column-major order is the
row-major order of these texts. Numbers pass unchanged: axes and positions count from 0.
"""
module Checked

using ..OpenACLNN: Pass, run_operator, run_packing_operator'''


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


def _constant(constant: Constant, julia_type: str) -> list[str]:
    return documented(wrap(constant.doc), f"const {constant.name} = {julia_type}({constant.value})")


def _declaration(function: Function) -> list[str]:
    parameters = [f"{identifier(p.name)}::{_type(p.type)}" for p in function.parameters]
    return parenthesised(f"@native {function.name}", parameters, f"::{_type(function.result)}")


def _raw_layer(api: Api) -> list[str]:
    lines = [_RAW_HEAD]
    for constant in api.constants:
        lines += _constant(constant, "UInt32" if constant.unsigned else "Int32")
    for alias in api.aliases:
        lines += documented(wrap(alias.doc), f"const {alias.name} = {_type(alias.type)}")
    for opaque in api.opaques:
        lines += documented(wrap(opaque.doc), f"abstract type {opaque.name} end")
    for enum in api.enums:
        lines += documented(wrap(enum.doc), f"const {enum.name} = Int32")
        lines += [line for member in enum.members for line in _constant(member, enum.name)]
    for struct in api.structs:
        fields = (f"    {identifier(field.name)}::{_type(field.type)}" for field in struct.fields)
        lines += documented(wrap(struct.doc), f"struct {struct.name}", *fields, "end")
    phases = {phase.name for each in api.operators for phase in (each.plan, each.launch)}
    for function in api.functions:
        if function.name in phases:
            lines += ["", *_declaration(function)]
        else:
            lines += documented(function_doc(function), *_declaration(function))
    return lines


def _wrapper(operator: Operator, form: julia_forms.Form) -> list[str]:
    name = f"{snake_case(operator.name)}!"
    arguments = {
        identifier(snake_case(a.name)) + "_" * (a.name == "stream"): a for a in operator.arguments
    }
    doc = [f"    {name}({', '.join(arguments)}; stream=nothing)", ""]
    if form.checked_only:
        doc += [*wrap(f"It is not in `Ops`. {form.checked_only}"), ""]
    values = [
        passed(argument, plain_reader(argument, operator), snake_case(argument.name), local)
        for local, argument in arguments.items()
    ]
    return documented(
        [*doc, *operator_doc(operator, "nothing")],
        *parenthesised(f"function {name}", [*arguments, "; stream=nothing"]),
        *running(operator, values),
    )


def emit(api: Api) -> dict[str, str]:
    forms = list(julia_forms.read(api.operators))
    wrappers = [line for operator, form in forms for line in _wrapper(operator, form)]
    modules = {
        "Raw": _raw_layer(api),
        "Checked": [_CHECKED_HEAD, *wrappers],
        "Ops": julia_ops.module(forms),
    }
    return {
        f"bindings/julia/src/{name}.jl": "\n".join([f"# {NOTICE}", "", *lines, "", "end", ""])
        for name, lines in modules.items()
    }

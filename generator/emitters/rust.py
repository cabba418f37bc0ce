"""The raw layer of the crate `openaclnn-sys`, and the checked layer of the crate `openaclnn`.

Both modules are declared `#[rustfmt::skip]`, so the output does not depend on a version of rustfmt.
"""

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
    "void": "c_void",
    "bool": "bool",
    "char": "c_char",
    "int": "c_int",
    "float": "f32",
    "double": "f64",
    "size_t": "usize",
    **{f"int{bits}_t": f"i{bits}" for bits in (8, 16, 32, 64)},
    **{f"uint{bits}_t": f"u{bits}" for bits in (8, 16, 32, 64)},
}
# All that C allows as names.
_KEYWORDS = {
    *("abstract", "as", "async", "await", "become", "box", "crate", "dyn", "final", "fn", "gen"),
    *("impl", "in", "let", "loop", "macro", "match", "mod", "move", "mut", "override", "priv"),
    *("pub", "ref", "self", "super", "trait", "try", "type", "unsafe", "unsized", "use"),
    *("virtual", "where", "yield"),
}
# What a wrapper has names of its own for.
_LOCALS = {"call", "plan", "stream"}

#: The type of each kind of argument, and the method of `Call` that describes it.
_READ = {
    Kind.TENSOR: ("&View<'_, Erased>", "input"),
    Kind.TENSOR_LIST: ("&[View<'_, Erased>]", "inputs"),
    Kind.SCALAR: ("impl Element", "attributes.scalar"),
    Kind.SCALAR_LIST: ("&[impl Element]", "attributes.scalars"),
    Kind.INT_ARRAY: ("&[i64]", "attributes.ints"),
    Kind.FLOAT_ARRAY: ("&[f32]", "attributes.floats"),
    Kind.BOOL_ARRAY: ("&[bool]", "attributes.bools"),
    Kind.STRING: ("&str", "attributes.string"),
}
_WRITTEN = {
    Kind.TENSOR: ("&mut ViewMut<'_, Erased>", "output"),
    Kind.TENSOR_LIST: ("&mut [ViewMut<'_, Erased>]", "outputs"),
}

_CHECKED_HEAD = """\
//! Every operator of the spec. The public form of this module is `checked`.

use openaclnn_sys as sys;

use crate::call::Call;
use crate::element::DataType;
use crate::{Element, Erased, Result, Stream, View, ViewMut};"""


def _name(name: str) -> str:
    return f"{name}_" if name in _KEYWORDS else name


def _type(c_type: Type) -> str:
    match c_type:
        case Array(of, length):
            return f"[{_type(of)}; {length}]"
        case Named(name):
            return _PRIMITIVES.get(name, name)
        case Pointer(to, const):
            return f"*{'const' if const else 'mut'} {_type(to)}"


def _parenthesised(head: str, items: Sequence[str], tail: str) -> list[str]:
    """On one line if that fits, and otherwise with a line for each item."""
    line = f"{head}({', '.join(items)}){tail}"
    if len(line) <= WIDTH:
        return [line]
    indent = head[: -len(head.lstrip())]
    return [f"{head}(", *(f"{indent}    {item}," for item in items), f"{indent}){tail}"]


def _without_links(doc: Sequence[str]) -> list[str]:
    """Outside a code span, rustdoc takes a shape such as [K] for a link."""
    pieces = re.split(r"(`[^`]*`)", "\n".join(doc))
    pieces[::2] = (prose.replace("[", r"\[") for prose in pieces[::2])
    return "".join(pieces).splitlines()


def _item(doc: str, *code: str) -> list[str]:
    return ["", *_without_links(wrap(doc, "/// ")), *code]


def _constant(constant: Constant, rust_type: str) -> list[str]:
    return _item(constant.doc, f"pub const {constant.name}: {rust_type} = {constant.value};")


def _declaration(function: Function) -> list[str]:
    parameters = [f"{_name(p.name)}: {_type(p.type)}" for p in function.parameters]
    result = "" if function.result == Named("void") else f" -> {_type(function.result)}"
    signature = _parenthesised(f"    pub fn {function.name}", parameters, f"{result};")
    return ["", *_without_links(function_doc(function, "    /// ")), *signature]


def _raw_layer(api: Api) -> list[str]:
    lines = ["use core::ffi::{c_char, c_int, c_void};"]
    lines += ["use core::marker::{PhantomData, PhantomPinned};"]
    for constant in api.constants:
        lines += _constant(constant, "u32" if constant.unsigned else "i32")
    for alias in api.aliases:
        lines += _item(alias.doc, f"pub type {alias.name} = {_type(alias.type)};")
    for opaque in api.opaques:
        struct = f"pub struct {opaque.name}([u8; 0], PhantomData<(*mut u8, PhantomPinned)>);"
        lines += _item(opaque.doc, "#[derive(Debug)]", "#[repr(C)]", struct)
    for enum in api.enums:
        lines += _item(enum.doc, f"pub type {enum.name} = i32;")
        lines += [line for member in enum.members for line in _constant(member, enum.name)]
    for record in api.structs:
        head = ("#[derive(Clone, Copy, Debug)]", "#[repr(C)]", f"pub struct {record.name} {{")
        lines += _item(record.doc, *head)
        for field in record.fields:
            lines += wrap(field.doc, "    /// ")
            lines += [f"    pub {_name(field.name)}: {_type(field.type)},"]
        lines += ["}"]
    declarations = [line for function in api.functions for line in _declaration(function)]
    return [*lines, "", 'unsafe extern "C" {', *declarations[1:], "}"]


def _passing(argument: Argument, name: str) -> tuple[str, str | None]:
    """The type of an argument, and the expression that makes it what C takes, unless it is."""
    if argument.type == Named("aclDataType"):
        return "DataType", f"{name}.0"
    if argument.kind in {Kind.INTEGER, Kind.REAL}:
        return _type(argument.type), None
    rust_type, method = (_READ if argument.direction is Direction.IN else _WRITTEN)[argument.kind]
    if not argument.optional:
        return rust_type, f"call.{method}({name})?"
    described = f"{name}.map_or(Ok(std::ptr::null_mut()), |given| call.{method}(given))?"
    return f"Option<{rust_type}>", described


def _wrapper(operator: Operator) -> list[str]:
    names, parameters, descriptors = [], ["stream: Option<&Stream>"], []
    for argument in operator.arguments:
        name = _name(snake_case(argument.name)) + "_" * (argument.name in _LOCALS)
        rust_type, described = _passing(argument, name)
        names.append(name)
        parameters.append(f"{name}: {rust_type}")
        if described:
            descriptors.append(f"    let {name} = {described};")
    plan = f"        sys::{operator.plan.name}"
    return [
        "",
        *_without_links(operator_doc(operator, "None", "/// ")),
        *_parenthesised(
            f"pub fn {_name(snake_case(operator.name))}", parameters, " -> Result<()> {"
        ),
        "    let mut call = Call::new(stream)?;",
        *descriptors,
        "    // SAFETY: the descriptors are live, and `run` supplies the last two arguments.",
        "    let plan = |workspace_size, executor| unsafe {",
        *_parenthesised(plan, [*names, "workspace_size", "executor"], ""),
        "    };",
        "    // SAFETY: these are the phases of one operator, whose header names its outputs.",
        f"    unsafe {{ call.run(plan, sys::{operator.launch.name}) }}",
        "}",
    ]


def emit(api: Api) -> dict[str, str]:
    wrappers = [line for operator in api.operators for line in _wrapper(operator)]
    modules = {
        "openaclnn-sys/src/abi.rs": _raw_layer(api),
        "openaclnn/src/checked.rs": [_CHECKED_HEAD, *wrappers],
    }
    return {
        f"bindings/rust/{name}": "\n".join([f"// {NOTICE}", "", *lines, ""])
        for name, lines in modules.items()
    }

"""The raw layer of the crate `openaclnn-sys`, and the checked layer of the crate `openaclnn`.

Both modules are declared `#[rustfmt::skip]`, so the output does not depend on a version of rustfmt.
"""

from collections.abc import Sequence

from ..model import (
    Api,
    Argument,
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

FIVE = {"ForeachCopy", "ForeachSubScalar", "InplacePut", "Stack", "InplaceZero"}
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
# Those that C allows as names, and that a parameter might have.
_KEYWORDS = {"as", "box", "fn", "gen", "in", "loop", "match", "mod", "move", "ref", "self", "type"}

_CHECKED_HEAD = """\
//! Every operator of the C headers, with element types checked at run time.
//!
//! These are as safe as the functions of the crate's root, which call them. Use them for what the
//! types cannot state, such as a stack of inputs of several types. With a stream they behave as its
//! methods do; with `None` they return when the work is done.

use openaclnn_sys as sys;

use crate::call::Call;
use crate::{Erased, Result, Stream, View, ViewMut};"""


def _name(name: str) -> str:
    return f"{name}_" if name in _KEYWORDS else name


def _type(c_type: Type) -> str:
    match c_type:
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


def _item(doc: str, *code: str) -> list[str]:
    return ["", *wrap(doc, "/// "), *code]


def _constant(constant: Constant, rust_type: str) -> list[str]:
    return _item(constant.doc, f"pub const {constant.name}: {rust_type} = {constant.value};")


def _declaration(function: Function) -> list[str]:
    parameters = [f"{_name(p.name)}: {_type(p.type)}" for p in function.parameters]
    result = "" if function.result == Named("void") else f" -> {_type(function.result)}"
    signature = _parenthesised(f"    pub fn {function.name}", parameters, f"{result};")
    return ["", *function_doc(function, "    /// "), *signature]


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
    declarations = [line for function in api.functions for line in _declaration(function)]
    return [*lines, "", 'unsafe extern "C" {', *declarations[1:], "}"]


def _passing(argument: Argument) -> tuple[str, str | None]:
    """The type of an argument, and the method of `Call` that describes it."""
    reads = argument.direction is Direction.IN
    borrow, view = ("&", "View<'_, Erased>") if reads else ("&mut ", "ViewMut<'_, Erased>")
    method = "input" if reads else "output"
    match argument.kind:
        case Kind.TENSOR:
            return f"{borrow}{view}", method
        case Kind.TENSOR_LIST:
            return f"{borrow}[{view}]", f"{method}s"
        case _:
            return _type(argument.type), None


def _wrapper(operator: Operator) -> list[str]:
    names, parameters, descriptors = [], ["stream: Option<&Stream>"], []
    for argument in operator.arguments:
        name, (rust_type, method) = _name(snake_case(argument.name)), _passing(argument)
        names.append(name)
        parameters.append(f"{name}: {rust_type}")
        if method:
            descriptors.append(f"    let {name} = call.{method}({name})?;")
    plan = f"        sys::{operator.plan.name}"
    return [
        "",
        *operator_doc(operator, "/// "),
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
    wrappers = [
        line for operator in api.operators if operator.name in FIVE for line in _wrapper(operator)
    ]
    modules = {
        "openaclnn-sys/src/abi.rs": _raw_layer(api),
        "openaclnn/src/checked.rs": [_CHECKED_HEAD, *wrappers],
    }
    return {
        f"bindings/rust/{name}": "\n".join([f"// {NOTICE}", "", *lines, ""])
        for name, lines in modules.items()
    }

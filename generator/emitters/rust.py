"""The crate `openaclnn-sys`, and the generated modules of the crate `openaclnn`.

All are declared `#[rustfmt::skip]`, so the output does not depend on a version of rustfmt.
"""

from ..model import Api, Constant, Function, Named
from ..text import NOTICE, wrap
from . import rust_foreach, rust_operators
from .markdown import function_doc
from .rust_syntax import identifier, parenthesised, type_name, without_links


def _item(doc: str, *code: str) -> list[str]:
    return ["", *without_links(wrap(doc, "/// ")), *code]


def _constant(constant: Constant, rust_type: str) -> list[str]:
    return _item(constant.doc, f"pub const {constant.name}: {rust_type} = {constant.value};")


def _declaration(function: Function) -> list[str]:
    parameters = [f"{identifier(p.name)}: {type_name(p.type)}" for p in function.parameters]
    result = "" if function.result == Named("void") else f" -> {type_name(function.result)}"
    signature = parenthesised(f"    pub fn {function.name}", parameters, f"{result};")
    return ["", *without_links(function_doc(function, "    /// ")), *signature]


def _raw_layer(api: Api) -> list[str]:
    lines = ["use core::ffi::{c_char, c_int, c_void};"]
    lines += ["use core::marker::{PhantomData, PhantomPinned};"]
    for constant in api.constants:
        lines += _constant(constant, "u32" if constant.unsigned else "i32")
    for alias in api.aliases:
        lines += _item(alias.doc, f"pub type {alias.name} = {type_name(alias.type)};")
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
            lines += [f"    pub {identifier(field.name)}: {type_name(field.type)},"]
        lines += ["}"]
    declarations = [line for function in api.functions for line in _declaration(function)]
    return [*lines, "", 'unsafe extern "C" {', *declarations[1:], "}"]


def emit(api: Api) -> dict[str, str]:
    modules = {
        "openaclnn-sys/src/abi.rs": _raw_layer(api),
        "openaclnn/src/generated/ops.rs": rust_operators.functions(api.operators),
        "openaclnn/src/generated/queued.rs": rust_operators.methods(api.operators),
        "openaclnn/src/generated/infer.rs": rust_operators.inference(api.operators),
        "openaclnn/src/generated/foreach.rs": rust_foreach.module(api.operators),
    }
    return {
        f"bindings/rust/{name}": "\n".join([f"// {NOTICE}", "", *lines, ""])
        for name, lines in modules.items()
    }

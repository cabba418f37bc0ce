"""The Python package's raw layer."""

from ..model import Api, Function, Named, Pointer, Type
from ..text import NOTICE, wrap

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


def emit(api: Api) -> dict[str, str]:
    modules = {"_abi.py": _raw_layer(api)}
    return {
        f"{_PACKAGE}/{name}": "\n".join([f"# {NOTICE}", *lines, ""])
        for name, lines in modules.items()
    }

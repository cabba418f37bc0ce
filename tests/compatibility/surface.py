"""Prints all that a program can depend on, one fact to a line. Usage: surface.py INCLUDE LIBRARY

A text baseline was chosen over libabigail's: that one misses macros, needs debug information, and
differs between architectures.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from generator.headers import parse
from generator.model import Array, Named, Type


def spell(c_type: Type) -> str:
    if isinstance(c_type, Named):
        return c_type.name
    if isinstance(c_type, Array):
        return f"{spell(c_type.of)}[{c_type.length}]"
    pointee = spell(c_type.to)
    if not c_type.const:
        return f"{pointee}*"
    return f"const {pointee}*" if isinstance(c_type.to, Named) else f"{pointee} const*"


def declared(include: Path) -> Iterator[str]:
    api = parse(include)
    for header in include.rglob("*.h"):
        yield f"header {header.relative_to(include)}"
    for macro in api.constants:
        if macro.name.startswith("OPENACLNN_VERSION_"):
            yield f"macro {macro.name}"
        else:
            yield f"macro {macro.name} = {macro.value}{'U' * macro.unsigned}"
    for alias in api.aliases:
        yield f"typedef {alias.name} = {spell(alias.type)}"
    for opaque in api.opaques:
        yield f"struct {opaque.name}"
    for struct in api.structs:
        fields = ", ".join(f"{spell(field.type)} {field.name}" for field in struct.fields)
        yield f"struct {struct.name} = {fields}"
    for enum in api.enums:
        for member in enum.members:
            yield f"enum {enum.name} {member.name} = {member.value}"
    for function in api.functions:
        parameters = ", ".join(spell(parameter.type) for parameter in function.parameters)
        yield f"function {function.name}({parameters}) -> {spell(function.result)}"


def exported(library: str) -> Iterator[str]:
    def table(*command: str) -> list[list[str]]:
        output = subprocess.check_output([*command, library], text=True)
        return [line.split() for line in output.splitlines()]

    for *_, name in table("nm", "--dynamic", "--defined-only"):
        yield f"symbol {name}"
    for row in table("objdump", "--private-headers"):
        if row[:1] == ["SONAME"]:
            yield f"soname {row[1]}"


if __name__ == "__main__":
    print(*sorted([*declared(Path(sys.argv[1])), *exported(sys.argv[2])]), sep="\n")

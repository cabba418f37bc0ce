"""Reads the public headers with libclang."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from clang import cindex
from clang.cindex import Cursor, CursorKind, TokenKind, TranslationUnit, TypeKind

from . import doxygen, operators, spec
from .model import (
    PRIMITIVES,
    Alias,
    Api,
    Array,
    Constant,
    Enum,
    Field,
    Function,
    HeaderError,
    Named,
    Opaque,
    Parameter,
    Pointer,
    Struct,
    Type,
)
from .text import is_generated

# libclang's wheel has no standard headers. These keep the output the same on every machine.
_STANDARD_HEADERS = {
    "/standard/stdbool.h": "#define bool _Bool\n",
    "/standard/stddef.h": "typedef __SIZE_TYPE__ size_t;\n",
    "/standard/stdint.h": "".join(
        f"typedef __{sign.upper()}INT{bits}_TYPE__ {sign}int{bits}_t;\n"
        for sign in ("", "u")
        for bits in (8, 16, 32, 64)
    ),
}
_EXPORT_MACROS = {"ACL_FUNC_VISIBILITY", "ACLNN_API"}
_INT32_LIMITS = (-(2**31), 2**31 - 1)
_INTEGER = re.compile(r"(0x[0-9a-fA-F]+|0|[1-9][0-9]*)(U?)")


def _type(c_type: cindex.Type) -> Type:
    match c_type.kind:
        case TypeKind.POINTER:
            pointee = c_type.get_pointee()
            return Pointer(_type(pointee), pointee.is_const_qualified())
        case TypeKind.CONSTANTARRAY:
            return Array(_type(c_type.get_array_element_type()), c_type.get_array_size())
        case TypeKind.ELABORATED | TypeKind.TYPEDEF:
            declaration = c_type.get_declaration()
            if declaration.kind == CursorKind.TYPEDEF_DECL:
                return Named(declaration.spelling)
        case TypeKind.BOOL:
            return Named("bool")
        case _ if (name := c_type.spelling.removeprefix("const ")) in PRIMITIVES:
            return Named(name)
    raise HeaderError(f"the type `{c_type.spelling}` is not understood")


def _macro_comments(unit: TranslationUnit, header: Path) -> Iterator[tuple[str, str]]:
    """Pairs macros with their comments, which libclang does not do.

    As in Doxygen, a macro of a `@{ ... @}` group shares the comment before it.
    """
    extent = unit.get_extent(str(header), (0, header.stat().st_size))
    tokens = list(unit.get_tokens(extent=extent))
    comment, grouped = "", False
    for position, token in enumerate(tokens):
        if token.kind == TokenKind.COMMENT:
            comment = token.spelling
            if "@{" in comment or "@}" in comment:
                comment, grouped = "", "@{" in comment
        elif token.spelling == "define" and tokens[position - 1].spelling == "#":
            yield tokens[position + 1].spelling, comment
            if not grouped:
                comment = ""
        elif token.spelling in {";", "ifndef"}:
            comment = ""


@dataclass
class _Reader:
    macro_comments: dict[str, str]
    constants: list[Constant] = field(default_factory=list)
    aliases: list[Alias] = field(default_factory=list)
    opaques: list[Opaque] = field(default_factory=list)
    enums: list[Enum] = field(default_factory=list)
    structs: list[Struct] = field(default_factory=list)
    functions: dict[str, Function] = field(default_factory=dict)

    def read(self, cursor: Cursor) -> None:
        match cursor.kind:
            case CursorKind.MACRO_DEFINITION:
                self._macro(cursor)
            case CursorKind.TYPEDEF_DECL:
                self._typedef(cursor)
            case CursorKind.FUNCTION_DECL:
                self.functions[cursor.spelling] = self._function(cursor)
            case CursorKind.ENUM_DECL:
                self._enum(cursor)
            case CursorKind.STRUCT_DECL if not cursor.is_definition():
                pass  # its typedef follows
            case CursorKind.STRUCT_DECL:
                self._struct(cursor)
            case CursorKind.INCLUSION_DIRECTIVE | CursorKind.MACRO_INSTANTIATION:
                pass
            case _:
                raise HeaderError(f"a {cursor.kind.name} is not understood")

    def _macro(self, cursor: Cursor) -> None:
        name, *body = (token.spelling for token in cursor.get_tokens())
        if not body or name in _EXPORT_MACROS:
            return
        literal = _INTEGER.fullmatch("".join(body))
        if not literal:
            raise HeaderError("a macro must be a plain integer")
        doc = doxygen.parse(self.macro_comments[name]).text
        self.constants.append(Constant(name, int(literal[1], 0), doc, bool(literal[2])))

    def _enum(self, cursor: Cursor) -> None:
        *members, last = cursor.get_children()
        if not last.spelling.endswith("_FORCE_INT32") or last.enum_value not in _INT32_LIMITS:
            raise HeaderError("an enum must end in a `_FORCE_INT32` member at a limit of int32")
        constants = tuple(
            Constant(member.spelling, member.enum_value, doxygen.parse(member.raw_comment).text)
            for member in members
        )
        self.enums.append(Enum(cursor.spelling, constants, doxygen.parse(cursor.raw_comment).text))

    def _struct(self, cursor: Cursor) -> None:
        members = list(cursor.get_children())
        if any(m.kind != CursorKind.FIELD_DECL or m.is_bitfield() for m in members):
            raise HeaderError("a struct may hold only plain fields")
        fields = tuple(
            Field(m.spelling, _type(m.type), doxygen.parse(m.raw_comment).text) for m in members
        )
        self.structs.append(Struct(cursor.spelling, fields, doxygen.parse(cursor.raw_comment).text))

    def _typedef(self, cursor: Cursor) -> None:
        doc = doxygen.parse(cursor.raw_comment).text
        target = cursor.underlying_typedef_type
        declaration = target.get_declaration()
        if declaration.spelling != cursor.spelling:
            self.aliases.append(Alias(cursor.spelling, _type(target), doc))
        elif declaration.kind == CursorKind.STRUCT_DECL and not declaration.is_definition():
            self.opaques.append(Opaque(cursor.spelling, doc))

    def _function(self, cursor: Cursor) -> Function:
        if cursor.type.kind != TypeKind.FUNCTIONPROTO or cursor.type.is_function_variadic():
            raise HeaderError("a function needs a fixed list of parameters")
        if not any(child.kind == CursorKind.VISIBILITY_ATTR for child in cursor.get_children()):
            raise HeaderError("it is not exported")
        comment = doxygen.parse(cursor.raw_comment)
        declared = {argument.spelling: _type(argument.type) for argument in cursor.get_arguments()}
        if any(isinstance(each, Array) for each in declared.values()):
            raise HeaderError("an array as a parameter is not understood")
        result = _type(cursor.result_type)
        if comment.copy_of:
            original = self.functions.get(comment.copy_of)
            if not original or (original.result, declared) != (
                result,
                {parameter.name: parameter.type for parameter in original.parameters},
            ):
                raise HeaderError("@copydoc must name an earlier function of the same signature")
            return replace(original, name=cursor.spelling)
        if not comment.paragraphs:
            raise HeaderError("it has no @brief")
        if list(comment.parameters) != list(declared):
            raise HeaderError(f"it needs a @param for each of {list(declared)}, in that order")
        parameters = (
            Parameter(name, declared[name], *comment.parameters[name]) for name in declared
        )
        brief, *details = comment.paragraphs
        return Function(
            cursor.spelling,
            result,
            tuple(parameters),
            brief,
            tuple(details),
            comment.returns,
            tuple(comment.outcomes),
        )


def parse(
    include: Path, entries: Iterable[spec.Operator] = (), planned: Mapping[Path, str] | None = None
) -> Api:
    """Reads every header under `include` as C11, or raises HeaderError.

    `planned` replaces the generated ones. With it, `entries` must have every operator.
    """
    include = include.resolve()
    headers = [h for h in sorted(include.rglob("*.h")) if planned is None or not is_generated(h)]
    unsaved = {str(path): text for path, text in sorted((planned or {}).items())}
    source = "".join(f'#include "{header}"\n' for header in (*headers, *unsaved))
    unit = TranslationUnit.from_source(
        "all.c",
        ["-std=c11", "-nostdinc", "-isystem", "/standard", f"-I{include}"],
        [("all.c", source), *_STANDARD_HEADERS.items(), *unsaved.items()],
        TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD,
    )
    if unit.diagnostics:
        raise HeaderError("\n".join(str(diagnostic) for diagnostic in unit.diagnostics))

    reader = _Reader(dict(pair for header in headers for pair in _macro_comments(unit, header)))
    for cursor in unit.cursor.get_children():
        where = cursor.location
        if where.file and Path(where.file.name).is_relative_to(include):
            try:
                reader.read(cursor)
            except HeaderError as error:
                raise HeaderError(
                    f"{where.file}:{where.line}: {cursor.spelling}: {error}"
                ) from None
    return Api(
        tuple(reader.constants),
        tuple(reader.aliases),
        tuple(reader.opaques),
        tuple(reader.enums),
        tuple(reader.structs),
        tuple(reader.functions.values()),
        tuple(operators.find(reader.functions, entries)) if planned else (),
    )

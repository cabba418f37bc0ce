"""What the public headers declare, in terms that no target language has shaped."""

from __future__ import annotations

import enum
import re
from dataclasses import dataclass

#: The C types that are not declared by the headers. Every emitter must map each of them.
PRIMITIVES = frozenset(
    {"void", "bool", "char", "int", "float", "double", "size_t"}
    | {f"{sign}int{bits}_t" for sign in ("", "u") for bits in (8, 16, 32, 64)}
)


class HeaderError(Exception):
    """A header holds something that the generator does not understand."""


def snake_case(name: str) -> str:
    """Turns `selfRef` into `self_ref`, and `InplacePut` into `inplace_put`."""
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()


@dataclass(frozen=True)
class Named:
    """One of PRIMITIVES, or the name of an Alias, an Opaque, an Enum or a Struct."""

    name: str


@dataclass(frozen=True)
class Pointer:
    to: Type
    const: bool  # of what it points to


@dataclass(frozen=True)
class Array:
    """Only a field of a struct is one."""

    of: Type
    length: int


Type = Named | Pointer | Array


class Direction(enum.Enum):
    """From `@param[...]`, since `const` does not tell: foreach outputs are const lists."""

    IN = "in"
    OUT = "out"
    IN_OUT = "in,out"


@dataclass(frozen=True)
class Constant:
    """An integer macro, or a member of an enum.

    Here and below, text is Markdown with one line to a paragraph, and no Doxygen markup.
    """

    name: str
    value: int
    doc: str
    unsigned: bool = False


@dataclass(frozen=True)
class Enum:
    """Crosses the ABI as an `int32_t`. The `_FORCE_INT32` member is no value, and is left out."""

    name: str
    members: tuple[Constant, ...]
    doc: str


@dataclass(frozen=True)
class Alias:
    """A typedef of a number, or of `void*` for the handles of the runtime."""

    name: str
    type: Type
    doc: str


@dataclass(frozen=True)
class Opaque:
    """A struct without a body. Pointers to it are handles."""

    name: str
    doc: str


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    doc: str


@dataclass(frozen=True)
class Struct:
    name: str
    fields: tuple[Field, ...]
    doc: str


@dataclass(frozen=True)
class Parameter:
    name: str
    type: Type
    direction: Direction
    doc: str


@dataclass(frozen=True)
class Outcome:
    """A status that a function may return, and when."""

    status: str
    doc: str


@dataclass(frozen=True)
class Function:
    name: str
    result: Type
    parameters: tuple[Parameter, ...]
    brief: str
    details: tuple[str, ...]
    returns: str  # empty where `outcomes` describes the result
    outcomes: tuple[Outcome, ...]


class Kind(enum.Enum):
    """What an argument of an operator is, as in src/core/operator.h."""

    TENSOR = enum.auto()
    TENSOR_LIST = enum.auto()
    SCALAR = enum.auto()
    SCALAR_LIST = enum.auto()
    INT_ARRAY = enum.auto()
    FLOAT_ARRAY = enum.auto()
    BOOL_ARRAY = enum.auto()
    STRING = enum.auto()
    INTEGER = enum.auto()  # by value: `bool` and `aclDataType` too
    REAL = enum.auto()

    @property
    def holds_tensors(self) -> bool:
        return self in {Kind.TENSOR, Kind.TENSOR_LIST}


@dataclass(frozen=True)
class Argument(Parameter):
    """A parameter of an operator, which its caller supplies."""

    kind: Kind
    optional: bool  # whether it may be NULL
    inferred: bool  # whether it is an output that openaclnnInferOutputs can describe


@dataclass(frozen=True)
class Operator:
    """`aclnn<name>GetWorkspaceSize` and `aclnn<name>`."""

    name: str
    arguments: tuple[Argument, ...]  # those of `plan`, without `workspaceSize` and `executor`
    plan: Function
    launch: Function
    group: str  # the stem of its file in spec/
    types: tuple[str, ...]  # of the inputs, as members of aclDataType without "ACL_"
    sets_shape: bool  # whether the shape of an output depends on the data


@dataclass(frozen=True)
class Api:
    """Each tuple is in the order of declaration, so types come before their uses."""

    constants: tuple[Constant, ...]
    aliases: tuple[Alias, ...]
    opaques: tuple[Opaque, ...]
    enums: tuple[Enum, ...]
    structs: tuple[Struct, ...]
    functions: tuple[Function, ...]  # both phases of the operators included
    operators: tuple[Operator, ...]

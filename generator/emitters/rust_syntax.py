"""How the emitters for Rust spell names, types, lists and doc comments."""

import re
from collections.abc import Sequence

from ..model import Array, Named, Pointer, Type
from ..text import WIDTH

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


def identifier(name: str) -> str:
    return f"{name}_" if name in _KEYWORDS else name


def type_name(c_type: Type) -> str:
    match c_type:
        case Array(of, length):
            return f"[{type_name(of)}; {length}]"
        case Named(name):
            return _PRIMITIVES.get(name, name)
        case Pointer(to, const):
            return f"*{'const' if const else 'mut'} {type_name(to)}"


def parenthesised(head: str, items: Sequence[str], tail: str, pair: str = "()") -> list[str]:
    """On one line if that fits, and otherwise with a line for each item."""
    line = f"{head}{pair[0]}{', '.join(items)}{pair[1]}{tail}"
    if len(line) <= WIDTH:
        return [line]
    indent = head[: -len(head.lstrip())]
    return [head + pair[0], *(f"{indent}    {item}," for item in items), indent + pair[1] + tail]


def without_links(doc: Sequence[str]) -> list[str]:
    """Outside a code span, rustdoc takes a shape such as [K] for a link."""
    pieces = re.split(r"(`[^`]*`)", "\n".join(doc))
    pieces[::2] = (prose.replace("[", r"\[") for prose in pieces[::2])
    return "".join(pieces).splitlines()

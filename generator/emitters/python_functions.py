"""Lays out Python functions: a module with their documentation, and a stub with their overloads."""

import keyword
import re
from collections.abc import Sequence
from dataclasses import dataclass

from ..model import snake_case
from ..text import wrap

#: What generated code may name, by the module that provides it.
_IMPORTS = (
    {"collections.abc": ("Iterable",), "typing": ("Any", "SupportsIndex", "overload")},
    {"numpy.typing": ("NDArray",)},
    {
        ".": ("_lists",),
        "._call": ("call",),
        "._stream": ("Stream",),
        "._typing": (
            *("A", "Array", "ArrayLike", "Arrays"),
            *("DTypeLike", "Integers", "Number", "Real"),
        ),
    },
)
_STREAM = "stream: Stream | None = None"


@dataclass(frozen=True)
class Parameter:
    name: str
    annotation: str
    doc: str
    default: str = ""

    def declared(self, annotation: str = "") -> str:
        default = f" = {self.default}" if self.default else ""
        return f"{self.name}: {annotation or self.annotation}{default}"


@dataclass(frozen=True)
class Result:
    name: str
    doc: str
    is_list: bool
    optional: bool = False


@dataclass(frozen=True)
class Function:
    name: str
    parameters: Sequence[Parameter]
    results: Sequence[Result]  # none if it returns its first parameter
    body: str
    paragraphs: Sequence[str]
    model: int | None = 0  # the parameter whose kind the results have
    needs_out: bool = False
    failures: Sequence[str] = ()
    keywords: Sequence[Parameter] = ()


def python_name(c_name: str) -> str:
    name = snake_case(c_name)
    return f"{name}_" if keyword.iskeyword(name) or name in {"call", "stream"} else name


def _joined(types: Sequence[str]) -> str:
    return types[0] if len(types) == 1 else f"tuple[{', '.join(types)}]"


def _returned(function: Function, kind: str) -> str:
    # As in typeshed, `| Any` marks what may be None without making every caller check.
    return _joined(
        [
            (f"list[{kind}]" if each.is_list else kind)
            + (" | Any" if each.optional and kind != "Any" else "")
            for each in function.results
        ]
    )


def _out(function: Function, kind: str) -> str:
    types = [f"Iterable[{kind}]" if each.is_list else kind for each in function.results]
    return _joined([f"{each} | None" for each in types] if len(types) > 1 else types)


def _is_list(parameter: Parameter) -> bool:
    return parameter.annotation.startswith(("Arrays", "Iterable"))


def _head(function: Function, kind: str, out: str, returned: str, end: str) -> list[str]:
    """`kind` replaces the type of the model, if it is not empty."""
    declared = [parameter.declared() for parameter in function.parameters]
    if kind and function.model is not None:
        model = function.parameters[function.model]
        declared[function.model] = model.declared(f"Iterable[{kind}]" if _is_list(model) else kind)
    keywords = [*(each.declared() for each in function.keywords), *filter(None, [out]), _STREAM]
    # No-break spaces keep each parameter on one line.
    listed = ", ".join(each.replace(" ", "\xa0") for each in (*declared, "*", *keywords))
    line = f"def {function.name}({listed}) -> {returned}:{end}"
    if len(lines := wrap(line)) > 1:
        lines = [f"def {function.name}(", *wrap(listed, "    "), f") -> {returned}:{end}"]
    return [line.replace("\xa0", " ") for line in lines]


def _in_place_head(function: Function, end: str) -> list[str]:
    return _head(function, "A", "", "list[A]" if _is_list(function.parameters[0]) else "A", end)


def _docstring(function: Function) -> list[str]:
    brief, *details = function.paragraphs
    lines = wrap(brief, '    """', "    ")
    for paragraph in details:
        lines += ["", *wrap(paragraph, "    ")]
    arguments = [f"{each.name}: {each.doc}" for each in (*function.parameters, *function.keywords)]
    if function.results:
        what = "the result" if len(function.results) == 1 else "each result, in a tuple"
        default = "The inputs do not determine it." if function.needs_out else "None allocates it."
        arguments.append(f"out: Where to write {what}. {default}")
    returns = [f"{each.name}: {each.doc}" for each in function.results]
    sections = {
        "Args": [*arguments, "stream: Where to queue the work."],
        "Returns": returns or [f"`{function.parameters[0].name}`."],
        "Raises": [f"AclError: {failure}" for failure in function.failures],
    }
    for title, entries in sections.items():
        lines += ["", f"    {title}:"] if entries else []
        lines += [line for entry in entries for line in wrap(entry, " " * 8, " " * 12)]
    return [*lines, '    """']


def _definition(function: Function) -> list[str]:
    if function.results:
        out = f"out: {_out(function, 'Array')}" + ("" if function.needs_out else " | None = None")
        head = _head(function, "", out, _returned(function, "Array"), "")
    else:
        head = _in_place_head(function, "")
    body = wrap(f"return {function.body}", "    ", "        ")
    return ["", "", *head, *_docstring(function), *body]


def _overloads(function: Function) -> list[str]:
    if not function.results:
        return _in_place_head(function, " ...")
    given = _head(function, "", f"out: {_out(function, 'A')}", _returned(function, "A"), " ...")
    if function.needs_out:
        return given
    # NumPy's arrays come first, since their type holds a dtype that the result need not have.
    kinds = [("NDArray[Any]", "NDArray[Any]"), ("A", "A"), ("", "Any")]
    if function.model is None:
        kinds = kinds[:1]
    omitted = [
        _head(function, kind, "out: None = None", _returned(function, result), " ...")
        for kind, result in kinds
    ]
    return [line for head in (*omitted, given) for line in ("@overload", *head)]


def _module(opening: list[str], functions: Sequence[Function], body: list[str]) -> list[str]:
    code = re.sub(r'(?s)""".*?"""', "", "\n".join(body))
    words = set(re.findall(r"\w+", code))
    lines = [*opening, "# fmt: off"]
    for section in _IMPORTS:
        for module, names in section.items():
            if used := [name for name in names if name in words]:
                lines.append(f"from {module} import {', '.join(used)}")
        lines += [""] if lines[-1] else []
    quoted = " ".join(f'"{function.name}",' for function in functions)
    exported = [
        "__all__ = [  # noqa: RUF022 (in the order of the spec)",
        *wrap(quoted, "    "),
        "]",
    ]
    return [*lines, *exported, *body]


def modules(name: str, doc: str, functions: Sequence[Function]) -> dict[str, list[str]]:
    definitions = [line for function in functions for line in _definition(function)]
    overloads = [line for function in functions for line in ("", *_overloads(function))]
    opening = [f'"""{doc}"""', "", "from __future__ import annotations", ""]
    return {
        f"{name}.py": _module(opening, functions, definitions),
        f"{name}.pyi": _module(
            ['# mypy: disable-error-code="overload-overlap"'], functions, overloads
        ),
    }

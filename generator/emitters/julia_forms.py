"""Reads julia_forms.toml, which says how each operator reads in column-major order."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ..model import Argument, Direction, Kind, Named, Operator, snake_case
from ..spec import SpecError

TABLE = Path(__file__).with_suffix(".toml")

_BY_PARAMETER = ("pass", "keywords", "defaults", "fixed", "docs")
_RENAMED = {"end": "stop", "keep_dims": "keepdim"}
_INDEX_NAME = re.compile(r"dim|axis|index|indices|sorter|inverse")
_INDEX_WORDS = re.compile(r"\b(positions?|ind(ex|ices)|coordinates|class(es)?|from 0,)(?!\w)", re.I)


@dataclass(frozen=True)
class Form:
    """The fields that julia_forms.toml explains."""

    checked_only: str = ""
    passes: Mapping[str, str] = field(default_factory=dict)
    keywords: Mapping[str, str] = field(default_factory=dict)
    defaults: Mapping[str, str] = field(default_factory=dict)
    fixed: Mapping[str, str] = field(default_factory=dict)
    docs: Mapping[str, str] = field(default_factory=dict)
    swap: tuple[str, ...] = ()
    alias: str = ""
    brief: str | None = None
    details: str | None = None


def parameter_name(c_name: str) -> str:
    name = snake_case(c_name).removesuffix("_ref")
    return _RENAMED.get(name, name)


def _needs_classifying(argument: Argument, operator: Operator) -> bool:
    """Whether it could be a dimension, an index, or a list with an entry for each dimension."""
    if argument.kind is Kind.INTEGER:
        return argument.type not in (Named("bool"), Named("aclDataType"))
    if argument.kind is Kind.INT_ARRAY or _INDEX_NAME.match(argument.name):
        return True
    if argument.direction is Direction.OUT and "coordinates" in operator.plan.brief:
        return True
    prose = re.sub(r"`[^`]*`", "", argument.doc)
    return argument.kind.holds_tensors and bool(_INDEX_WORDS.search(prose))


def _is_selection(key: str) -> bool:
    return not key[0].islower()


def _selects(key: str, operator: Operator) -> bool:
    return any(fnmatchcase(operator.name, pattern) for pattern in key.split())


def _form(operator: Operator, layers: Iterable[Mapping[str, Any]]) -> Form:
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            if not _is_selection(key):
                merged[key] = merged.get(key, {}) | value if key in _BY_PARAMETER else value
    form = Form(passes=merged.pop("pass", {}), swap=tuple(merged.pop("swap", ())), **merged)
    for argument in operator.arguments if not form.checked_only else ():
        name = parameter_name(argument.name)
        if _needs_classifying(argument, operator) and name not in {*form.passes, *form.fixed}:
            raise SpecError(
                f"{TABLE.name}: {operator.name}: say how `{name}` reads in Julia, with "
                f"`pass.{name}`, or leave the operator `checked_only`"
            )
    return form


def _require_used(file: Mapping[str, Any], operators: list[Operator]) -> None:
    """A misspelt name would otherwise leave an operator reading in row-major order."""
    for key in filter(_is_selection, file):
        for pattern in key.split():
            if not any(_selects(pattern, operator) for operator in operators):
                raise SpecError(f"{TABLE.name}: `{pattern}` names no operator of its file")
        selected = (operator for operator in operators if _selects(key, operator))
        known = {parameter_name(a.name) for operator in selected for a in operator.arguments}
        named = {name for each in (*_BY_PARAMETER, "swap") for name in file[key].get(each, ())}
        if unknown := named - known:
            raise SpecError(f"{TABLE.name}: {key}: there is no parameter `{min(unknown)}`")


def read(operators: Iterable[Operator]) -> Iterator[tuple[Operator, Form]]:
    """Gives each operator its form, or raises SpecError."""
    table = tomllib.loads(TABLE.read_text(encoding="utf-8"))
    everywhere, listed = table.pop("everywhere"), list(operators)
    for group in dict.fromkeys(operator.group for operator in listed):
        _require_used(table.get(group, {}), [each for each in listed if each.group == group])
    for operator in listed:
        file = table.get(operator.group, {"checked_only": "No column-major reading is defined."})
        own = (file[key] for key in filter(_is_selection, file) if _selects(key, operator))
        yield operator, _form(operator, [everywhere, file, *own])

"""Reads spec/, which declares every operator once. docs/adding-operators.md explains its fields."""

from __future__ import annotations

import enum
import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .model import Direction, Kind, snake_case

#: Each word of a signature, with its kind and its C type.
_TYPES = {
    "Tensor": (Kind.TENSOR, "aclTensor*"),
    "TensorList": (Kind.TENSOR_LIST, "aclTensorList*"),
    "Scalar": (Kind.SCALAR, "aclScalar*"),
    "ScalarList": (Kind.SCALAR_LIST, "aclScalarList*"),
    "IntArray": (Kind.INT_ARRAY, "aclIntArray*"),
    "FloatArray": (Kind.FLOAT_ARRAY, "aclFloatArray*"),
    "BoolArray": (Kind.BOOL_ARRAY, "aclBoolArray*"),
    "string": (Kind.STRING, "char*"),
    "DataType": (Kind.INTEGER, "aclDataType"),
    "bool": (Kind.INTEGER, "bool"),
    "int8": (Kind.INTEGER, "int8_t"),
    "int32": (Kind.INTEGER, "int32_t"),
    "int64": (Kind.INTEGER, "int64_t"),
    "float": (Kind.REAL, "float"),
    "double": (Kind.REAL, "double"),
}
_DIRECTIONS = {"": Direction.IN, "!": Direction.OUT, "&": Direction.IN_OUT}
_PARAMETER = re.compile(
    r"(?P<type>\w+)(?:\((?P<use>\w+)(?P<each>\[\])?\))?(?P<written>[!&]?)(?P<optional>\??)"
    r" (?P<name>\w+)"
)
_INPUT = "(?:tensor|scalar|mask)"
_CALL = re.compile(rf"(\w+)\.(\w+)(?:\(({_INPUT}(?:, {_INPUT})*)\))?")
_FIELDS = {
    *("args", "like", "family", "folder", "header", "library", "types", "result", "maths", "calls"),
    *("torch", "formula", "brief", "details", "docs", "refusals", "launch_refusal"),
    *("page", "chips", "npu", "null_status", "output_may_coincide", "only_clears"),
    *("file", "sets_shape", "weight", "not_inferred", "has_private_layout"),
}

#: Products that support the same operators and types, as in src/core/chip.h.
CHIP_FAMILIES = ("atlas_training_inference", "atlas_200i_500_a2", "atlas_a2_a3", "ascend_950")


class SpecError(Exception):
    """The spec holds something that the generator does not understand."""


class Result(enum.Enum):
    """The type of an elementwise result. `results` in common.toml describes each."""

    COMMON = "common"
    FLOAT = "float"
    NOT_BOOL = "not_bool"
    ONLY_FLOAT = "only_float"
    BOOL = "bool"

    @property
    def enumerator(self) -> str:
        """Its name in C++, where two of ours are keywords."""
        return {"float": "floating", "bool": "boolean"}.get(self.value, self.value)


@dataclass(frozen=True)
class Parameter:
    name: str
    kind: Kind
    c_type: str
    direction: Direction
    optional: bool
    use: str  # for an input of an elementwise operator, a key of `uses` in common.toml
    per_member: bool  # whether there is one such number for each member of the lists
    is_weight: bool  # of a matrix product, so it may be labelled FRACTAL_NZ
    inferred: bool  # whether it is an output whose shape and type follow from the inputs
    doc: str

    @property
    def is_number(self) -> bool:
        """Whether an elementwise operator takes one number from it, rather than elements."""
        return _is_number(self.kind, self.use)


def _is_number(kind: Kind, use: str) -> bool:
    return bool(use) and not (kind.holds_tensors and use in {"condition", "divisor"})


@dataclass(frozen=True, order=True)
class Maths:
    """A functor of src/cpu/maths/FILE.inc, as one operator applies it."""

    file: str
    functor: str
    inputs: tuple[str, ...]  # "tensor", "scalar" or "mask" for each of `map`; none for `reduce`

    @property
    def symbol(self) -> str:
        return f"k{self.functor}{''.join(kind[0].upper() for kind in self.inputs)}"


@dataclass(frozen=True)
class Quirks:
    """What the vendor's version of an operator with a page accepts, and gets wrong."""

    max_members: int = 0
    needs_dense_outputs: bool = False
    unchecked_index: str = ""


@dataclass(frozen=True)
class Operator:
    name: str  # without "aclnn"
    group: str  # the stem of its file in spec/
    family: str  # empty for an operator with a file of its own
    source: str  # the file that implements it
    header: str
    library: str
    parameters: tuple[Parameter, ...]
    types: tuple[str, ...]
    result: Result
    maths: Maths | None
    calls: tuple[Maths, ...]
    torch: str
    formula: str
    brief: str
    details: str
    refusals: Mapping[str, str]
    launch_refusal: str
    page: bool
    chips: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    npu: Quirks = Quirks()
    null_status: str = "ACLNN_ERR_PARAM_NULLPTR"
    output_may_coincide: bool = False
    only_clears: bool = False
    has_private_layout: bool = False
    sets_shape: bool = False


def in_words(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _types(named: str | list[str], sets: Mapping[str, list[str]]) -> tuple[str, ...]:
    found: list[str] = []
    for name in [named] if isinstance(named, str) else named:
        found += [name] if name.isupper() else _types(sets[name], sets)
    return tuple(dict.fromkeys(found))


def _number_doc(kind: Kind, per_member: bool) -> str:
    if kind is Kind.TENSOR:
        amount = "one element for each member" if per_member else "one element"
        return f"A tensor of {amount}, read at the launch."
    return "One number for each member." if per_member else "A number."


def _parameter(text: str, entry: Mapping[str, Any], common: Mapping[str, Any]) -> Parameter:
    match = _PARAMETER.fullmatch(text.strip())
    if not match or match["type"] not in _TYPES:
        raise SpecError(f"the parameter `{text.strip()}` is not understood")
    name, use = match["name"], match["use"] or ""
    kind, c_type = _TYPES[match["type"]]
    direction = _DIRECTIONS[match["written"]]
    if direction is not Direction.IN and not kind.holds_tensors:
        raise SpecError(f"`{name}` holds no tensors, and so cannot be written")
    if match["optional"] and (entry.get("family") or kind in {Kind.INTEGER, Kind.REAL}):
        raise SpecError(f"`{name}` cannot be optional")
    if use and use not in common["uses" if _is_number(kind, use) else "tensor_uses"]:
        raise SpecError(f"`{name}` has the use `{use}`, which common.toml does not define")
    forms = [f"{match['type']}({word}{match['each'] or ''})" for word in (use, "use")]
    forms = forms if use else [match["type"]]
    if entry.get("family") and set(forms).isdisjoint(takes := entry["takes"]):
        raise SpecError(f"`{name}` is a {forms[0]}, but its family takes {in_words(takes)}")
    # As on the vendor's pages, a list is const even where its members are written.
    if c_type.endswith("*") and (kind is not Kind.TENSOR or direction is Direction.IN):
        c_type = f"const {c_type}"

    per_member = bool(match["each"]) or (kind is Kind.SCALAR_LIST and bool(use))
    if name in entry.get("docs", {}):
        doc = entry["docs"][name]
    elif _is_number(kind, use):
        doc = f"{_number_doc(kind, per_member)} {common['uses'][use]}"
    elif use:
        doc = common["tensor_uses"][use]
    else:
        role = {"": "input", "!": "output", "&": "in_place"}[match["written"]]
        doc = entry.get(role)
        if doc is None:
            raise SpecError(f"`{name}` needs a line in `docs`")
    doc = doc.replace("{types}", in_words(_types(entry["types"], common["types"])))
    doc += " May be NULL." * bool(match["optional"])
    optional, is_weight = bool(match["optional"]), entry.get("weight") == name
    inferred = direction is Direction.OUT and name not in entry.get("not_inferred", ())
    return Parameter(
        name, kind, c_type, direction, optional, use, per_member, is_weight, inferred, doc
    )


def _maths(text: str, inputs: Iterable[str] = ()) -> Maths:
    match = _CALL.fullmatch(text)
    if not match:
        raise SpecError(f"the maths `{text}` is not understood")
    return Maths(match[1], match[2], tuple(match[3].split(", ") if match[3] else inputs))


def _input_of_map(parameter: Parameter) -> str:
    if parameter.is_number:
        return "scalar"
    return "mask" if parameter.use == "condition" else "tensor"


def _operator(name: str, group: str, own: Mapping[str, Any], common: Mapping[str, Any]) -> Operator:
    if unknown := own.keys() - _FIELDS:
        raise SpecError(f"there is no field `{min(unknown)}`")
    family = own.get("family", "")
    entry = {**(common["families"][family] if family else {}), **own}
    parameters = tuple(_parameter(text, entry, common) for text in entry["args"].split(","))
    outputs = {p.name for p in parameters if p.direction is Direction.OUT}
    if unknown := set(entry.get("not_inferred", ())) - outputs:
        raise SpecError(f"`not_inferred` names `{min(unknown)}`, which is no output")
    inputs = (_input_of_map(p) for p in parameters if p.direction != Direction.OUT)
    result = Result(entry.get("result", "common"))
    details = [own.get("details")]
    if family:
        details[:0] = common["families"][family]["details"], common["results"][result.value]
    types = _types(entry["types"], common["types"])
    stem = snake_case(name)
    if unknown := entry.get("chips", {}).keys() - set(CHIP_FAMILIES):
        raise SpecError(f"there is no family of chips `{min(unknown)}`")
    return Operator(
        name=name,
        group=group,
        family=family,
        source=f"src/ops/{family or entry['folder'] + '/' + entry.get('file', stem)}.cpp",
        header=f"aclnn_{entry.get('header', stem)}.h",
        library=entry["library"],
        parameters=parameters,
        types=types,
        result=result,
        maths=_maths(entry["maths"], inputs) if family or "maths" in entry else None,
        calls=tuple(_maths(text) for text in entry.get("calls", ())),
        torch=entry["torch"],
        formula=entry["formula"] if family else "",
        brief=entry["brief"].replace("{formula}", entry.get("formula", "")),
        details=" ".join(filter(None, details)),
        refusals=entry["refusals"],
        launch_refusal=entry.get("launch_refusal", ""),
        page=entry.get("page", False),
        chips={
            chips: tuple(t for t in types if t not in _types(lacking, common["types"]))
            for chips, lacking in entry.get("chips", {}).items()
        },
        npu=Quirks(**entry.get("npu", {})),
        null_status=entry.get("null_status", Operator.null_status),
        output_may_coincide=entry.get("output_may_coincide", False),
        only_clears=entry.get("only_clears", False),
        has_private_layout=entry.get("has_private_layout", False),
        sets_shape=entry.get("sets_shape", False),
    )


def _load(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise SpecError(f"{path}: {error}") from None


def _operators_in(path: Path, common: Mapping[str, Any]) -> Iterator[Operator]:
    tables = _load(path)
    defaults = tables.pop("defaults", {})
    entries: dict[str, dict[str, Any]] = {}
    for name, table in tables.items():
        try:
            base = entries[table["like"]] if "like" in table else defaults
            docs = base.get("docs", {}) | table.get("docs", {})
            entries[name] = base | table | {"docs": docs}
            yield _operator(name, path.stem, entries[name], common)
        except KeyError as missing:
            raise SpecError(f"{path}: {name}: {missing} is missing or unknown") from None
        except (SpecError, TypeError, ValueError) as error:
            raise SpecError(f"{path}: {name}: {error}") from None


def read(folder: Path) -> tuple[Operator, ...]:
    """Reads every operator, or raises SpecError."""
    common = _load(folder / "common.toml")
    paths = (path for path in sorted(folder.glob("*.toml")) if path.name != "common.toml")
    operators: dict[str, Operator] = {}
    for path in paths:
        for operator in _operators_in(path, common):
            if operators.setdefault(operator.name, operator) is not operator:
                raise SpecError(f"{path}: {operator.name} is declared twice")
    return tuple(operators.values())


def read_headers(folder: Path) -> dict[str, list[str]]:
    """The headers that exist even without an operator, and the handwritten ones they include."""
    headers = _load(folder / "common.toml").get("headers", {})
    return {f"aclnn_{stem}.h": includes for stem, includes in headers.items()}

"""The table of operators that the model, the property tests and the fuzz targets read."""

from collections.abc import Sequence

from ..model import Direction, Kind
from ..spec import Operator, Parameter, Result
from ..text import c_file, grouped, wrap

_ROLES = {Direction.IN: "input", Direction.OUT: "output", Direction.IN_OUT: "in_place"}
#: The integers that are not just any number.
_FORMS = {"bool": "flag", "aclDataType": "data_type"}


def _parameter(parameter: Parameter) -> str:
    fields = [
        f'"{parameter.name}"',
        f"Form::{_FORMS.get(parameter.c_type, parameter.kind.name.lower())}",
        f"Role::{_ROLES[parameter.direction]}",
    ]
    if parameter.use or parameter.optional or parameter.is_weight:
        fields.append(f"Use::{parameter.use or 'none'}")
    if parameter.per_member or parameter.optional or parameter.is_weight:
        fields += [str(parameter.per_member).lower(), str(parameter.optional).lower()]
    fields += ["true"] * parameter.is_weight
    return f"{{{', '.join(fields)}}}"


def _plan(operator: Operator) -> list[str]:
    members = {Kind.INTEGER: "integer", Kind.REAL: "real"}
    arguments = [
        f"static_cast<{each.c_type}>(given[{position}].{members.get(each.kind, 'pointer')})"
        for position, each in enumerate(operator.parameters)
    ]
    return [
        "    .plan = [](const Passed* given, uint64_t* size, aclOpExecutor** executor) {",
        f"      return aclnn{operator.name}GetWorkspaceSize(",
        *(f"          {argument}," for argument in arguments),
        "          size, executor);",
        "    },",
    ]


def _record(operator: Operator, types: str) -> list[str]:
    result = f"    .result = ResultType::{operator.result.enumerator},"
    return [
        "  {",
        f'    .name = "aclnn{operator.name}",',
        f'    .group = "{operator.group}",',
        f'    .family = "{operator.family}",',
        f"    .parameters = k{operator.name},",
        f"    .dtypes = {types},",
        *([result] if operator.result is not Result.COMMON else []),
        *(["    .has_page = true,"] if operator.page else []),
        *(["    .output_may_coincide = true,"] if operator.output_may_coincide else []),
        *(["    .sets_shape = true,"] if operator.sets_shape else []),
        f"    .null_status = {operator.null_status},",
        *_plan(operator),
        f"    .launch = aclnn{operator.name},",
        "  },",
    ]


def emit(operators: Sequence[Operator]) -> dict[str, str]:
    libraries = sorted({operator.library for operator in operators})
    lines = [f'#include "aclnnop/aclnn_ops_{library}.h"' for library in libraries]
    lines += ['#include "model/signature.h"', "", "namespace model {", "namespace {", ""]

    # Each list of types is named after the first operator that has it.
    sharing = grouped(operators, lambda operator: ", ".join(f"ACL_{t}" for t in operator.types))
    types: dict[str, str] = {}
    for listed, members in sharing.items():
        name = f"kTypesOf{members[0].name}"
        types |= {member.name: name for member in members}
        lines += [f"constexpr aclDataType {name}[] = {{", *wrap(f"{listed}}};", "    ")]

    for operator in operators:
        lines += ["", f"constexpr Parameter k{operator.name}[] = {{"]
        lines += [*(f"    {_parameter(each)}," for each in operator.parameters), "};"]
    lines += ["", "constexpr Operator kOperators[] = {"]
    lines += [line for operator in operators for line in _record(operator, types[operator.name])]
    lines += ["};", "", "}  // namespace", ""]
    lines += ["std::span<const Operator> operators() { return kOperators; }", ""]
    return {"tests/model/generated/signatures.cpp": c_file([*lines, "}  // namespace model"])}

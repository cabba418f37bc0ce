"""For each file of the spec: its operators' records and exports, and their typed arguments."""

from collections.abc import Iterable, Sequence

from ..model import Direction, Kind, snake_case
from ..spec import CHIP_FAMILIES, Operator, Parameter, Result
from ..text import c_file, c_function, grouped, wrap
from .c_headers import LAUNCH_PARAMETERS, plan_parameters

_FOLDER = "src/ops/generated"
_ROLES = {Direction.OUT: "output", Direction.IN_OUT: "in_place"}
_BITS = {"bool": 1, "int8_t": 8, "int32_t": 32, "aclDataType": 32, "float": 32}
_ITEMS = {
    Kind.SCALAR_LIST: "Scalar",
    Kind.INT_ARRAY: "int64_t",
    Kind.FLOAT_ARRAY: "float",
    Kind.BOOL_ARRAY: "uint8_t",
}


def _member(parameter: Parameter, position: int) -> tuple[str, str]:
    """The C++ type of an argument, and how to take it from the plan."""
    match parameter.kind:
        case Kind.TENSOR:
            return "Operand", f"{{plan[{position}]}}"
        case Kind.TENSOR_LIST:
            return "Operands", f"plan[{position}]"
        case Kind.SCALAR if parameter.optional:
            return "const Scalar*", f"plan.values<Scalar>({position}).data()"
        case Kind.SCALAR:
            return "const Scalar&", f"plan.values<Scalar>({position})[0]"
        case Kind.STRING:
            return "std::string_view", f"plan.string({position})"
        case Kind.INTEGER | Kind.REAL:
            return parameter.c_type, f"plan.number<{parameter.c_type}>({position})"
        case _:
            item = _ITEMS[parameter.kind]
            return f"std::span<const {item}>", f"plan.values<{item}>({position})"


def _arguments_class(operator: Operator) -> list[str]:
    lines = ["", f"// Defined in {operator.source}.", f"struct {operator.name} {{"]
    lines += ["  Status check() const;", "  Status run() const;", "", "  const Plan& plan;"]
    for position, parameter in enumerate(operator.parameters):
        c_type, value = _member(parameter, position)
        lines.append(f"  {c_type} {snake_case(parameter.name)} = {value};")
    return [*lines, "};"]


def _declaration(parameter: Parameter) -> str:
    fields = [f'.name = "{parameter.name}"', f".kind = Kind::{parameter.kind.name.lower()}"]
    if parameter.direction in _ROLES:
        fields.append(f".role = Role::{_ROLES[parameter.direction]}")
    if parameter.optional:
        fields.append(".optional = true")
    if parameter.use:
        fields.append(f".use = Use::{parameter.use}")
    if parameter.per_member:
        fields.append(".per_member = true")
    if parameter.is_weight:
        fields.append(".is_weight = true")
    if parameter.c_type in _BITS:
        fields.append(f".bits = {_BITS[parameter.c_type]}")
    return f"{{{', '.join(fields)}}}"


def _set(types: Iterable[str]) -> str:
    return f"{{{', '.join(f'ACL_{name}' for name in types)}}}"


def _page(operator: Operator) -> list[str]:
    names = [parameter.name for parameter in operator.parameters]
    fields = [f".{chips} = {_set(operator.chips.get(chips, ()))}" for chips in CHIP_FAMILIES]
    fields.append(f".max_members = {operator.npu.max_members}")
    fields.append(f".needs_dense_outputs = {str(operator.npu.needs_dense_outputs).lower()}")
    if operator.npu.unchecked_index:
        fields.append(f".unchecked_index = {names.index(operator.npu.unchecked_index)}")
    return _initialised(f"constexpr Page k{operator.name}Page", fields)


def _initialised(head: str, items: Iterable[str]) -> list[str]:
    body = [line for item in items for line in wrap(f"{item},", "    ", "        ")]
    return [f"{head} = {{", *body, "};"]


def _record(operator: Operator) -> list[str]:
    name = operator.name
    c_types = ", ".join(parameter.c_type for parameter in operator.parameters)
    fields = [
        f'.name = "aclnn{name}"',
        f".parameters = k{name}Parameters",
        f".types = {_set(operator.types)}",
        *(
            f".{step} = {f'{step}_{operator.family}' if operator.family else f'{step}<{name}>'}"
            for step in ("check", "run")
        ),
        f".call_vendor = call_as<{c_types}>",
    ]
    if operator.maths:
        fields.append(f".maths = &cpu::{operator.maths.symbol}")
    if operator.family and operator.result is not Result.COMMON:
        fields.append(f".result = ResultType::{operator.result.enumerator}")
    if operator.page:
        fields.append(f".page = &k{name}Page")
    if operator.null_status != Operator.null_status:
        fields.append(f".null_operand_status = {operator.null_status}")
    if operator.output_may_coincide:
        fields.append(".output_may_coincide = true")
    if operator.only_clears:
        fields.append(".only_clears = true")
    if operator.has_private_layout:
        fields.append(".has_private_layout = true")
    if operator.sets_shape:
        fields.append(".sets_shape = true")
    declarations = map(_declaration, operator.parameters)
    return [
        "",
        *_initialised(f"constexpr Declaration k{name}Parameters[]", declarations),
        *(_page(operator) if operator.page else []),
        *_initialised(f"extern constinit const Operator k{name}", fields),
    ]


def _exports(operator: Operator) -> list[str]:
    head, record = f"aclnnStatus aclnn{operator.name}", f"records::k{operator.name}"
    arguments = ", ".join(parameter.name for parameter in operator.parameters)
    return [
        "",
        *c_function(f"{head}GetWorkspaceSize", plan_parameters(operator), " {"),
        *wrap(f"const Argument arguments[] = {{{arguments}}};", "  ", "      "),
        f"  return phase_one(__func__, {record}, arguments, workspaceSize, executor);",
        "}",
        "",
        *c_function(head, LAUNCH_PARAMETERS, " {"),
        f"  return phase_two({record}, executor, {{workspace, workspaceSize, stream}});",
        "}",
    ]


def _unit(group: str, operators: Sequence[Operator]) -> str:
    headers = {"dispatch/two_phase.h"}
    for operator in operators:
        headers.add(f"aclnnop/{operator.header}")
        if operator.family:
            headers.add("ops/families.h")
        else:
            headers |= {"ops/entries.h", f"ops/generated/{group}.h"}
        if any(parameter.use for parameter in operator.parameters) or operator.family:
            headers.add("ops/elementwise.h")
        if operator.maths:
            headers.add(f"cpu/maths/generated/{operator.maths.file}.h")
    return c_file(
        [
            *(f'#include "{header}"' for header in sorted(headers)),
            "",
            "using namespace openaclnn;",
            "",
            "namespace openaclnn::records {",
            *(line for operator in operators for line in _record(operator)),
            "",
            "}  // namespace openaclnn::records",
            *(line for operator in operators for line in _exports(operator)),
        ]
    )


def _registry(operators: Sequence[Operator]) -> str:
    names = sorted(operator.name for operator in operators)
    return c_file(
        [
            '#include "ops/registry.h"',
            "",
            "namespace openaclnn {",
            "namespace records {",
            "",
            *(f"extern const Operator k{name};" for name in names),
            "",
            *_initialised(
                "constexpr const Operator* kSortedByName[]", (f"&k{name}" for name in names)
            ),
            "",
            "}  // namespace records",
            "",
            "std::span<const Operator* const> all_operators() { return records::kSortedByName; }",
            "",
            "}  // namespace openaclnn",
        ]
    )


def emit(operators: Sequence[Operator]) -> dict[str, str]:
    files = {f"{_FOLDER}/registry.cpp": _registry(operators)}
    for group, members in grouped(operators, lambda operator: operator.group).items():
        files[f"{_FOLDER}/{group}.cpp"] = _unit(group, members)
        classes = [line for each in members if not each.family for line in _arguments_class(each)]
        if classes:
            opening = ["#pragma once", "", '#include "core/plan.h"', "", "namespace openaclnn {"]
            files[f"{_FOLDER}/{group}.h"] = c_file(
                [*opening, *classes, "", "}  // namespace openaclnn"]
            )
    return files

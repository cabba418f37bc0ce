"""The public header of each operator, and the umbrella header of each of the vendor's libraries."""

from collections.abc import Mapping, Sequence

from ..spec import Operator
from ..text import c_file, c_function, grouped, wrap

_FOLDER = "include/aclnnop"


def plan_parameters(operator: Operator) -> list[str]:
    own = [f"{parameter.c_type} {parameter.name}" for parameter in operator.parameters]
    return [*own, "uint64_t* workspaceSize", "aclOpExecutor** executor"]


LAUNCH_PARAMETERS = (
    "void* workspace",
    "uint64_t workspaceSize",
    "aclOpExecutor* executor",
    "aclrtStream stream",
)


def _comment(paragraphs: Sequence[str], commands: Sequence[str] = ()) -> list[str]:
    lines = ["/**"]
    for paragraph in paragraphs:
        lines += [*wrap(paragraph, " * "), " *"]
    lines += [line for command in commands for line in wrap(command, " * ", " *     ")]
    return [*(lines if commands else lines[:-1]), " */"]


def _null_refusals(operator: Operator) -> dict[str, str]:
    if operator.null_status == "ACLNN_ERR_PARAM_NULLPTR":
        return {operator.null_status: "A required argument or a list member is NULL."}
    return {
        "ACLNN_ERR_PARAM_NULLPTR": "`workspaceSize` or `executor` is NULL.",
        operator.null_status: "Another argument or a list member is NULL.",
    }


def _plan(operator: Operator) -> list[str]:
    outcomes = {
        "ACLNN_SUCCESS": "The call is planned.",
        **_null_refusals(operator),
        **operator.refusals,
        "ACLNN_ERR_INNER": "Out of memory.",
    }
    paragraphs = [f"@brief {operator.brief}", operator.details]
    if not operator.page:
        paragraphs.append(f"In PyTorch: `{operator.torch}`.")
    commands = [
        *(f"@param[{p.direction.value}] {p.name} {p.doc}" for p in operator.parameters),
        "@param[out] workspaceSize Receives the bytes of device memory that "
        f"aclnn{operator.name}() needs.",
        "@param[out] executor Receives the plan, or NULL on failure. A launch or "
        "aclDestroyAclOpExecutor() releases it.",
        *(f"@retval {status} {when}" for status, when in outcomes.items()),
    ]
    head = f"ACLNN_API aclnnStatus aclnn{operator.name}GetWorkspaceSize"
    return [
        *_comment([paragraph for paragraph in paragraphs if paragraph], commands),
        *c_function(head, plan_parameters(operator), ";"),
    ]


def _launch(operator: Operator) -> list[str]:
    reads_a_number = operator.family and any(
        parameter.is_number and parameter.kind.holds_tensors for parameter in operator.parameters
    )
    own = operator.launch_refusal or ("a number is out of range" if reads_a_number else "")
    brief = (
        f"@brief Launches what aclnn{operator.name}GetWorkspaceSize() planned. "
        "A refused launch writes nothing."
    )
    commands = [
        "@param[in] workspace Device memory, borrowed until the work has run. May be NULL if none "
        "was asked for.",
        "@param[in] workspaceSize Its size in bytes.",
        "@param[in] executor The plan. Unless it is repeatable, the launch consumes it, even when "
        "it fails.",
        "@param[in] stream A stream, or NULL for the default stream.",
        "@retval ACLNN_SUCCESS The work is done or queued.",
        "@retval ACLNN_ERR_PARAM_NULLPTR `executor`, a needed workspace or the data of a non-empty "
        "tensor is NULL.",
        "@retval ACLNN_ERR_PARAM_INVALID The executor is dead or another operator's, the workspace "
        f"is too small, the stream is dead, {own and own + ', '}or data is misaligned or leaves "
        "its memory. Strict mode also refuses races, and other misuse of memory or descriptors.",
        "@retval ACL_ERROR_RT_CONTEXT_NULL Strict mode: the thread has no current context.",
        "@retval ACL_ERROR_RT_STREAM_CONTEXT Strict mode: the stream is another context's.",
        "@retval ACLNN_ERR_INNER Out of memory.",
    ]
    head = f"ACLNN_API aclnnStatus aclnn{operator.name}"
    return [*_comment([brief], commands), *c_function(head, LAUNCH_PARAMETERS, ";")]


def _header(name: str, brief: str, body: Sequence[str]) -> str:
    guard = f"OPENACLNN_ACLNNOP_{name.upper().replace('.', '_')}"
    opening = ["/**", " * @file", *wrap(f"@brief {brief}", " * "), " */"]
    return c_file([*opening, f"#ifndef {guard}", f"#define {guard}", "", *body, "", "#endif"])


def _includes(handwritten: Sequence[str]) -> list[str]:
    paths = ["../aclnn/aclnn_base.h", *(f"../{path}" for path in handwritten), "aclnn_util.h"]
    return [f'#include "{path}"' for path in paths]


def _declarations(operators: Sequence[Operator]) -> list[str]:
    lines = ["", "#ifdef __cplusplus", 'extern "C" {', "#endif"]
    for operator in operators:
        lines += ["", *_plan(operator), "", *_launch(operator)]
    return [*lines, "", "#ifdef __cplusplus", "}", "#endif"]


def emit(operators: Sequence[Operator], required: Mapping[str, Sequence[str]]) -> dict[str, str]:
    """`required` is from `spec.read_headers`."""
    unused = "Exists because clients include it. openaclnn does not have its operator."
    files = {name: _header(name, unused, _includes(paths)) for name, paths in required.items()}
    for name, members in grouped(operators, lambda operator: operator.header).items():
        brief = f"The {members[0].name} operator{' and its forms' * (len(members) > 1)}."
        files[name] = _header(
            name, brief, _includes(required.get(name, ())) + _declarations(members)
        )
    for library, members in grouped(operators, lambda operator: operator.library).items():
        name = f"aclnn_ops_{library}.h"
        includes = sorted({f'#include "{operator.header}"' for operator in members})
        files[name] = _header(name, f"The operators of `libopapi_{library}.so`.", includes)
    return {f"{_FOLDER}/{name}": text for name, text in files.items()}

"""The stand-in's exports for the operators that have no page, and so no known behaviour."""

from collections.abc import Sequence

from ..spec import Operator
from ..text import c_file, c_function, grouped, wrap
from .c_headers import plan_parameters


def _exports(operator: Operator) -> list[str]:
    name = f"aclnn{operator.name}"
    arguments = ", ".join(parameter.name for parameter in operator.parameters)
    call = f'return plan_unknown("{name}", words({arguments}), workspaceSize, executor);'
    return [
        "",
        *c_function(f"aclnnStatus {name}GetWorkspaceSize", plan_parameters(operator), " {"),
        *wrap(call, "  ", "      "),
        "}",
        f"STANDIN_PHASE_TWO({name})",
    ]


def emit(operators: Sequence[Operator]) -> dict[str, str]:
    unknown = (operator for operator in operators if not operator.page)
    return {
        f"tests/npu/standin/generated/{library}.cpp": c_file(
            [
                f"#include <aclnnop/aclnn_ops_{library}.h>",
                "",
                '#include "../control.h"',
                '#include "../executor.h"',
                "",
                "using namespace standin;",
                *(line for operator in members for line in _exports(operator)),
            ]
        )
        for library, members in grouped(unknown, lambda operator: operator.library).items()
    }

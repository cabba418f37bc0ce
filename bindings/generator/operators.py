"""Pairs the two phases of each operator, and classifies its arguments."""

from collections.abc import Iterator, Sequence

from .model import (
    Argument,
    Direction,
    Function,
    HeaderError,
    Kind,
    Named,
    Operator,
    Parameter,
    Pointer,
)

_PLAN_SUFFIX = "GetWorkspaceSize"
_EXECUTOR = Pointer(Named("aclOpExecutor"), const=False)
_PLAN_RESULTS = [Pointer(Named("uint64_t"), const=False), Pointer(_EXECUTOR, const=False)]
_LAUNCH = [Pointer(Named("void"), const=False), Named("uint64_t"), _EXECUTOR, Named("aclrtStream")]


def _argument(plan: Function, parameter: Parameter) -> Argument:
    match parameter.type, parameter.direction:
        case Pointer(Named("aclTensor")), _:
            kind = Kind.TENSOR
        case Pointer(Named("aclTensorList")), _:
            kind = Kind.TENSOR_LIST
        case Named("bool" | "int64_t" | "float" | "double"), Direction.IN:
            kind = Kind.ATTRIBUTE
        case _:
            raise HeaderError(f"{plan.name}: the bindings cannot pass `{parameter.name}`")
    return Argument(parameter.name, parameter.type, parameter.direction, parameter.doc, kind)


def find(functions: Sequence[Function]) -> Iterator[Operator]:
    by_name = {function.name: function for function in functions}
    for function in functions:
        types = [parameter.type for parameter in function.parameters]
        if types == _LAUNCH and function.name + _PLAN_SUFFIX not in by_name:
            raise HeaderError(f"{function.name} has no first phase")
        if not function.name.endswith(_PLAN_SUFFIX):
            continue
        if types[-2:] != _PLAN_RESULTS:
            raise HeaderError(f"{function.name} does not end in a workspace size and an executor")
        launch = by_name.get(function.name.removesuffix(_PLAN_SUFFIX))
        if launch is None or [parameter.type for parameter in launch.parameters] != _LAUNCH:
            raise HeaderError(f"{function.name} has no second phase of the usual signature")
        arguments = tuple(_argument(function, parameter) for parameter in function.parameters[:-2])
        yield Operator(launch.name.removeprefix("aclnn"), arguments, function, launch)

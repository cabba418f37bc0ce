"""Joins each operator of the spec to the two functions that the headers declare for it."""

from collections.abc import Iterable, Iterator, Mapping

from . import spec
from .model import Argument, Function, HeaderError, Operator

_PLAN_SUFFIX = "GetWorkspaceSize"


def find(functions: Mapping[str, Function], entries: Iterable[spec.Operator]) -> Iterator[Operator]:
    unclaimed = {name for name in functions if name.endswith(_PLAN_SUFFIX)}
    for entry in entries:
        plan = functions[f"aclnn{entry.name}{_PLAN_SUFFIX}"]
        unclaimed.remove(plan.name)
        arguments = tuple(
            Argument(c.name, c.type, c.direction, c.doc, own.kind, own.optional, own.inferred)
            for c, own in zip(plan.parameters[:-2], entry.parameters, strict=True)
        )
        launch = functions[f"aclnn{entry.name}"]
        yield Operator(
            entry.name, arguments, plan, launch, entry.group, entry.types, entry.sets_shape
        )
    if unclaimed:
        raise HeaderError(f"{min(unclaimed)} is declared by hand; an operator belongs in spec/")

"""Documentation for the languages whose doc comments are Markdown."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..model import Function, Operator, Outcome, Parameter, snake_case
from ..text import wrap


def _section(title: str, items: Iterable[tuple[str, str]], prefix: str) -> list[str]:
    lines = [
        line
        for name, doc in items
        for line in wrap(f"`{name}`: {doc}", f"{prefix}- ", f"{prefix}  ")
    ]
    blank = prefix.rstrip()
    return [blank, f"{prefix}# {title}", blank, *lines] if lines else []


def _introduction(function: Function, parameters: Sequence[Parameter], prefix: str) -> list[str]:
    lines = wrap(function.brief, prefix)
    for paragraph in function.details:
        lines += [prefix.rstrip(), *wrap(paragraph, prefix)]
    arguments = ((p.name, f"({p.direction.value}) {p.doc}") for p in parameters)
    return lines + _section("Arguments", arguments, prefix)


def _statuses(title: str, outcomes: Iterable[Outcome], prefix: str) -> list[str]:
    return _section(title, ((outcome.status, outcome.doc) for outcome in outcomes), prefix)


def function_doc(function: Function, prefix: str = "") -> list[str]:
    lines = _introduction(function, function.parameters, prefix)
    if function.returns:
        blank = prefix.rstrip()
        lines += [blank, f"{prefix}# Returns", blank, *wrap(function.returns, prefix)]
    return lines + _statuses("Statuses", function.outcomes, prefix)


def operator_doc(operator: Operator, prefix: str = "") -> list[str]:
    """Leaves out what is about NULL, which a checked wrapper never passes."""
    failures = dict.fromkeys(
        outcome
        for outcome in (*operator.plan.outcomes, *operator.launch.outcomes)
        if not outcome.status.endswith(("_SUCCESS", "_NULLPTR", "_NULL"))
    )

    def renamed(text: str) -> str:
        for argument in operator.arguments:
            text = text.replace(f"`{argument.name}`", f"`{snake_case(argument.name)}`")
        return text

    plan = operator.plan
    plan = replace(plan, brief=renamed(plan.brief), details=tuple(map(renamed, plan.details)))
    arguments = [
        replace(a, name=snake_case(a.name), doc=renamed(a.doc)) for a in operator.arguments
    ]
    errors = (replace(failure, doc=renamed(failure.doc)) for failure in failures)
    return _introduction(plan, arguments, prefix) + _statuses("Errors", errors, prefix)

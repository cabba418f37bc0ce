"""Documentation for the languages whose doc comments are Markdown."""

from collections.abc import Iterable
from dataclasses import replace

from ..model import Function, Operator, Outcome, snake_case
from ..text import wrap


def _section(title: str, items: Iterable[tuple[str, str]], prefix: str) -> list[str]:
    lines = [
        line
        for name, doc in items
        for line in wrap(f"`{name}`: {doc}", f"{prefix}- ", f"{prefix}  ")
    ]
    blank = prefix.rstrip()
    return [blank, f"{prefix}# {title}", blank, *lines] if lines else []


def _introduction(function: Function, prefix: str) -> list[str]:
    lines = wrap(function.brief, prefix)
    for paragraph in function.details:
        lines += [prefix.rstrip(), *wrap(paragraph, prefix)]
    arguments = ((p.name, f"({p.direction.value}) {p.doc}") for p in function.parameters)
    return lines + _section("Arguments", arguments, prefix)


def _statuses(title: str, outcomes: Iterable[Outcome], prefix: str) -> list[str]:
    return _section(title, ((outcome.status, outcome.doc) for outcome in outcomes), prefix)


def function_doc(function: Function, prefix: str = "") -> list[str]:
    lines = _introduction(function, prefix)
    if function.returns:
        blank = prefix.rstrip()
        lines += [blank, f"{prefix}# Returns", blank, *wrap(function.returns, prefix)]
    return lines + _statuses("Statuses", function.outcomes, prefix)


def as_checked(operator: Operator, absent: str) -> Function:
    """Describes both phases as the one call of a checked layer, which has `absent` for NULL."""

    def reworded(text: str) -> str:
        for argument in operator.arguments:
            text = text.replace(f"`{argument.name}`", f"`{snake_case(argument.name)}`")
        return text.replace("May be NULL", f"May be `{absent}`")

    failures = dict.fromkeys(
        replace(outcome, doc=reworded(outcome.doc))
        for outcome in (*operator.plan.outcomes, *operator.launch.outcomes)
        if not outcome.status.endswith(("_SUCCESS", "_NULLPTR", "_NULL"))
    )
    return replace(
        operator.plan,
        brief=reworded(operator.plan.brief),
        details=tuple(map(reworded, operator.plan.details)),
        parameters=tuple(
            replace(a, name=snake_case(a.name), doc=reworded(a.doc)) for a in operator.arguments
        ),
        outcomes=tuple(failures),
    )


def operator_doc(operator: Operator, absent: str, prefix: str = "") -> list[str]:
    call = as_checked(operator, absent)
    return _introduction(call, prefix) + _statuses("Errors", call.outcomes, prefix)

"""The module `Ops` of the Julia package: the operators as they read in column-major order."""

from collections.abc import Collection, Sequence

from ..model import Argument, Direction, Kind, Operator, snake_case
from ..text import grouped, wrap
from .julia_forms import Form, parameter_name
from .julia_syntax import (
    destinations,
    documented,
    identifier,
    parenthesised,
    passed,
    plain_reader,
    running,
)
from .julia_wording import reworded

_INTRODUCTION = """\
The operators, with destinations first, and dimensions and indices as in Base.

Each returns its destination, or a tuple of those that it was given. One that is `undef` is
allocated: on the device if another array of the call is there. An input array may be a number.

Broadcasting aligns leading dimensions, and samples and batches come last. Types are promoted as in
PyTorch: a number does not widen an array, and integers wrap. Nothing is exported, since names such
as `sort!` are Base's too.

These are only in `Checked`:
""".splitlines()

#: The functions of Pass.jl that take the rank of the first input, unless they are given another.
_RANKED = {"dimension", "dimensions", "trailing_dimensions", "permutation"}


def _function_name(operator: Operator) -> str:
    return f"{snake_case(operator.name)}!"


class _Function:
    def __init__(self, operator: Operator, form: Form) -> None:
        self.operator, self.form = operator, form
        self.arguments = {parameter_name(a.name): a for a in operator.arguments}
        first = destinations(operator)
        given = sorted(
            (name for name in self.arguments if name not in form.fixed),
            key=lambda name: self.arguments[name] not in first,
        )
        self.positional = [name for name in given if name not in form.keywords]
        self.keywords = [name for name in given if name in form.keywords]
        self.has_trailing = self._reader(self.positional[-1])[0] == "trailing_dimensions"

    def _reader(self, name: str) -> tuple[str, str]:
        """The function of Pass.jl, and its further arguments."""
        reader, _, further = self.form.passes.get(name, "plain").partition("(")
        if reader == "plain" or name in self.form.fixed:
            return plain_reader(self.arguments[name], self.operator), ""
        if reader in _RANKED and not further:
            array = next(
                each
                for each, a in self.arguments.items()
                if a.kind.holds_tensors and a.direction is not Direction.OUT
            )
            return reader, f"Pass.rank({array})"
        return reader, further.removesuffix(")")

    def _parameters(self, trailing: str) -> list[str]:
        defaults, keywords = self.form.defaults, self.form.keywords
        items = [
            identifier(p) + (f"={defaults[p]}" if p in defaults else "") for p in self.positional
        ]
        items[-1] += trailing * self.has_trailing
        first, *others = (*(f"{p}={keywords[p]}" for p in self.keywords), "stream=nothing")
        return [*items, f"; {first}", *others]

    def code(self) -> list[str]:
        swapped = dict(zip(self.form.swap, reversed(self.form.swap), strict=True))
        arguments = []
        for name, argument in self.arguments.items():
            reader, further = self._reader(name)
            value = self.form.fixed.get(name, identifier(swapped.get(name, name)))
            arguments.append(passed(argument, reader, name, value, further))
        # Without the count in its type, Julia would box the trailing arguments.
        head = parenthesised(
            f"function {_function_name(self.operator)}",
            self._parameters("::Vararg{Any,N}"),
            " where {N}" * self.has_trailing,
        )
        return [*head, *running(self.operator, arguments)]

    def doc(self, operators: Collection[str]) -> list[str]:
        operator, form = self.operator, self.form

        def in_julia(own: str | None, text: str) -> str:
            names = [argument.name for argument in operator.arguments]
            return reworded(text, names, operators) if own is None else own

        details = " ".join(p for p in operator.plan.details if not p.startswith("In PyTorch"))
        paragraphs = [in_julia(form.brief, operator.plan.brief), in_julia(form.details, details)]
        if form.swap:
            paragraphs.append(
                "In the library's messages, `{}` and `{}` swap names.".format(*form.swap)
            )
        usage = [item.partition("=Pass.")[0] for item in self._parameters("...")]
        lines = parenthesised(f"    {_function_name(operator)}", usage)
        for paragraph in filter(None, paragraphs):
            lines += ["", *wrap(paragraph)]
        lines += ["", "# Arguments", ""]
        for name in (*self.positional, *self.keywords):
            text = in_julia(form.docs.get(name), self.arguments[name].doc)
            lines += wrap(f"`{name}`: {text}{self._remark(name)}", "- ", "  ")
        return lines

    def _remark(self, name: str) -> str:
        if self._reader(name)[0] in {"positions", "coordinates"}:
            return " It holds `Int32` or `Int64`."
        if self.form.keywords.get(name, "").startswith("Pass.total_type"):
            return " By default, the common type of `self` and `out`."
        return ""


def _is_unary_foreach(operator: Operator) -> bool:
    def is_list(argument: Argument) -> bool:
        return argument.kind is Kind.TENSOR_LIST

    return operator.group == "foreach" and [*map(is_list, operator.arguments)] == [True, True]


def module(forms: Sequence[tuple[Operator, Form]]) -> list[str]:
    offered = [(operator, form) for operator, form in forms if not form.checked_only]
    left = grouped((each for each in forms if each[1].checked_only), lambda f: f[1].checked_only)
    doc = [*_INTRODUCTION, ""]
    for reason, members in left.items():
        names = ", ".join(f"`{_function_name(operator)}`" for operator, _ in members)
        doc += wrap(f"{names}: {reason}", "- ", "  ")

    aliases = {f"{form.alias}!": _function_name(each) for each, form in offered if form.alias}
    public = ", ".join([*(_function_name(operator) for operator, _ in offered), *aliases])
    unary = " ".join(f":{_function_name(each)}," for each, _ in offered if _is_unary_foreach(each))
    lines = [
        *documented(doc, "module Ops")[1:],
        "",
        "using ..OpenACLNN: Pass, run_operator, run_packing_operator",
        "",
        *wrap(public, "public ", "    "),
        "",
        "const UNARY_FOREACH = (",
        *wrap(unary, "    "),
        ")",
    ]
    operators = {operator.name for operator, _ in forms}
    for operator, form in offered:
        function = _Function(operator, form)
        lines += documented(function.doc(operators), *function.code())
    return [*lines, "", *(f"const {alias} = {name}" for alias, name in aliases.items())]

"""What the emitters of Julia share."""

import re
from collections.abc import Sequence

from ..model import Argument, Direction, Kind, Named, Operator
from ..text import WIDTH

# All that C allows as names.
_KEYWORDS = {
    *("baremodule", "begin", "catch", "elseif", "end", "export", "finally", "function", "global"),
    *("import", "let", "local", "macro", "module", "quote", "try", "using"),
}
_LISTS_OF_NUMBERS = {Kind.SCALAR_LIST, Kind.INT_ARRAY, Kind.FLOAT_ARRAY, Kind.BOOL_ARRAY}
#: The functions of Pass.jl that need no name for their messages.
_NAMELESS = {
    *("input", "inputs", "output", "outputs", "updated"),
    *("input_matrices", "output_matrices", "mask", "vector"),
}


def identifier(name: str) -> str:
    return f"{name}_" if name in _KEYWORDS else name


def parenthesised(head: str, items: Sequence[str], tail: str = "") -> list[str]:
    """On one line if that fits, and otherwise with a line for each item."""
    # Keyword arguments start with an item that starts with a semicolon.
    line = f"{head}({', '.join(items)}){tail}".replace(", ; ", "; ")
    if len(line) <= WIDTH:
        return [line]
    indent = head[: -len(head.lstrip())]
    block = "".join(f"{indent}    {item},\n" for item in items)
    block = block.replace(f",\n{indent}    ; ", f";\n{indent}    ")
    return [f"{head}(", *block.splitlines(), f"{indent}){tail}"]


def documented(doc: Sequence[str], *code: str) -> list[str]:
    escaped = (re.sub(r'[\\$]|"(?="")', r"\\\g<0>", line) for line in doc)
    return ["", '"""', *escaped, '"""', *code]


def destinations(operator: Operator) -> list[Argument]:
    """What a call returns: its outputs, or if it has none, what it must be given to update."""
    outputs = [a for a in operator.arguments if a.direction is Direction.OUT]
    updated = (a for a in operator.arguments if a.direction is Direction.IN_OUT)
    return outputs or [argument for argument in updated if not argument.optional]


def plain_reader(argument: Argument, operator: Operator) -> str:
    """The function of Pass.jl that hands it over as it is."""
    if argument.kind.holds_tensors:
        is_list = argument.kind is Kind.TENSOR_LIST
        if argument.direction is Direction.IN:
            return "inputs" if is_list else "input"
        if is_list:
            return "outputs"
        return "output" if argument in destinations(operator) else "updated"
    if argument.kind in _LISTS_OF_NUMBERS:
        return "numbers"
    if argument.kind is Kind.STRING:
        return "text"
    return "element_type" if argument.type == Named("aclDataType") else "number"


def passed(argument: Argument, reader: str, name: str, value: str, further: str = "") -> str:
    """The expression that reads `value` with a function of Pass.jl."""
    items = [f'"{name}"'] * (reader not in _NAMELESS) + [value] + [further] * bool(further)
    call = f"Pass.{reader}({', '.join(items)})"
    return f"{value} === nothing ? nothing : {call}" if argument.optional else call


def running(operator: Operator, arguments: Sequence[str]) -> list[str]:
    """The body and the end of a function that runs it."""
    runner = "run_packing_operator" if operator.sets_shape else "run_operator"
    items = [f'"{operator.name}"', "stream", *arguments]
    return [*parenthesised(f"    return {runner}", items), "end"]

"""An operator's parameters, read from its signature when it is first used."""

import functools
from typing import NamedTuple

from ._signatures import SETS_SHAPE, SIGNATURES

# In the order of `Code::Item` in walker/call.h.
_ITEMS = "array", "string", "dtype", "truth", "integer", "real", "scalar"


class Parameter(NamedTuple):
    name: str  # as in C, and so in the library's messages
    item: str  # what it is, or what its members are
    is_list: bool
    is_written: bool
    is_output: bool  # written, and no operand
    is_optional: bool

    @property
    def code(self) -> int:
        flags = self.is_list, self.is_written, self.is_output, self.is_optional
        return _ITEMS.index(self.item) + sum(8 << bit for bit, flag in enumerate(flags) if flag)

    def label(self, member: int) -> str:
        return self.name if member < 0 else f"{self.name}[{member}]"


class Operator(NamedTuple):
    """The compiled module reads the first two fields. The tuples of integers hold positions."""

    c_name: bytes
    codes: bytes
    name: str
    parameters: tuple[Parameter, ...]
    outputs: tuple[int, ...]
    operands: tuple[int, ...]  # the arrays and lists of them that are no outputs
    inputs: tuple[int, ...]  # the single arrays that are only read
    lists: tuple[int, ...]  # of arrays
    sequences: tuple[int, ...]  # of numbers
    sets_shape: bool


def _parameter(text: str) -> Parameter:
    form, name = text.split()
    item = form.rstrip("[]!&?")
    return Parameter(name, item, "[]" in form, "!" in form or "&" in form, "!" in form, "?" in form)


@functools.cache
def find(name: str) -> Operator:
    parameters = tuple(map(_parameter, SIGNATURES[name].split(", ")))
    arrays = {i: each for i, each in enumerate(parameters) if each.item == "array"}
    return Operator(
        name.encode(),
        bytes(parameter.code for parameter in parameters),
        name,
        parameters,
        outputs=tuple(i for i, each in arrays.items() if each.is_output),
        operands=tuple(i for i, each in arrays.items() if not each.is_output),
        inputs=tuple(i for i, each in arrays.items() if not (each.is_written or each.is_list)),
        lists=tuple(i for i, each in arrays.items() if each.is_list),
        sequences=tuple(i for i, each in enumerate(parameters) if each.is_list and i not in arrays),
        sets_shape=name in SETS_SHAPE,
    )

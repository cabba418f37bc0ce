"""Records small valid calls from the samplers, which the model and the fuzzers start from.

Run it with `scripts/checks/oracle --record`. tests/model/examples.h describes the format.
"""

import math
import random

import torch

from generator.model import Kind

from .abi import OPERATORS, ROOT
from .case import Case, InvalidCall, Recipe
from .compare import dtypes_of, sampler_of
from .dtypes import ACL_CODE, REALS, from_bits
from .operands import Scalar, Tensor

_DRAWS = 120
_MOST_EXAMPLES = 8
_MOST_ELEMENTS = 4000


def _tensor(tensor):
    text = f"{ACL_CODE[tensor.dtype]}:{','.join(map(str, tensor.shape))}"
    if tensor.dtype not in REALS or tensor.dtype == torch.bool or not math.prod(tensor.shape):
        return text
    values = from_bits(tensor.bits(tensor.storage.before), tensor.dtype).double()
    low, high = values.min().item(), values.max().item()
    # Any operator takes noise, so only a range that looks deliberate is worth keeping.
    is_deliberate = (low >= 0 or not tensor.dtype.is_floating_point) and -200 < low <= high < 200
    return f"{text}:{math.floor(low)}:{math.ceil(high)}" if is_deliberate else text


def _member(kind, value):
    if isinstance(value, Tensor):
        return _tensor(value)
    if isinstance(value, torch.dtype):
        return str(ACL_CODE[value])
    if kind in (Kind.SCALAR, Kind.SCALAR_LIST):
        scalar = Scalar.of(value)
        number = scalar.value.real if scalar.dtype in REALS else 1
        return f"{ACL_CODE[scalar.dtype]}:{_member(None, number)}"
    return f"{value:.6g}" if isinstance(value, float) else str(int(value))


def _members(value):
    if isinstance(value, str):
        return list(value.encode())
    return value if isinstance(value, list | tuple) else [value]


def _line(case):
    def argument(parameter):
        value = case.arguments[parameter.name]
        members = [] if value is None else _members(value)
        return "-" if value is None else " ".join(_member(parameter.kind, m) for m in members)

    return "|".join([f"aclnn{case.operator.name}", *map(argument, case.operator.parameters)])


def _features(case):
    """What may lead the call down another path."""

    def feature(value):
        if isinstance(value, Tensor):
            return "tensor", len(value.shape)
        if isinstance(value, list | tuple):
            return "list", len(value)
        is_mode = isinstance(value, str | None) or (isinstance(value, int) and abs(value) < 4)
        return value if is_mode else "other"

    return {case.dtype, *((name, feature(value)) for name, value in case.arguments.items())}


def _cases(operator):
    rng = random.Random(operator.name)
    for _ in range(_DRAWS):
        case = Case(operator, Recipe(rng.choice(dtypes_of(operator))), rng)
        try:
            sampler_of(operator)(case)
        except InvalidCall:
            continue
        given = (member for value in case.arguments.values() for member in _members(value))
        count = sum(math.prod(each.shape) for each in given if isinstance(each, Tensor))
        if 0 < count <= _MOST_ELEMENTS:
            yield case


def _examples(operator):
    """The few cases that differ most."""
    cases, seen = list(_cases(operator)), set()
    assert cases, f"the sampler of {operator.name} draws no small call"
    for _ in range(_MOST_EXAMPLES):
        best = max(cases, key=lambda case: len(_features(case) - seen))
        if _features(best) <= seen:
            return
        seen |= _features(best)
        yield _line(best)


def main():
    own = [each for each in OPERATORS if not each.family and not each.page]
    lines = [f'"{line}",' for operator in own for line in _examples(operator)]
    notice = ["// Written by scripts/checks/oracle --record. Do not edit.", "// clang-format off"]
    (ROOT / "tests/model/generated/examples.inc").write_text("\n".join([*notice, *lines, ""]))


if __name__ == "__main__":
    main()

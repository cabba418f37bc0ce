"""Every operator of the spec, on random calls of each size."""

import dataclasses
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch

from .abi import OPERATORS
from .case import Recipe
from .compare import SEED, compare, dtypes_of, sampler_of
from .elementwise import is_exact
from .families import FAMILIES, is_in_place, tensor_inputs

# Around the lengths of a kernel's step, of a row that gets aligned, and of a tile.
EDGES = [2**power + step for power in (4, 5, 6, 8, 9, 10, 11, 12) for step in (-1, 0, 1)]
# Above the traffic of src/cpu/engine/thresholds.h, on any machine.
PARALLEL_BYTES = 300 << 10
STREAMING_BYTES = 29 << 20

every_operator = pytest.mark.parametrize("operator", OPERATORS, ids=lambda each: each.name)


def rounds(operator):
    """The members of a family test its code together. Any other operator is on its own."""
    return 1 if operator.family else 4


@every_operator
def test_small_calls(operator):
    for dtype in dtypes_of(operator):
        for i in range(3 if operator.family else 8 * rounds(operator)):
            compare(operator, Recipe(dtype), f"small {i}")


@every_operator
def test_as_the_first_call_of_a_thread(operator):
    # A cast of BF16 takes two steps, and with them the thread's buffers.
    dtype = torch.bfloat16 if torch.bfloat16 in dtypes_of(operator) else dtypes_of(operator)[0]
    with ThreadPoolExecutor(1) as thread:
        thread.submit(compare, operator, Recipe(dtype), "first").result()


@every_operator
def test_sizes_around_vectors_and_tiles(operator):
    rng = random.Random(f"{SEED} {operator.name}")
    for dtype in dtypes_of(operator):
        for count in rng.sample(EDGES, rounds(operator)):
            compare(operator, Recipe(dtype, count), f"of {count}")


@every_operator
def test_sizes_for_threads(operator):
    rng = random.Random(f"{SEED} {operator.name}")
    for i, dtype in enumerate(rng.choices(dtypes_of(operator), k=rounds(operator) ** 2)):
        count = PARALLEL_BYTES // dtype.itemsize + rng.randrange(1000)
        compare(operator, Recipe(dtype, count), f"threads {i}")


def reducing_operators():
    """The first of each file to use its functors stands for the others, which split alike."""
    first = {}
    for operator in OPERATORS:
        if any(maths.file == "reductions" for maths in operator.calls):
            first.setdefault((operator.source, operator.calls), operator)
    return list(first.values())


@pytest.mark.parametrize("operator", reducing_operators(), ids=lambda each: each.name)
def test_sizes_for_split_reductions(operator):
    # DOUBLE shows any change in the order of a sum, which a narrower result would round away.
    for i, dtype in enumerate(dtypes_of(operator) + [torch.float64] * 8):
        compare(operator, Recipe(dtype, 400_000), f"split {i}")


@pytest.mark.parametrize(
    ("dtype", "plain"),
    [(dtype, True) for dtype in (torch.float32, torch.float16, torch.bfloat16, torch.int64)]
    + [(torch.float64, False)],
    ids=str,
)
@pytest.mark.parametrize("family", FAMILIES)
def test_sizes_for_streaming(family, dtype, plain):
    candidates = [
        operator
        for operator in OPERATORS
        if operator.family == family
        and is_exact(operator)
        and dtype in dtypes_of(operator)
        and not is_in_place(operator)
    ]
    operator = random.Random(f"{SEED} {dtype}").choice(candidates)
    count = STREAMING_BYTES // dtype.itemsize // (len(tensor_inputs(operator)) + 1)
    compare(operator, Recipe(dtype, count, plain), "streaming")


@pytest.mark.parametrize(
    ("name", "expression"),
    [
        ("Sub", "torch.sub(other, self, alpha=alpha)"),
        ("ForeachAbs", "torch.where(x < 0, -x, x)"),  # wrong for -0 alone
        ("ForeachExp", "torch.exp(x) * (1 + 2**-20)"),  # by 8 to 16 ULP
        ("ReduceSum", "torch.sum(self, dims, keepDims, dtype=dtype) * (1 + 2**-23)"),
    ],
)
def test_a_wrong_expression_is_noticed(name, expression):
    operator = next(each for each in OPERATORS if each.name == name)
    wrong = dataclasses.replace(operator, torch=expression)

    def compare_several():
        for i in range(50):
            compare(wrong, Recipe(torch.float32, 500, plain=True), f"wrong {i}")

    with pytest.raises(AssertionError, match="wrong in"):
        compare_several()


def test_an_operator_without_a_sampler_is_noticed():
    with pytest.raises(AssertionError, match="needs a sampler named brand_new"):
        sampler_of(dataclasses.replace(OPERATORS[0], name="BrandNew", family=""))

"""Refusals and corner values of spec/movement.toml."""

import pytest
import torch
from torch import int64, ones, tensor

from . import abi
from .refused import assert_refused, cases, sevens

LOWEST, HIGHEST = -(2**63), 2**63 - 1
FLOAT8 = torch.float8_e4m3fn
HUGE_AND_EMPTY = torch.empty(0).as_strided((0, 2**62), (1, 1))


@cases(
    [
        ("InplaceCopy", [sevens(2, 3), ones(2)], "src has shape [2], which cannot be broadcast"),
        ("InplaceCopy", [sevens(2), sevens(2, dtype=FLOAT8)], "to FLOAT: that is not implemented"),
        ("InplaceCopy", [sevens(1).expand(2), ones(2)], "its elements may coincide"),
        ("Cast", [ones(2), torch.float16, sevens(2, dtype=int64)], "FLOAT16 cannot be cast"),
        ("Cast", [ones(2), torch.float32, sevens(3)], "out has shape [3]"),
        ("Cat", [[], 0, sevens(1)], "tensors is empty"),
        ("Cat", [[ones(1), ones(())], 0, sevens(2)], "tensors[1] has rank 0"),
        ("Cat", [[ones(1, 2), ones(1, 3)], 0, sevens(2, 2)], "tensors[1] has shape [1, 3]"),
        ("Cat", [[ones(2)], 1, sevens(2)], "dim is 1"),
        ("Cat", [[ones(1), sevens(1, dtype=FLOAT8)], 0, sevens(2)], "not implemented"),
        ("Cat", [[HUGE_AND_EMPTY] * 2, 1, sevens(0)], "longer than INT64 can count"),
        ("Flip", [ones(2, 2), [0, -2], sevens(2, 2)], "dims[1] names axis 0 a second time"),
        ("Permute", [ones(2, 2), [0], sevens(2, 2)], "dims has 1 entries"),
        ("Slice", [ones(4), 0, 0, 4, 0, sevens(4)], "step is 0"),
        ("Roll", [ones(4), [1, 1], [0], sevens(4)], "shifts has 2 entries"),
        ("Roll", [ones(4), [1], [LOWEST], sevens(4)], "dims[0] is"),
        ("Triu", [ones(4), 0, sevens(4)], "self has rank 1"),
        ("Repeat", [ones(2, 2), [2], sevens(2, 4)], "repeats has 1 entries"),
        ("Repeat", [ones(2), [1] * 26, sevens(2)], "repeats has 26 entries"),
        ("Repeat", [ones(2), [-1], sevens(2)], "repeats[0] is -1"),
        ("Repeat", [ones(2), [HIGHEST], sevens(2)], "longer than INT64 can count"),
        ("RepeatInterleaveInt", [ones(2), 2, 5, sevens(5)], "outputSize is 5"),
        ("RepeatInterleave", [ones(2), tensor([3, -1]), 3, sevens(3)], "repeats[1] is -1"),
        ("RepeatInterleave", [ones(2), tensor([1, HIGHEST]), 3, sevens(3)], "only 2 of 3 places"),
        ("RepeatInterleave", [ones(2), tensor([1, 1]), 3, sevens(3)], "adds up to 2, but needs 3"),
        ("RepeatInterleave", [ones(3), tensor([1, 1]), 2, sevens(2)], "needs 1 or 3"),
        ("UnfoldGrad", [ones(2, 2), [4], 0, 2, 0, sevens(4)], "step is 0"),
        ("UnfoldGrad", [ones(2, 2), [4], 0, 2, 1, sevens(4)], "but needs [3, 2]"),
        ("ConstantPadNd", [ones(2), [1], 0, sevens(3)], "pad has 1 entries"),
        ("ConstantPadNd", [ones(2), [-3, 3], 0, sevens(2)], "cut off no more than there is"),
        ("ConstantPadNd", [ones(2), [HIGHEST, HIGHEST], 0, sevens(0)], "needs a length from 0"),
        ("ReflectionPad1d", [ones(1, 2), [2, 0], sevens(1, 4)], "must be shorter than the axis"),
        ("ReplicationPad1d", [ones(1, 0), [1, 0], sevens(1, 1)], "no element to repeat"),
        ("CircularPad1d", [ones(1, 3), [3, -1], sevens(1, 5)], "wrap around only once"),
        ("ReflectionPad2d", [ones(1, 2, 2), [1, 1], sevens(1, 2, 4)], "padding has 2 entries"),
        (
            "ReflectionPad1dBackward",
            [ones(1, 2), ones(1, 2), [1, 0], sevens(1, 2)],
            "gradOutput has shape [1, 2], but needs [1, 3]",
        ),
    ]
)
def test_refusals(name, arguments, words):
    assert_refused(words, name, *arguments)


@pytest.mark.parametrize(
    ("name", "numbers", "result"),
    [
        ("Triu", [LOWEST], [[1, 2], [3, 4]]),
        ("Triu", [HIGHEST], [[0, 0], [0, 0]]),
        ("Tril", [HIGHEST], [[1, 2], [3, 4]]),
        ("Tril", [LOWEST], [[0, 0], [0, 0]]),
        ("Roll", [[LOWEST, HIGHEST], [1, 1]], [[2, 1], [4, 3]]),
        ("Slice", [0, LOWEST, HIGHEST, HIGHEST], [[1, 2]]),
        ("ReplicationPad1d", [[HIGHEST, -HIGHEST]], [[1, 1], [3, 3]]),
    ],
)
def test_extreme_numbers(name, numbers, result):
    out = sevens(len(result), 2)
    abi.call(name, tensor([[1.0, 2], [3, 4]]), *numbers, out)
    assert out.tolist() == result


@pytest.mark.parametrize(
    ("name", "numbers"),
    [("Triu", [0]), ("Roll", [[1], [1]]), ("Flip", [[1]]), ("ReflectionPad1d", [[0, 0]])],
)
def test_an_empty_tensor_may_have_huge_extents(name, numbers):
    abi.call(name, HUGE_AND_EMPTY, *numbers, HUGE_AND_EMPTY)


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64, torch.complex128])
def test_uint64_holds_floats_above_int64(dtype):
    out = sevens(2, dtype=torch.uint64)
    abi.call("Cast", tensor([2.0**63, 1.5 * 2**63], dtype=dtype), torch.uint64, out)
    assert out.tolist() == [2**63, 3 * 2**62]


def test_cast_rounds_to_dtype_before_a_wider_output():
    out = sevens(1)
    abi.call("Cast", tensor([257.0]), torch.bfloat16, out)
    assert out == 256


def test_a_diagonal_can_be_copied_to():
    matrix = torch.zeros(2, 2)  # As llama.cpp has it.
    abi.call("InplaceCopy", matrix.diagonal(), tensor([1.0, 2]))
    assert matrix.tolist() == [[1, 0], [0, 2]]


def test_cat_of_many_small_members():
    members = list(torch.arange(200_000.0).split(500))
    out = sevens(200_000)
    abi.call("Cat", members[::-1], 0, out)
    assert torch.equal(out, torch.cat(members[::-1]))


def test_the_triangle_of_causal_attention():
    full, mask = (torch.zeros(2048, 2048, dtype=torch.bool) for _ in range(2))
    abi.call("InplaceOne", full)
    abi.call("Triu", full, 1, mask)
    assert torch.equal(mask, torch.ones_like(mask).triu(1))

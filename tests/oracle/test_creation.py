"""Refusals and corner values of spec/creation.toml."""

import math

import pytest
import torch
from torch import int8, int64, tensor

from . import abi
from .refused import assert_refused, cases, sevens

LOWEST, HIGHEST = -(2**63), 2**63 - 1
ON, OFF = tensor([1.0]), tensor([0.0])


@cases(
    [
        ("InplaceOne", [sevens(5).unfold(0, 3, 1)], "may do so only by a stride of 0"),
        ("InplaceOne", [sevens(2, dtype=torch.float8_e5m2)], "selfRef has dtype FLOAT8_E5M2"),
        ("InplaceFillScalar", [sevens(2, dtype=int8), 128], "value is 128, which INT8 cannot"),
        ("InplaceFillScalar", [sevens(2, dtype=torch.uint8), -256], "UINT8 cannot hold"),
        ("InplaceFillScalar", [sevens(2, dtype=int64), math.nan], "INT64 cannot hold"),
        ("InplaceFillScalar", [sevens(2), 1j], "value has an imaginary part"),
        ("InplaceFillTensor", [sevens(2), sevens(2)], "value has 2 elements"),
        ("Arange", [0, 3, 0, sevens(3)], "step is 0"),
        ("Arange", [0, 1, 0.5, sevens(2, dtype=int64)], "must not be 0 as INT64"),
        ("Arange", [3, 0, 1, sevens(3)], "must lead from start, 3, towards end, 0"),
        ("Arange", [0, math.inf, 1, sevens(3)], "must be finite"),
        ("Arange", [1e30, 2e30, 1, sevens(3, dtype=int64)], "INT64 cannot hold"),
        ("Arange", [0, 4, 1, sevens(2, 2)], "out has shape [2, 2]"),
        ("Linspace", [0, 1, LOWEST, sevens(3)], "must be at least 0"),
        ("Linspace", [0, 1, 4, sevens(3)], "the result has [4]"),
        ("Linspace", [0, 300, 3, sevens(3, dtype=int8)], "end is 300"),
        ("Linspace", [0, 1j, 3, sevens(3)], "not implemented"),
        ("Eye", [-1, 2, sevens(2)], "n is -1"),
        ("Eye", [HIGHEST, HIGHEST, sevens(2, 2)], "out has shape [2, 2]"),
        ("OneHot", [tensor([0, 3]), 3, ON, OFF, -1, sevens(2, 3)], "self[1] is 3"),
        ("OneHot", [tensor([-1]), 3, ON, OFF, -1, sevens(1, 3)], "self[0] is -1"),
        ("OneHot", [tensor([0.0]), 3, ON, OFF, -1, sevens(1, 3)], "self has dtype FLOAT"),
        ("OneHot", [tensor([0]), 3, ON, OFF, 2, sevens(1, 3)], "axis is 2"),
        ("OneHot", [tensor([0]), 3, ON, OFF.long(), 0, sevens(3)], "offValue has dtype INT64"),
    ]
)
def test_refusals(name, arguments, words):
    assert_refused(words, name, *arguments)


@pytest.mark.parametrize(
    ("dtype", "value", "element"),
    [
        (torch.bool, 0.5, True),
        (int8, -2.9, -2),
        (torch.uint8, -1, 255),
        (int64, HIGHEST, HIGHEST),
        (torch.uint64, -(2**63), 2**63),
        (torch.uint64, 1e19, 10**19),
        (torch.float16, -1e9, -math.inf),
        (torch.float32, 2 + 0j, 2),
    ],
)
def test_a_number_is_cast_to_fill(dtype, value, element):
    target = sevens(2, dtype=dtype)
    abi.call("InplaceFillScalar", target, value)
    assert target.tolist() == [element] * 2


def test_an_expanded_tensor_can_be_filled():
    column = sevens(3, 1)
    abi.call("InplaceOne", column[:2].expand(2, 1000))
    assert column.flatten().tolist() == [1, 1, 7]


def test_arange_takes_its_length_from_out():
    out = sevens(1, 1, 1, 3)  # As llama.cpp has it.
    abi.call("Arange", 1.0, 100.0, 2.0, out)
    assert out.flatten().tolist() == [1, 3, 5]


def test_arange_keeps_integers_beyond_doubles():
    out = sevens(2, dtype=int64)
    abi.call("Arange", HIGHEST - 2, HIGHEST, 1, out)
    assert out.tolist() == [HIGHEST - 2, HIGHEST - 1]


def test_linspace_meets_both_ends():
    out = sevens(1000, dtype=torch.float64)
    abi.call("Linspace", 0.1, 0.7, 1000, out)
    assert (out[0], out[-1]) == (0.1, 0.7)

"""Matrix products: refusals, corner values, the habits of clients, and each way to cut the work."""

import math

import pytest
import torch

from . import abi, dtypes
from .case import Recipe
from .compare import compare
from .samplers import matmul as samplers

OPERATORS = {operator.name: operator for operator in abi.OPERATORS}


def ones(*shape, dtype=torch.float32):
    return torch.ones(shape, dtype=dtype)


def whole_numbers(*shape, dtype=torch.float32, limit=8):
    """Their products and sums are exact."""
    random = torch.Generator().manual_seed(math.prod(shape))
    return torch.randint(-limit, limit, shape, generator=random).to(dtype)


OUT = object()
BYTES = ones(64, 3, dtype=torch.int8)
LONGS = ones(2, 2, dtype=torch.int64)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("Mm", (ones(2, 4), ones(5, 3), OUT, 0), "inner extents 4 and 5"),
        ("Mm", (ones(1, 2, 4), ones(4, 3), OUT, 0), "self has rank 3, but needs 2"),
        ("Mm", (ones(3, 4), ones(4, 2), OUT, 0), r"result has \[3, 2\]"),
        ("Mm", (ones(2, 4), ones(4, 3), OUT, 5), "cubeMathType is 5"),
        ("Mm", (ones(2, 4, dtype=torch.cfloat), ones(4, 3), OUT, 0), "not implemented"),
        ("Matmul", (ones(), ones(4, 3), OUT, 0), "self has rank 0"),
        ("BatchMatMul", (ones(2, 1, 4), ones(3, 4, 3), OUT, 0), "batch axes"),
        ("Ger", (ones(2, 1), ones(3), OUT), "self has rank 2"),
        ("Addr", (ones(2), ones(2), ones(3), 1, 1, OUT), "cannot be broadcast"),
        ("InplaceAddr", (OUT, ones(1), ones(3), 1, 1), r"needs \[1, 3\]"),
        ("Addmm", (ones(2), ones(2, 4), ones(4, 3), 1, 1, OUT, 0), "cannot be broadcast"),
        ("Addmm", (ones(3), ones(2, 4), ones(4, 3), 1j, 1, OUT, 0), "beta has dtype COMPLEX"),
        ("Addmm", (LONGS, LONGS, LONGS, 1, math.nan, OUT, 0), "alpha is nan"),
        ("InplaceBaddbmm", (OUT, ones(1, 2, 4), ones(1, 4, 3), 1, 1, 0), r"needs \[1, 2, 3\]"),
        ("Addbmm", (ones(3), ones(1, 2, 4), ones(2, 4, 3), 1, 1, OUT, 0), "batch2 has 2 matrices"),
        ("TriangularSolve", (ones(2, 3), ones(2, 3), *[False] * 3, OUT, ones(2, 2)), "square"),
        *(
            ("WeightQuantBatchMatmulV2", (ones(2, 64), *middle, OUT), words)
            for middle, words in [
                ((ones(64, 3), ones(2, 3), *[None] * 4, 32), "weight has dtype FLOAT"),
                ((BYTES, ones(1, 3), *[None] * 4, 32), r"needs \[2, 3\]"),
                ((BYTES, ones(1, 3), *[None] * 4, -1), "antiquantGroupSize is -1"),
                ((BYTES, ones(3), None, ones(3), None, None, 0), "quantScale is given"),
            ]
        ),
    ],
)
def test_refusals(name, arguments, words):
    out = torch.full((2, 3), 7.0)
    with pytest.raises(abi.Refused, match=f"161002.*{words}"):
        abi.call(name, *(out if each is OUT else each for each in arguments))
    assert (out == 7).all()


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
def test_beta_zero_ignores_nan(dtype):
    nans, out = torch.full((20, 3), math.nan, dtype=dtype), ones(20, 3, dtype=dtype)
    factors = ones(20, 4, dtype=dtype), ones(4, 3, dtype=dtype)
    abi.call("Addmm", nans, *factors, 0, 2, out, 0)
    abi.call("InplaceAddmm", nans, *factors, 0, 2, 0)
    assert (out == 8).all()
    assert (nans == 8).all()


def test_addr_ignores_nan_for_beta_zero_but_not_for_alpha_zero():
    out = ones(2, 1)
    abi.call("Addr", torch.tensor(math.nan), torch.tensor([1, math.nan]), ones(1), 0, 0, out)
    assert out[0] == 0
    assert out[1].isnan()


@pytest.mark.parametrize("rows", [1, 40])
def test_zero_times_infinity_is_nan(rows):
    out = ones(rows, 50)
    abi.call("Mm", torch.zeros(rows, 9), torch.full((9, 50), math.inf), out, 0)
    assert out.isnan().all()


def test_an_empty_result_ends_the_work():
    out = torch.empty(2**40, 0, 3)
    abi.call("BatchMatMul", torch.empty(2**40, 0, 4), ones(1, 4, 3), out, 0)


def test_a_long_dot_loses_little():
    terms, out = torch.full((3_000_000,), 0.1), torch.empty(())
    abi.call("Dot", terms, ones(len(terms)), out)
    assert out.item() == pytest.approx(terms.double().sum().item(), rel=2e-5)


@pytest.mark.parametrize(
    ("rows", "depth", "columns"),
    [
        (300, 300, 530),  # several tiles, each of several blocks
        (20, 9000, 30),  # one tile, in parts of its depth
        (1, 300_000, 1),
        (2, 700, 4200),  # few rows
        (16, 2100, 50),
        (4200, 300, 2),  # few columns
    ],
)
@pytest.mark.parametrize("dtype", [torch.float32, torch.float16, torch.int64], ids=str)
def test_each_way_to_cut(monkeypatch, dtype, rows, depth, columns):
    monkeypatch.setattr(samplers, "_extents", lambda *_: (rows, depth, columns))
    for i, plain in enumerate((True, True, False) if dtype.is_floating_point else (False,)):
        compare(OPERATORS["Addmm"], Recipe(dtype, plain=plain), f"cut {depth} {i}")


def test_grouped_heads_share_a_transposed_half_weight():
    """As llama.cpp calls Matmul for attention."""
    queries, cache = whole_numbers(2, 3, 1, 64), whole_numbers(2, 1, 90, 64, dtype=torch.half)
    out = torch.empty(2, 3, 1, 90)
    abi.call("Matmul", queries, cache.mT, out, 1)
    assert torch.equal(out, queries @ cache.mT.float())


@pytest.mark.parametrize("rows", [1, 2, 5, 40])
@pytest.mark.parametrize(
    ("depth", "group", "skipped"),
    [(4160, 32, 64), (128, 64, 2), (32, 0, 0), (64, 32, 1), (7, 2, 3)],
)
def test_weights_of_four_bits(monkeypatch, rows, depth, group, skipped):
    monkeypatch.setitem(dtypes.ACL_CODE, torch.int4, 29)
    columns = 21
    integers = whole_numbers(columns, depth, dtype=torch.int64)
    # PyTorch counts a byte for each element, so half of this storage is spare.
    nibbles = torch.zeros(2 * (skipped + integers.numel()), dtype=torch.uint8)
    nibbles[skipped:][: integers.numel()] = integers.flatten() & 15
    packed = (nibbles[::2] | nibbles[1::2] << 4).view(torch.int4)
    weight = packed.as_strided((depth, columns), (1, depth), skipped)
    scales = whole_numbers(columns, -(-depth // (group or depth)), dtype=torch.half).T / 4
    x, y = whole_numbers(rows, depth, dtype=torch.half), torch.empty(rows, columns)
    expected = x.float() @ (
        integers.T * scales.float().repeat_interleave(group or depth, 0)[:depth]
    )

    operator = OPERATORS["WeightQuantBatchMatmulV2"]
    names = (parameter.name for parameter in operator.parameters)
    arguments = dict(zip(names, (x, weight, scales, *[None] * 4, group, y), strict=True))
    with abi.prepared(operator, arguments) as launch:
        for instruction_set in abi.INSTRUCTION_SETS:
            y.fill_(math.nan)
            launch(instruction_set, 2)
            assert torch.equal(y, expected), instruction_set

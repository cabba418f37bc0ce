"""Sorts, selections and searches: their refusals and their corners."""

import math

import pytest
import torch
from torch import ones, tensor

from . import abi

NAN, INF = math.nan, math.inf
MATRIX = ones(2, 3)
VOCABULARY = 50_257


def sevens(*shape, dtype=torch.float32):
    return torch.full(shape, 7, dtype=dtype)


@pytest.mark.parametrize(
    ("name", "arguments", "outputs", "words"),
    [
        ("Sort", (MATRIX, True, 2, False), [sevens(2, 3), sevens(2, 3)], "dim is 2"),
        ("Sort", (MATRIX, True, 1, False), [sevens(2, 3), sevens(3, 2)], "indices has shape"),
        ("Argsort", (MATRIX, 1, False), [sevens(2, 3, dtype=torch.bool)], "out has dtype BOOL"),
        ("Argsort", (MATRIX.cfloat(), 1, False), [sevens(2, 3)], "not implemented"),
        ("Topk", (MATRIX, 4, 1, True, True), [sevens(2, 4), sevens(2, 4)], "k is 4"),
        ("Topk", (MATRIX, -1, 1, True, True), [sevens(2), sevens(2)], "k is -1"),
        ("Kthvalue", (MATRIX, 0, 1, False), [sevens(2), sevens(2)], "k is 0"),
        ("ArgMax", (ones(2, 0), 1, False), [sevens(2)], "at least one element"),
        ("Median", (ones(0).long(),), [sevens()], "self is empty"),
        ("Unique", (tensor([1, 2]), True, False), [sevens(1), sevens(0)], "the result has 2"),
        ("Unique", (MATRIX, True, False), [sevens(12)[::2], sevens(0)], "must be contiguous"),
        ("Unique", (MATRIX, True, True), [sevens(6), sevens(0)], "inverseOut has shape"),
        ("UniqueDim", (ones(2, 0), True, True, 0), [sevens(2) for _ in range(3)], "its slices"),
        ("SearchSorted", (MATRIX, ones(3, 1), False, False, None), [sevens(3)], "last axis"),
        ("SearchSorteds", (ones(2), 1, False, False, tensor([0, 2])), [sevens()], r"sorter\[1\]"),
        ("Equal", (MATRIX, MATRIX), [sevens(2)], "out has shape"),
    ],
)
def test_refusals(name, arguments, outputs, words):
    with pytest.raises(abi.Refused, match=f"161002.*{words}"):
        abi.call(name, *arguments, *outputs)
    assert all((out == sevens(dtype=out.dtype)).all() for out in outputs)


def test_nan_sorts_last_and_zeros_keep_their_order():
    row, values, indices = tensor([-NAN, 0.0, INF, -0.0, NAN, 0.0, -1]), sevens(7), sevens(7)
    abi.call("Sort", row, True, 0, False, values, indices)
    assert indices.tolist() == [6, 1, 3, 5, 2, 0, 4]
    assert values.signbit().tolist() == [True, False, True, False, False, True, False]
    abi.call("Argsort", row, 0, True, indices)
    assert indices.tolist() == [0, 4, 2, 1, 3, 5, 6]


@pytest.mark.parametrize(("name", "winner"), [("ArgMax", 2), ("ArgMin", -2)])
@pytest.mark.parametrize("place", [0, 127, 128, 1024, VOCABULARY - 2])
def test_the_first_nan_wins_and_else_the_first_of_equals(name, winner, place):
    row, out = ones(1, 1, 1, VOCABULARY), sevens(1, 1, 1, dtype=torch.int32)  # As llama.cpp has it.
    row[..., [place, -1]] = winner
    abi.call(name, row, 3, False, out)
    assert out == place
    row[..., -1] = NAN
    abi.call(name, row, 3, False, out)
    assert out == VOCABULARY - 1


@pytest.mark.parametrize("k", [1, 50, 3000, 4000])
@pytest.mark.parametrize("trend", [-1, 0, 1])
def test_topk_of_a_vocabulary(k, trend):
    noise = torch.randn(VOCABULARY, generator=torch.Generator().manual_seed(k))
    logits = (noise + trend * torch.arange(VOCABULARY)).bfloat16()
    values, indices = sevens(k), sevens(k, dtype=torch.int64)
    abi.call("Topk", logits, k, -1, True, True, values, indices)
    assert torch.equal(indices, logits.topk(k).indices)
    assert torch.equal(values, logits[indices].float())


@pytest.mark.parametrize("repeats", [1, 100])
def test_integers_are_ordered_over_their_whole_range(repeats):
    row = tensor([2**63 - 1, 2**53 + 1, 2**53, -(2**63), -1]).repeat(repeats)
    for k in (1, 2, len(row)):
        for largest in (False, True):
            values, indices = sevens(k, dtype=row.dtype), sevens(k, dtype=row.dtype)
            abi.call("Topk", row, k, 0, largest, True, values, indices)
            assert torch.equal(indices, row.topk(k, largest=largest).indices)


def with_ties(length, dtype):
    draws = torch.Generator().manual_seed(length)
    return torch.randint(min(length // 2, 100), (length,), generator=draws).to(dtype)


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.int64, torch.bool])
@pytest.mark.parametrize("length", [17, 1000, 32767, 32768])
@pytest.mark.parametrize("stable", [False, True])
def test_sort_orders_ties_as_pytorch_does(dtype, length, stable):
    row, indices = with_ties(length, dtype), sevens(length, dtype=torch.int64)
    for descending in (False, True):
        abi.call("Sort", row, stable, 0, descending, sevens(length), indices)
        assert torch.equal(indices, row.argsort(stable=stable, descending=descending))


@pytest.mark.parametrize("length", [5, 191, 192, 5000])
def test_selections_choose_among_ties_as_pytorch_does(length):
    row = with_ties(length, torch.float32)
    for k in (1, 3, length // 2, length):
        indices = sevens(k, dtype=torch.int64)
        abi.call("Topk", row, k, 0, True, True, sevens(k), indices)
        assert torch.equal(indices, row.topk(k).indices)
        abi.call("Kthvalue", row, k, 0, False, sevens(), indices[0])
        assert indices[0] == row.kthvalue(k).indices


def test_topk_sees_a_tie_between_the_last_taken_and_the_first_left():
    row, indices = tensor([1.0, 1, 1, 1, 2]), sevens(2, dtype=torch.int64)
    abi.call("Topk", row, 2, 0, True, True, sevens(2), indices)
    assert indices.tolist() == row.topk(2).indices.tolist() != [4, 0]


def test_unique_packs_its_results_and_tells_nan_apart():
    values, counts = sevens(6), sevens(6)
    row = tensor([NAN, 3, 0.0, NAN, -0.0, 3])
    abi.call("Unique2", row, True, False, True, values, sevens(0), counts)
    assert values.nan_to_num(-1).tolist() == [0, 3, -1, -1, 7, 7]
    assert counts.tolist() == [2, 2, 1, 1, 7, 7]


@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        (tensor([0.0]), tensor([-0.0]), True),
        (tensor([NAN]), tensor([NAN]), False),
        (tensor([2**53]), tensor([2**53 + 1]), False),
        (tensor([2], dtype=torch.uint8).view(torch.bool), tensor([True]), True),
        (ones(0, 2), ones(2, 0), False),
    ],
)
def test_equal(a, b, expected):
    out = tensor([not expected])
    abi.call("Equal", a, b, out)
    assert out.item() is expected

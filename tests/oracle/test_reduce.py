"""Reductions and scans: their refusals and their corners."""

import math

import pytest
import torch
from torch import float32, int64, ones, tensor, zeros

from . import abi

NAN, INF = math.nan, math.inf
MATRIX, EMPTY = ones(2, 3), ones(2, 0)


def result(name, *arguments, shape=(), dtype=float32):
    out = torch.full(shape, 7, dtype=dtype)
    abi.call(name, *arguments, out)
    return out


@pytest.mark.parametrize(
    ("name", "arguments", "shape", "words"),
    [
        ("Mean", (MATRIX, [2], False, float32), (2,), r"dims\[0\] is 2"),
        ("Mean", (MATRIX, [1, -1], False, float32), (2,), "a second time"),
        ("Mean", (MATRIX, [1], False, int64), (2,), "needs a floating-point type"),
        ("Mean", (MATRIX, [1], False, float32), (3,), r"the result has \[2\]"),
        ("Mean", (MATRIX.cfloat(), [1], False, float32), (2,), "not implemented"),
        ("ProdDim", (MATRIX, -(2**63), False, float32), (2,), "dim is -9223372036854775808"),
        ("Max", (EMPTY,), (), "at least one element"),
        ("Amin", (EMPTY, [1], False), (2,), "at least one element"),
        ("Std", (MATRIX.long(), [], 1, False), (), "self has dtype INT64"),
        ("Norm", (EMPTY, INF, [1], False), (2,), "at least one element"),
        ("Norm", (MATRIX, 2j, [1], False), (2,), "p has dtype COMPLEX128"),
        ("Cumsum", (MATRIX, 2, float32), (2, 3), "dim is 2"),
        ("Cumsum", (MATRIX, 0, float32), (3, 2), "out has shape"),
        ("Cumprod", (MATRIX, 0.5, float32), (2, 3), "dim is 0.5"),
        ("Bincount", (tensor([0, 3]), None, 0), (3,), r"self\[1\] is 3"),
        ("Bincount", (tensor([-1]), None, 0), (3,), r"self\[0\] is -1"),
        ("Bincount", (tensor([0]), None, 4), (3,), r"the result has \[4\]"),
        ("Bincount", (tensor([0]), ones(2), 0), (1,), "weights has shape"),
        ("Histc", (MATRIX, 0, 0, 1), (0,), "bins is 0"),
        ("Histc", (MATRIX, 2, 1, 0), (2,), "in order"),
        ("Histc", (tensor([0, INF]), 2, 0, 0), (2,), "finite range"),
    ],
)
def test_refusals(name, arguments, shape, words):
    out = torch.full(shape, 7.0)
    with pytest.raises(abi.Refused, match=f"161002.*{words}"):
        abi.call(name, *arguments, out)
    assert (out == 7).all()


@pytest.mark.parametrize(("dtype", "mean"), [(float32, 2.0**23), (torch.float64, 2.0**40)])
@pytest.mark.parametrize("columns", [1, 40])
def test_variance_survives_a_large_mean(dtype, mean, columns):
    values = (tensor([-1, 1], dtype=dtype) + mean).repeat(50_000)[:, None].repeat(1, columns)
    assert (result("VarCorrection", values, [0], 0, False, shape=(columns,)) == 1).all()


def test_integers_beyond_doubles_stay_exact():
    values = tensor([2**53, 2**53 + 1, 2**53 - 1])
    assert result("Max", values, dtype=int64) == 2**53 + 1
    assert result("Min", -values, dtype=int64) == -(2**53) - 1
    assert result("Prod", tensor([2**53 + 1, 3]), int64, dtype=int64) == 3 * 2**53 + 3
    assert result("Cumsum", values, 0, int64, shape=(3,), dtype=int64)[1] == 2**54 + 1


@pytest.mark.parametrize("place", [0, 5, 77, 99])
def test_extremes_of_zeros_and_nan_are_the_same_anywhere(place):
    values = zeros(100)
    values[place] = -0.0
    assert result("Min", values).signbit()
    assert not result("Max", -values).signbit()
    values[place] = NAN
    assert result("Min", values).isnan()
    assert result("Max", values).isnan()


def test_reductions_of_no_elements():
    assert result("Prod", EMPTY, float32) == 1
    assert result("All", EMPTY, [], False) == 1
    assert result("Any", EMPTY, [], False) == 0
    assert result("Norm", EMPTY, 2, [], False) == 0
    assert result("LogSumExp", EMPTY, [], False) == -INF
    assert result("Mean", EMPTY, [], False, float32).isnan()
    assert result("Std", EMPTY, [], -1, False).isnan()


def test_empty_tensors_with_huge_extents_take_no_time():
    huge = torch.empty(2**40, 0, 2**20)
    result("Std", huge, [0], 1, False, shape=(0, 2**20))
    result("LogSumExp", huge, [2], False, shape=(2**40, 0))
    result("Cumsum", huge, 0, float32, shape=huge.shape)


def test_log_sum_exp_of_large_and_infinite_rows():
    rows = tensor([[1e4, 1e4], [-INF, -INF], [INF, 0], [-INF, 3]])
    assert torch.equal(result("LogSumExp", rows, [1], False, shape=(4,)), rows.logsumexp(1))


def test_nansum_drops_nan_before_a_cast_to_integers():
    assert result("ReduceNansum", tensor([1.5, NAN, 2.5]), [], False, int64, dtype=int64) == 3


def test_running_sums_of_16_bit_floats_do_not_stall():
    terms = ones(4096, dtype=torch.bfloat16)
    assert result("Cumsum", terms, 0, terms.dtype, shape=(4096,), dtype=terms.dtype)[-1] == 4096


@pytest.mark.parametrize(
    ("terms", "dtype"), [([1e5, 4 - 1e5], torch.float16), ([257.0, -253.0], torch.bfloat16)]
)
def test_a_mean_does_not_narrow_its_terms(terms, dtype):
    assert result("Mean", tensor(terms), [], False, dtype, dtype=dtype) == 2


@pytest.mark.parametrize("dtype", [torch.int32, int64])
def test_a_histogram_counts_the_tokens_of_each_expert(dtype):
    experts = tensor([0, 3, 3, 1, 4, -1], dtype=dtype)
    assert result("Histc", experts, 4, 0, 3, shape=(4,), dtype=dtype).tolist() == [1, 1, 0, 2]

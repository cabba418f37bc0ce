"""Random numbers: refusals, the generator, and the distributions. Every seed is fixed."""

import itertools
import math

import numpy as np
import pytest
import torch
from torch import ones, tensor

from . import philox
from .abi import call
from .refused import assert_refused

STREAM = 1234, 12
COUNT = 1 << 18


def drawn(name, dtype, *options, stream=STREAM):
    out = torch.empty(COUNT, dtype=dtype)
    call(name, out, *options, *stream)
    return out


def assert_frequencies(values, chances):
    """Pearson's statistic is within five deviations of its mean."""
    expected = len(values) * torch.as_tensor(chances, dtype=torch.float64)
    counts = values.long().bincount(minlength=len(expected))
    assert not counts[expected == 0].any()
    freedom = int(expected.count_nonzero()) - 1
    statistic = ((counts - expected) ** 2 / expected)[expected > 0].sum()
    assert abs(statistic - freedom) < 5 * math.sqrt(2 * freedom)


def multinomial(weights, samples=1, replacement=True):
    return "Multinomial", tensor(weights), samples, replacement, *STREAM, ones(samples).long()


REFUSALS = {
    "from must not be larger": ("InplaceUniform", ones(2), 1, 0, *STREAM),
    "from is nan": ("InplaceUniform", ones(2), math.nan, 0, *STREAM),
    "difference must fit FLOAT16": ("InplaceUniform", ones(2).half(), -4e4, 4e4, *STREAM),
    "self has dtype INT32": ("InplaceNormal", ones(2).int(), 0, 1, *STREAM),
    "std is -1": ("InplaceNormal", ones(2), 0, -1, *STREAM),
    "std[1] is -1": ("NormalFloatTensor", 0, tensor([1.0, -1]), *STREAM, ones(2)),
    "mean has shape [3]": ("NormalTensorFloat", ones(3), 1, *STREAM, ones(2)),
    "from must be smaller": ("InplaceRandom", ones(2), 5, 5, *STREAM),
    "range must fit UINT8": ("InplaceRandom", ones(2).byte(), 0, 257, *STREAM),
    "range must fit UINT64": ("InplaceRandom", ones(2).to(torch.uint64), -1, 2, *STREAM),
    "range must fit BF16": ("InplaceRandom", ones(2).bfloat16(), 1025, 1027, *STREAM),
    "n is -1": ("Randperm", -1, *STREAM, ones(0)),
    "INT8 must hold": ("Randperm", 129, *STREAM, ones(129).char()),
    "BF16 must hold": ("Randperm", 258, *STREAM, ones(258).bfloat16()),
    "p is 1.5": ("InplaceBernoulli", ones(2), 1.5, *STREAM),
    "p[1] is nan": ("InplaceBernoulliTensor", ones(2), tensor([0, math.nan]), *STREAM),
    "17 elements need 3": ("DropoutGenMask", [17], 0.5, *STREAM, ones(2).byte()),
    "mask has 2 bytes": ("DropoutGenMask", [2**62] * 40, 0.5, *STREAM, ones(2).byte()),
    "no extent may be negative": ("DropoutGenMask", [-1, -1], 0.5, *STREAM, ones(2).byte()),
    "9 elements need 2": ("DropoutDoMask", ones(9), ones(1).byte(), 0.5, ones(9)),
    "weight -1 at 1": multinomial([1.0, -1]),
    "weight inf at 0": multinomial([math.inf, 1]),
    "weight nan at 0": multinomial([math.nan, 1]),
    "only zeros in row 0": multinomial([0.0, 0]),
    "self has 2 categories": multinomial([1.0, 1], 3, replacement=False),
    "samples is 0": multinomial([1.0, 1], 0),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusals(words):
    assert_refused(words, *REFUSALS[words])


@pytest.mark.parametrize(
    ("counter", "key", "wanted"),
    [
        ([0] * 4, [0] * 2, [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
        ([2**32 - 1] * 4, [2**32 - 1] * 2, [0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD]),
        (
            [0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344],
            [0xA4093822, 0x299F31D0],
            [0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1],
        ),
    ],
)
def test_the_reference_gives_the_known_answers_of_random123(counter, key, wanted):
    assert philox.block(counter, key).tolist() == wanted


def test_the_next_offset_shares_no_numbers():
    first, second = (drawn("InplaceUniform", torch.double, 0, 1, stream=(7, n)) for n in (0, 12))
    assert len(np.unique(np.concatenate([first, second]))) == 2 * COUNT
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.01


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=str)
def test_uniform_and_normal_distributions(dtype):
    assert_frequencies(drawn("InplaceUniform", dtype, -3, 97).double() + 3, [0.01] * 100)
    standard = (drawn("InplaceNormal", dtype, 2, 3).double() - 2) / 3
    assert_frequencies(torch.special.ndtr(standard) * 1000, [0.001] * 1000)
    # These are the two values of one transform.
    left, right = (torch.special.ndtr(standard.view(-1, 2, 16)) * 10).long().unbind(1)
    assert_frequencies((10 * left + right).flatten(), [0.01] * 100)


@pytest.mark.parametrize("limits", [(0, 1), (0.1, 0.3), (-1, 0), (1000.1, 1010)], ids=str)
@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16, torch.float32], ids=str)
def test_rounding_keeps_uniform_numbers_in_their_range(dtype, limits):
    values = drawn("InplaceUniform", dtype, *limits).double()
    assert limits[0] <= values.min() < values.max() < limits[1]


def test_integers_have_no_modulo_bias():
    # The remainder of 64 bits would give the first third half of all values.
    values = drawn("InplaceRandom", torch.int64, -(2**63), 2**62)
    assert_frequencies((values >> 60) + 8, [1 / 12] * 12)
    assert_frequencies(values % 3, [1 / 3] * 3)


def test_rounding_keeps_integers_in_their_range():
    values = drawn("InplaceRandom", torch.bfloat16, 1001, 1024).double()
    assert (values.min(), values.max()) == (1004, 1020)


def test_every_permutation_is_as_likely():
    orders = list(itertools.permutations(range(4)))
    out, found = ones(4).long(), []
    for offset in range(1200):
        call("Randperm", 4, 5, 12 * offset, out)
        found.append(orders.index(tuple(out.tolist())))
    assert_frequencies(tensor(found), [1 / 24] * 24)


def test_dropout_keeps_element_i_by_bit_i():
    out = ones(48)
    call("DropoutDoMask", ones(48), tensor([1, 0, 0, 128, 0, 6]).byte(), 0.75, out)
    assert out.nonzero().flatten().tolist() == [0, 31, 41, 42]
    assert out.max() == 4


def test_dropout_and_bernoulli_have_their_chances():
    mask, out = ones(COUNT // 8).byte(), ones(COUNT)
    call("DropoutGenMaskV2", [COUNT], 0.1, *STREAM, torch.float32, mask)
    call("DropoutDoMask", ones(COUNT), mask, 0.1, out)
    assert_frequencies(out != 0, [0.1, 0.9])
    assert_frequencies(drawn("InplaceBernoulli", torch.bool, 0.3), [0.7, 0.3])


@pytest.mark.parametrize("size", [5e-324, 1, 4e307])
def test_multinomial_follows_weights_of_any_size(size):
    chances = tensor([0, 0.1, 0.2, 0, 0.3, 0.4, 0], dtype=torch.double)
    weights, out = (chances * 10).round() * size, ones(20_000, 2).long()
    call("Multinomial", weights, 40_000, True, *STREAM, out.view(-1))
    assert_frequencies(out.view(-1), chances)
    call("Multinomial", weights.expand(20_000, 7), 2, False, *STREAM, out)
    pairs = (chances[:, None] * chances / (1 - chances[:, None])).fill_diagonal_(0)
    assert_frequencies(7 * out[:, 0] + out[:, 1], pairs.flatten())


def test_multinomial_picks_weights_of_zero_once_no_other_is_left():
    weights, out = tensor([0, 1e-30, 0, 0, 5]).expand(50, 5), ones(50, 4).long()
    call("Multinomial", weights, 4, False, *STREAM, out)
    for row in out.tolist():
        assert row[:2] == [4, 1]
        assert len({0, 2, 3} & set(row[2:])) == 2

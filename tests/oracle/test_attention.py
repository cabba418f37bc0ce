"""Attention: refusals, corner values, and the habits of clients."""

import math

import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention

from . import abi

OPERATORS = {operator.name: operator for operator in abi.OPERATORS}
UNLIMITED = 2**31 - 1


def normal(*shape, dtype=torch.float32):
    return torch.randn(shape, generator=torch.Generator().manual_seed(sum(shape))).to(dtype)


def call(name, **given):
    """What is not given is NULL, or 0."""
    parameters = OPERATORS[name].parameters
    abi.call(name, *(given.get(p.name, None if p.optional else 0) for p in parameters))


def flash(out, **changes):
    """As torch-npu calls it, by default on 3 queries and 5 keys."""
    statistics = {name: torch.empty(*out.shape[:3], 8) for name in ("softmaxMax", "softmaxSum")}
    arguments = {
        "query": normal(1, 2, 3, 4),
        "key": normal(1, 1, 5, 4),
        "value": normal(1, 1, 5, 4),
        "scaleValue": 0.5,
        "keepProb": 1,
        "preTokens": UNLIMITED,
        "nextTokens": UNLIMITED,
        "headNum": 2,
        "inputLayout": "BNSD",
        "prefix": [],
        "softmaxOut": torch.empty(0),
    }
    call("FlashAttentionScore", **arguments | statistics | changes, attentionOut=out)


def fused(out, **changes):
    """As llama.cpp calls it."""
    arguments = {
        "query": normal(1, 2, 3, 4),
        "key": [normal(1, 5, 1, 4)],
        "value": [normal(1, 5, 1, 4)],
        "numHeads": 3,
        "numKeyValueHeads": 1,
        "scaleValue": 0.5,
        "inputLayout": "BSND",
        "preTokens": 65535,
        "nextTokens": 65535,
    }
    call("FusedInferAttentionScoreV2", **arguments | changes, attentionOut=out)


def rotary(out, **changes):
    arguments = {"x": normal(1, 2, 3, 4), "cos": normal(4), "sin": normal(4)}
    call("RotaryPositionEmbedding", **arguments | changes, out=out)


@pytest.mark.parametrize(
    ("operator", "changes", "words"),
    [
        (flash, {"inputLayout": "NBSD"}, "must be BNSD"),
        (flash, {"inputLayout": "TND"}, "not implemented"),
        (flash, {"inputLayout": "BSH"}, "query has rank 4, but needs 3"),
        (flash, {"inputLayout": "BSH", "headNum": 0}, "headNum is 0"),
        (flash, {"headNum": 3}, "query has 2 heads"),
        (flash, {"key": normal(1, 0, 5, 4)}, "heads must divide"),
        (flash, {"key": normal(1, 1, 5, 0)}, "key has width 0"),
        (flash, {"value": normal(1, 1, 6, 4)}, "only their widths may differ"),
        (flash, {"query": normal(1, 2, 3, 4).double()}, "query has dtype DOUBLE"),
        (flash, {"pse": normal(1, 2, 3, 5)}, "pse is given"),
        (flash, {"prefix": [1]}, "prefix is given"),
        (flash, {"attenMask": normal(3, 5)}, "attenMask has dtype FLOAT"),
        (flash, {"attenMask": normal(3, 4) > 0}, "cannot be broadcast"),
        (flash, {"sparseMode": 2}, "without an attenMask"),
        (flash, {"sparseMode": 3, "attenMask": normal(3, 5) > 0}, r"and not \[2048, 2048\]"),
        (flash, {"sparseMode": 9}, "must be from 0 to 8"),
        (flash, {"keepProb": math.nan}, "keepProb is nan"),
        (flash, {"keepProb": 0.5}, "dropMask has 0 bytes, but needs 4"),
        (flash, {"softmaxSum": torch.empty(1, 2, 3, 1)}, "softmaxSum has shape"),
        (fused, {"key": [normal(1, 5, 1, 4)] * 2}, "key has 2 members"),
        (fused, {"numKeyValueHeads": 0}, "key has 1 heads"),
        (fused, {"pseShift": normal(1, 3, 2, 4)}, "cannot be broadcast"),
        (fused, {"blockTable": normal(1)}, "blockTable is given"),
        (fused, {"actualSeqLengthsKv": [3]}, "actualSeqLengthsKv is given"),
        (fused, {"sparseMode": 2}, "sparseMode is 2"),
        (fused, {"softmaxLseFlag": True}, "softmaxLseFlag is true"),
        (rotary, {"x": normal(1, 2, 4, 3)}, "must be even"),
        (rotary, {"cos": normal(2)}, "cannot be broadcast"),
        (rotary, {"mode": 2}, "not implemented"),
    ],
)
def test_refusals(operator, changes, words):
    out = torch.full((1, 2, 3, 4), 7.0)
    with pytest.raises(abi.Refused, match=f"161002.*{words}"):
        operator(out, **changes)
    assert (out == 7).all()


def test_scores_far_apart_do_not_overflow():
    query, key, value = 100 * normal(1, 2, 3, 4), 100 * normal(1, 1, 1500, 4), normal(1, 1, 1500, 6)
    out = torch.empty(1, 2, 3, 6)
    flash(out, query=query, key=key, value=value)
    expected = scaled_dot_product_attention(query, key, value, scale=0.5, enable_gqa=True)
    torch.testing.assert_close(out, expected)


@pytest.mark.parametrize("keys", [1, 1500])
@pytest.mark.parametrize("poison", [math.nan, math.inf])
def test_a_bad_score_spoils_only_its_query(keys, poison):
    query, out = normal(1, 2, 3, 4), torch.empty(1, 2, 3, 4)
    query[0, 1, 2, 0] = poison
    flash(out, query=query, key=normal(1, 1, keys, 4).abs(), value=normal(1, 1, keys, 4))
    assert out[0, 1, 2].isnan().all()
    assert out.isnan().sum() == 4


def test_one_token_against_a_long_strided_cache():
    """The window of 65535 tokens limits nothing, and the mask is one row for all heads."""
    keys = 70_000
    query, cache = normal(1, 1, 3, 16, dtype=torch.half), normal(1, keys, 2, 16, dtype=torch.half)
    key, value = cache[:, :, :1], cache[:, :, 1:]
    mask = torch.full((1, 1, 1, keys), -math.inf, dtype=torch.half)
    mask[..., 66_000:69_000] = 0
    out = torch.empty(1, 1, 3, 16)
    fused(out, query=query, key=[key], value=[value], pseShift=mask.expand(1, 3, 1, keys))
    operands = (each.transpose(1, 2).float() for each in (query, key, value))
    expected = scaled_dot_product_attention(*operands, mask.float(), scale=0.5, enable_gqa=True)
    torch.testing.assert_close(out, expected.transpose(1, 2))

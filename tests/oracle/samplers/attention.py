"""Samplers for spec/attention.toml. PyTorch gets operands as [batch, heads, sequence, width]."""

import dataclasses
import math

import numpy as np
import torch

from ..case import within
from ..layouts import broadcastable_to
from ..reference import complete
from ..values import Mix

_LAYOUTS = {
    "BNSD": lambda x: x,
    "BSND": lambda x: x.transpose(1, 2),
    "BSH": lambda x: x.transpose(1, 2).flatten(2),
    "SBH": lambda x: x.permute(2, 0, 1, 3).flatten(2),
}
_EPS = torch.finfo(torch.float32).eps


class _Heads:
    """Queries, keys and values: in DOUBLE for PyTorch, and in a layout for the library."""

    def __init__(self, case):
        rng, count = case.rng, case.recipe.count
        self.case, self.layout = case, rng.choice(list(_LAYOUTS))
        self.random = torch.Generator().manual_seed(rng.getrandbits(32))
        batch, key_heads, group = rng.choice((1, 1, 2)), rng.choice((1, 2)), rng.choice((1, 1, 3))
        width = rng.choice((1, 5, 16, 40, 64))
        value_width = rng.choice((width, width, 3, 48))
        queries, keys = (0 if rng.random() < 0.03 else rng.randint(1, 40) for _ in range(2))
        if count > 10_000:
            queries, keys = rng.choice(((1, 2500), (3, 1100), (70, 300), (200, 90), (270, 270)))
        self.scores = (batch, key_heads * group, queries, keys)
        self.scale = rng.choice((width**-0.5, 0.25, -0.5))
        self.query = self.draw(*self.scores[:3], width)
        self.key = self.draw(batch, key_heads, keys, width)
        self.value = self.draw(batch, key_heads, keys, value_width)

    def draw(self, *shape):
        return torch.randn(shape, generator=self.random).to(self.case.dtype).double()

    def flags(self, shape, chance):
        return torch.rand(shape, generator=self.random) < chance

    def mask(self):
        """True excludes. Some hide all keys from a query, and some the last keys from all."""
        rng, (*outer, queries, keys) = self.case.rng, self.scores
        mask = self.flags((*(rng.choice((1, n)) for n in outer), queries, keys), 0.3)
        mask |= self.flags((queries, 1), 0.1)
        mask[..., rng.choice((keys, rng.randint(0, keys))) :] = True
        return mask

    def given(self, values, dtype=None):
        return self.case.input(
            dtype or self.case.dtype, values.shape, values.to(dtype or self.case.dtype)
        )

    def placed(self, values, dtype=None):
        return self.given(_LAYOUTS[self.layout](values), dtype)

    def arguments(self):
        """With None for all that is optional."""
        absent = {each.name: None for each in self.case.operator.parameters if each.optional}
        tensors = {name: self.placed(getattr(self, name)) for name in ("query", "key", "value")}
        numbers = {"scaleValue": self.scale, "innerPrecise": self.case.rng.randrange(4)}
        return absent | tensors | numbers | {"inputLayout": self.layout}

    def expect(self, name, values, dtype=None, over=None):
        case = self.case
        if dtype is None:
            values, dtype = _LAYOUTS[self.layout](values), case.output_dtype(case.dtype)
        values = values.detach()
        out = case.output(dtype, case.output_shape(values.shape), over=over)
        largest = values.nan_to_num(0, 0, 0).abs().max() if values.numel() else 0
        case.expect(
            out, values, within(values, torch.full_like(values, 200 * _EPS * max(largest, 1)))
        )
        case.arguments[name], case.has_signed_zeros = out, False


def _draw_mask(heads):
    """The arguments, and which keys they exclude."""
    rng, (*_, queries, keys) = heads.case.rng, heads.scores
    mode = rng.choice((0, 0, 0, 1, 2, 2, 3, 4))
    before, after = (rng.choice((2**31 - 1, 2**63 - 1, rng.randint(-2, 20))) for _ in range(2))
    arguments = {"sparseMode": mode, "preTokens": before, "nextTokens": after}
    excluded = torch.zeros(heads.scores, dtype=torch.bool)
    if mode < 2 and rng.random() < 0.3:
        return arguments, excluded
    mask = heads.mask() if mode < 2 else torch.ones(1, 1, dtype=torch.bool)
    mask = mask[0, 0] if mask.dim() == 4 and rng.random() < 0.3 else mask
    arguments["attenMask"] = heads.given(mask, rng.choice((torch.bool, torch.uint8)))
    if mode < 2:
        excluded |= mask
    else:  # The triangle is not read, so one element can stand for its 4 MiB.
        arguments["attenMask"] = dataclasses.replace(
            arguments["attenMask"], shape=(2048, 2048), strides=(0, 0)
        )
    ahead = torch.arange(keys) - torch.arange(queries)[:, None] - (keys - queries) * (mode > 2)
    if mode in (2, 3):
        excluded |= ahead > 0
    elif mode != 1:
        excluded |= (ahead > after) | (ahead < -before)
    return arguments, excluded


def _forward(case):
    """Draws the inputs. Gives the result, and each query's largest score and sum."""
    heads = _Heads(case)
    masks, excluded = _draw_mask(heads)
    case.arguments = heads.arguments() | masks | {"headNum": heads.scores[1], "keepProb": 1.0}
    query, key, value = (x.requires_grad_() for x in (heads.query, heads.key, heads.value))
    group = query.shape[1] // key.shape[1]
    scores = heads.scale * query @ key.repeat_interleave(group, 1).mT
    scores = scores.masked_fill(excluded, -math.inf)
    largest = torch.nn.functional.pad(scores.detach(), (0, 1), value=-math.inf).amax(-1, True)
    weights = (scores - largest.nan_to_num(neginf=0)).exp()
    sums = weights.sum(-1, True)

    if case.rng.random() < 0.3:  # PyTorch's own takes no mask for dropout.
        kept, case.arguments["keepProb"] = heads.flags(heads.scores, 0.75), 0.75
        bits = torch.from_numpy(np.packbits(kept.numpy(), axis=None, bitorder="little"))
        case.arguments["dropMask"] = heads.given(bits, torch.uint8)
        out = (weights / sums.clamp(min=0.5) * kept / 0.75) @ value.repeat_interleave(group, 1)
    elif "dy" in (each.name for each in case.operator.parameters):
        out = (weights / sums.clamp(min=0.5)) @ value.repeat_interleave(group, 1)
    else:
        out = case.torch(
            query=query, key=key, value=value, attenMask=excluded, scaleValue=heads.scale
        )
    statistics = {"softmaxMax": largest, "softmaxSum": sums.detach()}
    return heads, out, {name: each.repeat(1, 1, 1, 8) for name, each in statistics.items()}


def flash_attention_score(case):
    heads, out, statistics = _forward(case)
    heads.expect("attentionOut", out, over=case.arguments["query"] if case.chance(0.15) else None)
    for name, values in statistics.items():
        heads.expect(name, values, torch.float32)


def flash_attention_score_grad(case):
    heads, out, statistics = _forward(case)
    dy = heads.draw(*out.shape)
    gradients = case.torch(
        attentionIn=out, query=heads.query, key=heads.key, value=heads.value, dy=dy
    )
    case.arguments |= {name: heads.given(each, torch.float32) for name, each in statistics.items()}
    # In FLOAT, so that its rounding does not hide an error.
    case.arguments |= {
        "dy": heads.placed(dy),
        "attentionIn": heads.placed(out.detach(), torch.float32),
    }
    for name, values in zip(("dq", "dk", "dv"), gradients, strict=True):
        heads.expect(name, values)


def fused_infer_attention_score_v2(case):
    heads, shift = _Heads(case), None
    case.arguments = arguments = heads.arguments()
    arguments |= {"key": [arguments["key"]], "value": [arguments["value"]], "softmaxLseFlag": False}
    arguments |= {"numHeads": heads.scores[1], "numKeyValueHeads": heads.key.shape[1]}
    arguments |= dict.fromkeys(("preTokens", "nextTokens"), case.rng.choice((0, 65535)))
    modes = ("sparseMode", "blockSize", "antiquantMode", "keyAntiquantMode", "valueAntiquantMode")
    arguments |= dict.fromkeys(modes, 0)
    if case.rng.random() < 0.8:
        mask = heads.mask()
        shift = heads.draw(*mask.shape).masked_fill(mask, -math.inf)
        arguments["pseShift"] = heads.given(shift)
    out = case.torch(
        query=heads.query,
        key=[heads.key],
        value=[heads.value],
        pseShift=shift,
        scaleValue=heads.scale,
    )
    heads.expect("attentionOut", out)


def rotary_position_embedding(case):
    width = case.rng.choice((0, 2, 6, 16, 64, 70)) or case.recipe.count // 2 * 2
    rows = case.shape() if not case.recipe.count else (2, case.recipe.count // (6 * width) + 1, 3)
    tables = {
        name: case.input(case.dtype, (*broadcastable_to(case.rng, rows), width), Mix.TAME)
        for name in ("cos", "sin")
    }
    x = case.input(case.dtype, (*rows, width), Mix.TAME)
    complete(case, ulps=2, scale=10_000, x=x, mode=case.rng.randrange(2), **tables)

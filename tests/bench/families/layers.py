"""Attention and convolution, forwards and backwards."""

from functools import partial

import torch
import torch.nn.functional as F

from ..workload import Group
from .case import BF16, F32, OUT, Case, case, randn, rows
from .products import KEEP_TYPE

WIDTH = 64
ALL_TOKENS = 2**31 - 1
UNMASKED, CAUSAL = 0, 2  # sparseMode


def _attention(
    batch: int, heads: int, tokens: int, causal: bool, dtype: torch.dtype
) -> tuple[Case, Case]:
    """The forward and the backward call. The latter includes the former, as PyTorch's does."""
    q, k, v, dy = randn(4, batch, heads, tokens, WIDTH, dtype=dtype)
    masks = (None, None, None, torch.ones(2048, 2048, dtype=torch.bool).triu(1) if causal else None)
    mode = CAUSAL if causal else UNMASKED
    settings = (None, WIDTH**-0.5, 1.0, ALL_TOKENS, ALL_TOKENS, heads, "BNSD", 0, mode)
    saved = (*torch.zeros(2, batch, heads, tokens, 8), None)
    attend = partial(F.scaled_dot_product_attention, is_causal=causal)
    forward = case(
        partial(attend, q, k, v), "FlashAttentionScore", q, k, v, *masks, *settings, *saved, OUT
    )
    leaves = [x.detach().requires_grad_() for x in (q, k, v)]
    both = case(
        lambda: torch.autograd.grad(attend(*leaves), leaves, dy),
        "FlashAttentionScoreGrad",
        *(q, k, v, dy, *masks, *saved, *forward.results, *settings, OUT, OUT, OUT, None),
    )
    return forward, Case([*forward.calls, *both.calls], both.results, both.expected, both.ways)


def attention(batch: int, heads: int, tokens: int, causal: bool, dtype: torch.dtype) -> Case:
    return _attention(batch, heads, tokens, causal, dtype)[0]


def attention_both_ways(batch: int, heads: int, tokens: int, dtype: torch.dtype) -> Case:
    return _attention(batch, heads, tokens, True, dtype)[1]


def _one_query(dtype: torch.dtype) -> Case:
    q, (k, v) = randn(1, 9, 1, WIDTH, dtype=dtype), randn(2, 1, 3, 1024, WIDTH, dtype=dtype)
    settings = (9, WIDTH**-0.5, ALL_TOKENS, ALL_TOKENS, "BNSD", 3, UNMASKED, 0, 0, 0, False, 0, 0)
    peer = partial(F.scaled_dot_product_attention, q, k, v, enable_gqa=True)
    return case(peer, "FusedInferAttentionScoreV2", q, [k], [v], *[None] * 21, *settings, OUT, None)


#: Channels in and out, the side of the image and of the kernel, the stride, and groups.
Layer = tuple[int, int, int, int, int, int]
LAYERS: dict[str, Layer] = {
    "stem": (3, 64, 224, 7, 2, 1),
    "3x3_56": (64, 64, 56, 3, 1, 1),
    "3x3_stride": (128, 256, 28, 3, 2, 1),
    "3x3_7": (512, 512, 7, 3, 1, 1),
    "1x1": (256, 64, 56, 1, 1, 1),
    "depthwise": (144, 144, 56, 3, 1, 144),
}


def convolution(layer: Layer, backward: bool, batch: int, dtype: torch.dtype) -> Case:
    inputs, outputs, side, kernel, stride, groups = layer
    x = randn(batch, inputs, side, side, dtype=dtype)
    weight = randn(outputs, inputs // groups, kernel, kernel, dtype=dtype)
    window = ([stride] * 2, [kernel // 2] * 2, [1, 1], False, [0, 0], groups)
    forward = partial(torch.convolution, x, weight, None, *window)
    if not backward:
        return case(forward, "Convolution", x, weight, None, *window, OUT, KEEP_TYPE)
    arguments = (torch.randn_like(forward()), x, weight, None, *window, [True, True, False])
    peer = partial(torch.ops.aten.convolution_backward, *arguments)
    return case(peer, "ConvolutionBackward", *arguments, KEEP_TYPE, OUT, OUT, None)


ATTENTION = Group(
    "Attention",
    rows(
        {
            "attention_gpt2": partial(attention, 2, 12, 512, True),
            "attention_vit": partial(attention, 4, 12, 197, False),
            "attention_1_query": _one_query,
            "attention_gpt2_both_ways": partial(attention_both_ways, 2, 12, 512),
        },
        *(F32, BF16),
    ),
)
CONVOLUTION = Group(
    "Convolution",
    rows(
        {
            f"conv_{name}{'_backward' * backward}": partial(convolution, layer, backward, 8)
            for backward in (False, True)
            for name, layer in LAYERS.items()
        },
        F32,
    )
    + rows({"conv_3x3_56": partial(convolution, LAYERS["3x3_56"], False, 8)}, BF16),
)

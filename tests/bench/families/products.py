"""Matrix products, with the shapes of GPT-2's and SmolLM2's layers."""

from functools import partial

import torch

from ..workload import Group
from .case import BF16, F16, F32, OUT, Case, case, randn, rows

KEEP_TYPE = 0  # cubeMathType


def _product(a: torch.Tensor, b: torch.Tensor) -> Case:
    return case(partial(torch.matmul, a, b), "Matmul", a, b, OUT, KEEP_TYPE, has_out=True)


def linear(tokens: int, inputs: int, outputs: int, dtype: torch.dtype) -> Case:
    return _product(randn(tokens, inputs, dtype=dtype), randn(outputs, inputs, dtype=dtype).T)


def _with_bias(tokens: int, inputs: int, outputs: int, dtype: torch.dtype) -> Case:
    shapes = ((outputs,), (tokens, inputs), (inputs, outputs))
    operands = [randn(*shape, dtype=dtype) for shape in shapes]
    peer = partial(torch.addmm, *operands)
    return case(peer, "Addmm", *operands, 1, 1, OUT, KEEP_TYPE, has_out=True)


def _weight_gradient(dtype: torch.dtype) -> Case:
    return _product(randn(512, 3072, dtype=dtype).T, randn(512, 768, dtype=dtype))


def _scores(dtype: torch.dtype) -> Case:
    queries, keys = randn(2, 48, 128, 64, dtype=dtype)
    return _product(queries, keys.mT)


def _values(dtype: torch.dtype) -> Case:
    return _product(randn(48, 128, 128, dtype=dtype), randn(48, 128, 64, dtype=dtype))


GROUP = Group(
    "Matrix products",
    rows(
        {"mm_128_rows": partial(linear, 128, 576, 1536), "mm_1_row": partial(linear, 1, 576, 1536)},
        *(F32, BF16, F16),
    )
    + rows(
        {
            "mm_512_rows": partial(linear, 512, 768, 3072),
            "mm_16_rows": partial(linear, 16, 576, 1536),
            "mm_1_row_logits": partial(linear, 1, 576, 49152),
            "mm_weight_gradient": _weight_gradient,
            "addmm_512_rows": partial(_with_bias, 512, 3072, 768),
            "addmm_1_row": partial(_with_bias, 1, 768, 3072),
            "bmm_scores": _scores,
            "bmm_values": _values,
        },
        *(F32, BF16),
    ),
)

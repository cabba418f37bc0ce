"""An operator or two of each remaining family, as models use them."""

from dataclasses import replace
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F

from ..workload import Group
from .case import BF16, F32, OUT, Case, case, function, randn, row
from .elements import EXPANDED, HIDDEN, LOGITS

aten = torch.ops.aten
WORDS = 50257
MEAN = 1  # reduction
POOL = ([3, 3], [2, 2], [1, 1], [1, 1], False)


def _embedding() -> Case:
    return function(torch.index_select, "IndexSelect", randn(WORDS, 768), 0, _tokens())


def _tokens() -> torch.Tensor:
    return torch.randint(WORDS, HIDDEN[:1])


def _embedding_backward() -> Case:
    arguments = (randn(*HIDDEN), _tokens(), WORDS, -1, False)
    peer = partial(aten.embedding_dense_backward, *arguments)
    return case(peer, "EmbeddingDenseBackward", *arguments, OUT)


def _index_add(dtype: torch.dtype) -> Case:
    x, source = randn(*HIDDEN, dtype=dtype), randn(256, HIDDEN[1], dtype=dtype)
    arguments = (x, 0, torch.randperm(len(x))[:256], source)
    return case(partial(torch.index_add, *arguments), "IndexAdd", *arguments, 1, OUT, has_out=True)


def _cast() -> Case:
    x = randn(*EXPANDED)
    return case(partial(x.to, BF16), "Cast", x, BF16, OUT)


def _pad() -> Case:
    arguments = (randn(8, 64, 56, 56), [1] * 4, 0)
    return case(partial(torch.constant_pad_nd, *arguments), "ConstantPadNd", *arguments, OUT)


def _fill() -> Case:
    x = randn(*EXPANDED)
    return Case(
        [("InplaceFillScalar", x, 2)], [x], [torch.full_like(x, 2)], {"": partial(x.fill_, 2)}
    )


def _swiglu() -> Case:
    x = randn(*EXPANDED)
    gate, up = x.chunk(2, -1)
    return case(lambda: F.silu(gate).mul_(up), "SwiGlu", x, -1, OUT)


def _topk() -> Case:
    arguments = (randn(8, WORDS), 50, -1, True, True)
    return case(partial(torch.topk, *arguments), "Topk", *arguments, OUT, OUT, has_out=True)


def sort(words: int) -> Case:
    x = randn(8, words)
    peer = partial(torch.sort, x, stable=True, descending=True)
    return case(peer, "Sort", x, True, -1, True, OUT, OUT, has_out=True)


def _cumsum() -> Case:
    x = torch.rand(8, WORDS)
    return case(partial(torch.cumsum, x, -1), "Cumsum", x, -1, F32, OUT, has_out=True)


def _random(name: str, method: str, *parameters: float) -> Case:
    x = torch.zeros(EXPANDED)
    expected = getattr(x.clone(), method)(*parameters)
    ways = {"": partial(getattr(x, method), *parameters)}
    arguments: list[Any] = [x, *parameters, 1, 0]
    work = Case([(name, *arguments)], [x], [expected], ways)
    return replace(work, digest=lambda sample: torch.stack(torch.std_mean(sample)).to(BF16))


def _nll_loss_backward() -> Case:
    x, labels, one = randn(*LOGITS), _tokens()[: LOGITS[0]], torch.ones(())
    arguments = (one, x, labels, torch.ones(WORDS), MEAN, -100, one * len(x))
    return case(partial(aten.nll_loss_backward, *arguments), "NLLLossBackward", *arguments, OUT)


def _mse_loss() -> Case:
    x, y = randn(2, *HIDDEN)
    return case(partial(F.mse_loss, x, y), "MseLoss", x, y, MEAN, OUT)


def _max_pool() -> Case:
    x = randn(8, 64, 112, 112)
    peer = partial(aten.max_pool2d_with_indices, x, *POOL)
    return case(peer, "MaxPool2dWithIndices", x, *POOL, OUT, OUT)


def _max_pool_backward() -> Case:
    x = randn(8, 64, 112, 112)
    dy, indices = aten.max_pool2d_with_indices(x, *POOL)
    peer = partial(aten.max_pool2d_with_indices_backward, dy, x, *POOL, indices)
    return case(peer, "MaxPool2dWithIndicesBackward", dy, x, indices, *POOL, OUT)


def _bilinear() -> Case:
    arguments = (randn(8, 64, 28, 28), [56, 56], False)
    peer = partial(aten.upsample_bilinear2d.default, *arguments)
    return case(peer, "UpsampleBilinear2d", *arguments, 0.0, 0.0, OUT)


GROUP = Group(
    "Other families",
    [
        row("compare", lambda: function(torch.gt, "GtScalar", randn(*EXPANDED), 0)),
        row("erfinv", lambda: function(torch.erfinv, "Erfinv", torch.rand(HIDDEN) * 1.9 - 0.95)),
        row("swiglu", _swiglu),
        row("cast", _cast),
        row("cat", lambda: function(torch.cat, "Cat", [randn(12, n, 64) for n in (511, 1)], 1)),
        row("pad", _pad),
        row("fill", _fill),
        row("embedding", _embedding),
        row("embedding_backward", _embedding_backward),
        row("index_add_f32", partial(_index_add, F32)),
        row("index_add_bf16", partial(_index_add, BF16)),
        row("topk", _topk),
        row("sort", partial(sort, WORDS)),
        row("cumsum", _cumsum),
        row("normal", partial(_random, "InplaceNormal", "normal_", 0.0, 1.0)),
        row("bernoulli", partial(_random, "InplaceBernoulli", "bernoulli_", 0.9)),
        row("nll_loss_backward", _nll_loss_backward),
        row("mse_loss", _mse_loss),
        row("max_pool", _max_pool),
        row("max_pool_backward", _max_pool_backward),
        row("upsample_bilinear", _bilinear),
    ],
)

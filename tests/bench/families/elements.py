"""Pointwise operators, reductions, softmax and norms, on GPT-2's and ResNet's activations."""

from collections.abc import Callable
from functools import partial

import torch
import torch.nn.functional as F

from ..parameters import Shape
from ..workload import Group
from .case import BF16, F16, F32, OUT, Case, case, function, randn, rows

aten = torch.ops.aten
HIDDEN, EXPANDED = (1024, 768), (1024, 3072)
SCORES, LOGITS = (2, 12, 512, 512), (128, 50257)
FEATURES = (8, 64, 56, 56)
EPSILON = 1e-5
Maker = Callable[[torch.dtype], Case]


def unary(peer: Callable[..., object], name: str, shape: Shape, dtype: torch.dtype) -> Case:
    return function(peer, name, randn(*shape, dtype=dtype))


def add(shape: Shape, other: Shape, dtype: torch.dtype) -> Case:
    x, y = randn(*shape, dtype=dtype), randn(*other, dtype=dtype)
    return case(partial(torch.add, x, y), "Add", x, y, 1, OUT, has_out=True)


def _relu(dtype: torch.dtype) -> Case:
    x = randn(*FEATURES, dtype=dtype)
    return case(partial(torch.clamp_min, x, 0), "Relu", x, OUT, has_out=True)


def _gelu_backward(dtype: torch.dtype) -> Case:
    dy, x = randn(*EXPANDED, dtype=dtype), randn(*EXPANDED, dtype=dtype)
    return case(partial(aten.gelu_backward, dy, x), "GeluBackward", dy, x, OUT)


def _where(dtype: torch.dtype) -> Case:
    causal = torch.ones(SCORES[-2:], dtype=torch.bool).tril()
    lowest = torch.tensor(-1e4, dtype=dtype)
    return function(torch.where, "SWhere", causal, randn(*SCORES, dtype=dtype), lowest)


def reduction(name: str, shape: Shape, dims: list[int], dtype: torch.dtype) -> Case:
    x, peer = randn(*shape, dtype=dtype), {"ReduceSum": torch.sum, "Mean": torch.mean}[name]
    return case(partial(peer, x, dims), name, x, dims, False, dtype, OUT, has_out=True)


def _norm(dtype: torch.dtype) -> Case:
    x = randn(*EXPANDED, dtype=dtype)
    return case(partial(torch.linalg.vector_norm, x), "Norm", x, 2, [0, 1], False, OUT)


def _argmax(dtype: torch.dtype) -> Case:
    return function(torch.argmax, "ArgMax", randn(*LOGITS, dtype=dtype), 1, False)


def softmax(shape: Shape, dtype: torch.dtype) -> Case:
    return function(torch.softmax, "Softmax", randn(*shape, dtype=dtype), -1)


def _log_softmax(dtype: torch.dtype) -> Case:
    return function(torch.log_softmax, "LogSoftmax", randn(*LOGITS, dtype=dtype), -1)


def _softmax_backward(dtype: torch.dtype) -> Case:
    dy, y = randn(*SCORES, dtype=dtype), randn(*SCORES, dtype=dtype).softmax(-1)
    peer = partial(aten._softmax_backward_data, dy, y, -1, dtype)
    return case(peer, "SoftmaxBackward", dy, y, -1, OUT)


def layer_norm(shape: Shape, dtype: torch.dtype) -> Case:
    weight, bias = randn(2, shape[-1], dtype=dtype)
    arguments = (randn(*shape, dtype=dtype), shape[-1:], weight, bias, EPSILON)
    return case(
        partial(torch.native_layer_norm, *arguments), "LayerNorm", *arguments, OUT, OUT, OUT
    )


def _layer_norm_backward(dtype: torch.dtype) -> Case:
    (dy, x), (weight, bias) = randn(2, *HIDDEN, dtype=dtype), randn(2, HIDDEN[-1], dtype=dtype)
    _, mean, rstd = torch.native_layer_norm(x, HIDDEN[-1:], weight, bias, EPSILON)
    arguments = (dy, x, HIDDEN[-1:], mean, rstd, weight, bias, [True] * 3)
    peer = partial(aten.native_layer_norm_backward, *arguments)
    # PyTorch adds up the gradients of 16-bit parameters in 16 bits, so only the first is compared.
    return case(peer, "LayerNormBackward", *arguments, OUT, weight.clone(), bias.clone())


def _rms_norm(dtype: torch.dtype) -> Case:
    x, weight = randn(*HIDDEN, dtype=dtype), randn(HIDDEN[-1], dtype=dtype)
    peer = partial(F.rms_norm, x, HIDDEN[-1:], weight, EPSILON)
    return case(peer, "RmsNorm", x, weight, EPSILON, OUT, None)


def _group_norm(dtype: torch.dtype) -> Case:
    (weight, bias), (n, c, h, w) = randn(2, FEATURES[1], dtype=dtype), FEATURES
    arguments = (randn(*FEATURES, dtype=dtype), weight, bias, n, c, h * w, 32, EPSILON)
    return case(
        partial(torch.native_group_norm, *arguments), "GroupNorm", *arguments, OUT, OUT, OUT
    )


def _batch_norm(shape: Shape, training: bool, dtype: torch.dtype) -> Case:
    weight, bias, mean, variance, *saved = torch.rand(6, shape[1]) + 1
    arguments = (randn(*shape, dtype=dtype), weight, bias, mean, variance, training, 0.1, EPSILON)
    return case(partial(torch.native_batch_norm, *arguments), "BatchNorm", *arguments, OUT, *saved)


def _batch_norm_backward(dtype: torch.dtype) -> Case:
    (dy, x), weight = randn(2, *FEATURES, dtype=dtype), randn(FEATURES[1])
    _, *saved = torch.native_batch_norm(x, weight, None, None, None, True, 0.1, EPSILON)
    arguments = (dy, x, weight, None, None, *saved, True, EPSILON, [True] * 3)
    peer = partial(aten.native_batch_norm_backward, *arguments)
    return case(peer, "BatchNormBackward", *arguments, OUT, OUT, OUT)


_COMMONEST: dict[str, Maker] = {
    "add": partial(add, HIDDEN, HIDDEN),
    "silu": lambda dtype: case(partial(F.silu, x := randn(*EXPANDED, dtype=dtype)), "Silu", x, OUT),
    "softmax": partial(softmax, SCORES),
    "layer_norm": partial(layer_norm, HIDDEN),
}
_OTHERS: dict[str, Maker] = {
    "add_bias": partial(add, EXPANDED, EXPANDED[-1:]),
    "relu": _relu,
    "tanh": partial(unary, torch.tanh, "Tanh", EXPANDED),
    "gelu": partial(unary, F.gelu, "Gelu", EXPANDED),
    "gelu_backward": _gelu_backward,
    "where": _where,
    "sum_for_bias": partial(reduction, "ReduceSum", EXPANDED, [0]),
    "mean_of_rows": partial(reduction, "Mean", HIDDEN, [1]),
    "mean_of_planes": partial(reduction, "Mean", (32, 512, 7, 7), [2, 3]),
    "mean_of_batch": partial(reduction, "Mean", (4, 256, 768), [0]),
    "norm": _norm,
    "argmax": _argmax,
    "log_softmax": _log_softmax,
    "softmax_backward": _softmax_backward,
    "layer_norm_backward": _layer_norm_backward,
    "rms_norm": _rms_norm,
    "group_norm": _group_norm,
    "batch_norm": partial(_batch_norm, FEATURES, True),
    "batch_norm_eval": partial(_batch_norm, FEATURES, False),
    "batch_norm_7x7": partial(_batch_norm, (32, 512, 7, 7), True),
    "batch_norm_1d": partial(_batch_norm, (256, 2048), True),
    "batch_norm_backward": _batch_norm_backward,
}
GROUP = Group(
    "Pointwise, reductions and norms", rows(_COMMONEST, F32, BF16, F16) + rows(_OTHERS, F32, BF16)
)

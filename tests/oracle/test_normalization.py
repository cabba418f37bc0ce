"""Softmax and the norms: refusals, corner values and the clients' habits."""

import math

import pytest
import torch
from torch import ones
from torch.nn import functional
from torch.testing import assert_close

from .abi import call
from .refused import NULL, assert_refused

ALL = [True] * 3


def x(*shape):
    return torch.full(shape, 7.0)


def noise(*shape):
    return torch.randn(shape, generator=torch.Generator().manual_seed(0))


def layer_norm_backward(mean, mask, grad_bias):
    inputs = x(2, 3), x(2, 3), [3], mean, x(2), None, None
    return "LayerNormBackward", *inputs, mask, x(2, 3), x(3), grad_bias


def group_norm(sizes):
    return "GroupNorm", x(2, 6, 5), None, None, *sizes, 1e-5, x(2, 6, 5), None, None


def batch_norm(data, mean, training):
    return "BatchNorm", data, None, None, mean, x(3), training, 0.1, 1e-5, data + 1, x(3), x(3)


REFUSALS = {
    "dim is 2": ("Softmax", x(2, 3), 2, x(2, 3)),
    "self has dtype INT64": ("LogSoftmax", x(3).long(), 0, x(3)),
    "out has dtype INT32": ("Softmax", x(3), 0, x(3).int()),
    "gradOutput has shape [2]": ("SoftmaxBackward", x(2), x(3), 0, x(3)),
    "end in the [2] of": ("LayerNorm", x(2, 3), [2], None, None, 1e-5, x(2, 3), None, None),
    "has no extents": ("LayerNorm", x(3), [], None, None, 1e-5, x(3), None, None),
    "of normalizedShape": ("LayerNorm", x(1), [1] * 99, None, None, 1e-5, x(1), None, None),
    "bias has shape [2]": ("LayerNorm", x(2, 3), [3], None, x(2), 1e-5, x(2, 3), None, None),
    "rstdOut has shape [3]": ("RmsNorm", x(2, 3), x(3), 1e-5, x(2, 3), x(3)),
    "x2 has shape [3]": ("AddRmsNorm", x(2, 3), x(3), x(3), 1e-5, x(2, 3), x(2), x(2, 3)),
    "mean has shape [1]": layer_norm_backward(x(1), ALL, x(3)),
    "outputMask has 2 entries": layer_norm_backward(x(2), ALL[:2], x(3)),
    "N, C and HxW are [2, 6, 4]": group_norm([2, 6, 4, 3]),
    "group is 4": group_norm([2, 6, 5, 4]),
    "group is 0": group_norm([2, 6, 5, 0]),
    "runningMean has shape [2]": batch_norm(x(2, 3), x(2), True),
    "input has rank 1": batch_norm(x(3), x(3), True),
    "training needs an element": batch_norm(x(0, 3), x(3), True),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusals(words):
    assert_refused(words, *REFUSALS[words])


def test_what_an_option_needs_must_be_there():
    assert_refused("gradBias is NULL", *layer_norm_backward(x(2), ALL, None), status=NULL)
    assert_refused("runningMean is NULL", *batch_norm(x(2, 3), None, False), status=NULL)


def test_a_masked_gradient_is_left_alone():
    grad_bias = x(9)
    call(*layer_norm_backward(x(2), [True, True, False], grad_bias))
    assert grad_bias.eq(7).all()


@pytest.mark.parametrize("dim", [0, 1])
@pytest.mark.parametrize("name", ["Softmax", "LogSoftmax"])
def test_lines_with_infinities(name, dim):
    lines = noise(20, 20)
    lines[0], lines[1, 1:], lines[2, 3], lines[3, 19] = -math.inf, -math.inf, math.inf, math.nan
    lines[4], lines[5] = 3e38, -3e38
    lines, out = lines.movedim(1, dim).contiguous(), x(20, 20)
    call(name, lines, dim, out)
    assert_close(
        out, (lines.softmax if name == "Softmax" else lines.log_softmax)(dim), equal_nan=True
    )


def test_a_long_row_sums_to_one():
    out = x(3_000_000)
    call("Softmax", noise(3_000_000), 0, out)
    assert abs(out.double().sum() - 1) < 3e-7


@pytest.mark.parametrize("name", ["LayerNorm", "GroupNorm", "BatchNorm"])
def test_variance_survives_a_large_mean(name):
    data, out, mean, rstd = noise(1, 1, 5001) + 1e6, x(1, 1, 5001), x(1), x(1)
    options = {
        "LayerNorm": ([5001], None, None),
        "GroupNorm": (None, None, 1, 1, 5001, 1),
        "BatchNorm": (None, None, None, None, True, 0.1),
    }
    call(name, data, *options[name], 0, out, mean, rstd)
    assert_close(out, functional.layer_norm(data.double(), [5001], eps=0).float())
    assert_close(rstd[0], 1 / data.double().std(correction=0).float())


def test_empty_tensors_with_huge_extents_return_at_once():
    empty = torch.empty(2**30, 2**30, 0)
    call("Softmax", empty, 1, empty)
    call("LayerNorm", empty, [0], None, None, 1e-5, empty, None, None)
    call("GroupNorm", empty, None, None, 2**30, 2**30, 0, 2**30, 1e-5, empty, None, None)


def test_an_empty_batch_has_gradients_of_zero():
    empty, gradients = x(0, 2, 3), [x(3), x(3)]
    call("LayerNormBackward", empty, empty, [3], x(0), x(0), x(3), x(3), ALL, empty, *gradients)
    assert not torch.cat(gradients).any()


def test_rms_norm_in_place_as_ggml_calls_it():
    data = noise(1, 2, 3, 70)
    wanted = functional.rms_norm(data, [70], eps=1e-6)
    call("RmsNorm", data, ones(70), 1e-6, data, x(1, 2, 3))
    assert_close(data, wanted)


def test_group_norm_with_overlapping_statistics_as_ggml_calls_it():
    data, out, statistics = noise(2, 6, 3, 3), x(2, 6, 3, 3), x(8)
    mean, rstd = statistics[:6].view(2, 3), statistics[2:].view(2, 3)
    call("GroupNorm", data, None, None, 2, 6, 9, 3, 1e-5, out, mean, rstd)
    assert_close(out, functional.group_norm(data, 3))


def test_add_rms_norm_normalises_the_rounded_sum():
    x1, x2 = noise(2, 4, 40).bfloat16()
    out, total = x(4, 40), x(4, 40).bfloat16()
    call("AddRmsNorm", x1, x2, ones(40), 1e-6, out, None, total)
    assert torch.equal(total, x1 + x2)
    assert_close(out, functional.rms_norm(total.float(), [40], eps=1e-6))

"""The losses: refusals and corner values."""

import math

import pytest
import torch
from torch import tensor
from torch.nn import functional
from torch.testing import assert_close

from .abi import call
from .refused import assert_refused

NONE, MEAN, SUM = range(3)


def x(*shape):
    return torch.full(shape, 0.5)


def nll(target, weight=None):
    return "NLLLoss", x(2, 3), target, weight, NONE, -100, x(2), x()


def nll_backward(gradient, target):
    return "NLLLossBackward", gradient, x(2, 3), target, None, NONE, -100, x(), x(2, 3)


REFUSALS = {
    "reduction is 3": ("MseLoss", x(2), x(2), 3, x()),
    "cannot be broadcast together": ("L1Loss", x(2), x(3), SUM, x()),
    "may give at most": ("MseLoss", x(1).expand(2**20, 1), x(1).expand(2**20), SUM, x()),
    "out has shape [2]": ("MseLoss", x(2), x(2), MEAN, x(2)),
    "self has dtype INT32": ("MseLoss", x(2).int(), x(2), MEAN, x()),
    "beta is -1": ("SmoothL1Loss", x(2), x(2), MEAN, -1, x()),
    "gradOutput has shape [3]": ("MseLossBackward", x(3), x(2), x(2), NONE, x(2)),
    "self[1] is 1.5": ("BinaryCrossEntropy", tensor([1, 1.5]), x(2), None, NONE, x(2)),
    "target[0] is -0.5": ("BinaryCrossEntropy", x(2), -x(2), None, NONE, x(2)),
    "posWeight has shape [3]": ("BinaryCrossEntropyWithLogits", x(2), x(2), None, x(3), SUM, x()),
    "target[1] is 3": nll(tensor([0, 3])),
    "target[1] is -1": nll_backward(x(2), tensor([0, -1])),
    "target has dtype FLOAT": nll(x(2)),
    "target has shape [3]": nll(tensor([0, 0, 0])),
    "weight has shape [2]": nll(tensor([0, 0]), x(2)),
    "gradOutput has shape [1]": nll_backward(x(1), tensor([0, 0])),
    "self has rank 2": ("NLLLoss2d", *nll(tensor([0, 0]))[1:]),
    "labels has shape [3]": ("SoftmaxCrossEntropyWithLogits", x(2, 3), x(3), x(2), x(2, 3)),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusals(words):
    assert_refused(words, *REFUSALS[words])


def test_the_mean_of_nothing_is_nan():
    loss, total, gradient = x(), x(), x(2, 3)
    ignored = tensor([1, 1])
    call("NLLLoss", x(2, 3), ignored, None, MEAN, 1, loss, total)
    assert loss.isnan()
    assert total == 0
    call("NLLLossBackward", x(), x(2, 3), ignored, None, MEAN, 1, total, gradient)
    assert not gradient.any()
    loss.zero_()
    call("MseLoss", x(0), x(0), MEAN, loss)
    assert loss.isnan()


def test_an_ignored_target_hides_an_infinity():
    loss = x()
    call("NLLLoss", tensor([[-math.inf], [-2]]), tensor([-100, 0]), None, MEAN, -100, loss, x())
    assert loss == 2


def test_a_mean_of_16_bit_losses_does_not_overflow_on_the_way():
    data, loss = torch.zeros(100_000, dtype=torch.half), x().half()
    data[:50_000] = 300
    call("MseLoss", data, torch.zeros_like(data), MEAN, loss)
    assert loss == tensor(45_000).half()


def test_extreme_logits_and_probabilities():
    logits, target, out = tensor([-1e30, -200, 200, 1e30]), tensor([1, 0, 1, 0.0]), x(4)
    call("BinaryCrossEntropyWithLogits", logits, target, None, None, NONE, out)
    assert_close(out, functional.binary_cross_entropy_with_logits(logits, target, reduction="none"))
    call("BinaryCrossEntropy", logits.sigmoid(), target, None, NONE, out)
    assert out.tolist() == [100, 0, 0, 100]


def test_the_absolute_error_has_no_slope_at_zero():
    out = x(3)
    call("L1LossBackward", x(), tensor([-1.0, 0, 1]), torch.zeros(3), SUM, out)
    assert out.tolist() == [-0.5, 0, 0.5]

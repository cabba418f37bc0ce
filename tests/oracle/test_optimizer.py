"""Steps of optimisers: refusals, and a run beside PyTorch's."""

import pytest
import torch
from torch import ones, zeros

from .abi import call
from .refused import NULL, assert_refused


def adam(grad, step, amsgrad=False):
    state = ones(2), ones(2), ones(2), None
    return "ApplyAdamWV2", *state, grad, step, 0.1, 0.9, 0.99, 0.01, 1e-8, amsgrad, False


def update_scale(tracker):
    return "AmpUpdateScale", ones(1), tracker, ones(1), 2, 0.5, 10, ones(1), ones(1).int()


REFUSALS = {
    "grad has shape [3]": adam(ones(3), ones(1)),
    "grad has dtype INT32": adam(ones(2).int(), ones(1)),
    "step has 2 elements": adam(ones(2), ones(2)),
    "tracker has dtype INT64": update_scale(ones(1).long()),
    "tracker has 0 elements": update_scale(ones(0).int()),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusals(words):
    assert_refused(words, *REFUSALS[words])


def test_amsgrad_needs_its_maximum():
    assert_refused("maxGradNormRef is NULL", *adam(ones(2), ones(1), amsgrad=True), status=NULL)


def test_steps_are_counted_from_zero():
    ours, mean, square = torch.linspace(-1, 1, 37), zeros(37), zeros(37)
    theirs = ours.clone()
    optimizer = torch.optim.AdamW([theirs], lr=0.1)
    for step in range(5):
        theirs.grad = theirs.cos()
        optimizer.step()
        options = 0.1, 0.9, 0.999, 0.01, 1e-8, False, False
        call("ApplyAdamWV2", ours, mean, square, None, ours.cos(), torch.tensor(step), *options)
    torch.testing.assert_close(ours, theirs)

"""The gated activations: refusals and corner values."""

import pytest
import torch
from torch import ones

from .abi import call
from .refused import assert_refused

REFUSALS = {
    "extent 3 on axis 1": ("Glu", ones(2, 3), -1, ones(2, 1)),
    "self has rank 0": ("Glu", ones(()), 0, ones(())),
    "dim is -3": ("SwiGlu", ones(2, 4), -3, ones(2, 2)),
    "out has shape [4]": ("SwiGlu", ones(4), 0, ones(4)),
    "gradOutput has shape [4]": ("GluBackward", ones(4), ones(4), 0, ones(4)),
    "approximate is 2": ("GeGluV3", ones(4), 0, 2, True, ones(2), ones(2)),
    "outGelu has shape [3]": ("GeGluV3", ones(4), 0, 0, True, ones(2), ones(3)),
}


@pytest.mark.parametrize("words", REFUSALS)
def test_refusals(words):
    assert_refused(words, *REFUSALS[words])


def test_gates_far_from_zero_shut_and_open_fully():
    data, out = torch.tensor([-1e30, 1e30, 2, 2]), ones(2)
    wanted = torch.tensor([0, 2e30])
    call("SwiGlu", data, 0, out)
    assert torch.equal(out, wanted)
    for approximate in (0, 1):
        call("GeGluV3", data, 0, approximate, True, out.zero_(), ones(2))
        assert torch.equal(out, wanted)


def test_empty_tensors():
    call("Glu", ones(0, 4), 1, ones(0, 2))
    call("GluBackward", ones(3, 0), ones(3, 0), 1, ones(3, 0))
    call("GeGluV3", ones(0, 4), 1, 0, True, ones(0, 2), ones(0, 2))

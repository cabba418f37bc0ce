"""What pooling refuses, its corner values, and how clients call it."""

import math

import pytest
import torch
from torch.nn import functional

from . import abi
from .spatial import assert_refused, sevens, whole_numbers

PLANE = torch.ones(1, 1, 4, 4)
WINDOW = {"kernel": [2], "stride": [], "padding": [0], "dilation": [1], "ceilMode": False}
MOST = 2**31 - 1


def valid(name):
    pooled, indices = sevens(1, 1, 2, 2), sevens(1, 1, 2, 2, dtype=torch.int32)
    mask = torch.zeros(1, 1, 4, 64, dtype=torch.int8)
    gradient, out = {"gradOutput": pooled, "self": PLANE}, {"out": sevens(1, 1, 4, 4)}
    plain = {"self": PLANE, "kernel": [2], "stride": []}
    return {
        "MaxPool2dWithIndices": {"self": PLANE, **WINDOW, "out": pooled, "indices": indices},
        "MaxPool2dWithIndicesBackward": {**gradient, "indices": indices, **WINDOW, **out},
        "MaxPool2dWithMask": {"self": PLANE, **WINDOW, "out": pooled, "mask": mask},
        "MaxPool2dWithMaskBackward": {**gradient, "mask": mask, **WINDOW, **out},
        "MaxPool": plain | {"autoPad": 0, "pads": [], "dilations": [], "ceil": 0, "out": pooled},
        "AvgPool2d": plain
        | {"padding": [0], "ceil": False, "all": True, "divisor": 0, "cube": 0, "out": pooled},
        "AdaptiveAvgPool2d": {"self": PLANE, "outputSize": [2, 2], "out": pooled},
        "AdaptiveAvgPool2dBackward": gradient | out,
    }[name]


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("MaxPool2dWithIndices", {"self": torch.ones(4, 4)}, "self has rank 2"),
        ("MaxPool2dWithIndices", {"self": torch.ones(1, 1, 0, 4)}, "no spatial axis may be empty"),
        ("MaxPool2dWithIndices", {"self": PLANE.bool()}, "self has dtype BOOL"),
        ("MaxPool2dWithIndices", {"kernel": []}, "kernel has 0 entries"),
        ("MaxPool2dWithIndices", {"kernel": [2, 0]}, "kernel[1] is 0"),
        ("MaxPool2dWithIndices", {"kernel": [5]}, "the kernel spans 5"),
        ("MaxPool2dWithIndices", {"stride": [-(2**63)]}, "must be at least 1"),
        ("MaxPool2dWithIndices", {"dilation": [2**63 - 1]}, "not implemented"),
        ("MaxPool2dWithIndices", {"padding": [2]}, "at most half of kernel"),
        ("MaxPool2dWithIndices", {"out": sevens(1, 1, 2, 3)}, "out has shape"),
        ("MaxPool2dWithIndices", {"indices": sevens(3)}, "indices has shape"),
        ("MaxPool2dWithIndicesBackward", {"indices": sevens(1, 1, 2, 2)}, "indices has dtype"),
        ("MaxPool2dWithIndicesBackward", {"gradOutput": PLANE}, "gradOutput has shape"),
        (
            "MaxPool2dWithIndicesBackward",
            {"indices": torch.tensor([[[[0, 1], [2, 16]]]])},
            "index 3 of indices is 16",
        ),
        ("MaxPool2dWithMask", {"mask": sevens(1, 1, 4, 32, dtype=torch.int8)}, "mask has shape"),
        (
            "MaxPool2dWithMaskBackward",
            {"mask": sevens(1, 1, 4, 64, dtype=torch.int8)},
            "of mask is",
        ),
        ("MaxPool", {"autoPad": 1}, "autoPad is 1"),
        ("MaxPool", {"pads": [0, 1, 0, 1]}, "not implemented"),
        ("MaxPool", {"ceil": 2}, "ceilMode is 2"),
        ("AvgPool2d", {"cube": 9}, "cubeMathType is 9"),
        ("AvgPool2d", {"out": sevens(1, 1, 2, 2, dtype=torch.int64)}, "cannot be cast"),
        ("AdaptiveAvgPool2d", {"outputSize": [2, -1]}, "outputSize[1] is -1"),
        ("AdaptiveAvgPool2dBackward", {"gradOutput": sevens(1, 2, 2, 2)}, "gradOutput has shape"),
    ],
)
def test_refusals(name, changes, words):
    abi.call(name, *valid(name).values())
    assert_refused(name, valid(name) | changes, words)


def test_a_window_of_padding_has_no_index_and_no_gradient():
    self, window = torch.ones(1, 1, 2), ([1, 2], [1], [0, 1], [1, 3], False)
    out, indices, gradient = sevens(1, 1, 1), sevens(1, 1, 1, dtype=torch.int32), sevens(1, 1, 2)
    abi.call("MaxPool2dWithIndices", self, *window, out, indices)
    assert (out.item(), indices.item()) == (-math.inf, -1)
    abi.call("MaxPool2dWithIndicesBackward", torch.ones(1, 1, 1), self, indices, *window, gradient)
    assert not gradient.any()


def test_a_huge_kernel_costs_only_what_it_covers():
    self, out = whole_numbers(1, 3, 3), sevens(1, 3, 3)
    abi.call("MaxPool", self, [MOST], [1], 0, [MOST // 2], [], 0, out)
    assert (out == self.max()).all()


def test_an_empty_batch_may_have_huge_planes():
    self, out = torch.empty(0, 1, MOST, MOST), torch.empty(0, 1, MOST, MOST)
    abi.call("AdaptiveAvgPool2d", self, [MOST], out)
    abi.call("AdaptiveAvgPool2dBackward", self, self, out)


def test_the_lowest_integer_over_minus_one_wraps():
    self, out = torch.tensor([[[-(2**63)]]]), sevens(1, 1, 1, dtype=torch.int64)
    abi.call("AvgPool2d", self, [1], [], [], False, True, -1, 0, out)
    assert out.item() == -(2**63)


@pytest.mark.parametrize("kernel", [1, 3])
def test_the_mask_carries_the_gradient(kernel):
    self = whole_numbers(2, 3, 17, 17).requires_grad_()
    expected = functional.max_pool2d(self, kernel, 2, kernel // 2)
    terms = whole_numbers(*expected.shape)
    window = [kernel] * 2, [2, 2], [kernel // 2] * 2, [1, 1], False
    out, gradient = torch.empty_like(terms), torch.empty_like(self)
    mask = sevens(2, 3, kernel**2, 32 * 7, dtype=torch.int8)
    abi.call("MaxPool2dWithMask", self, *window, out, mask)
    abi.call("MaxPool2dWithMaskBackward", terms, self, mask, *window, gradient)
    assert torch.equal(out, expected)
    assert torch.equal(gradient, *torch.autograd.grad(expected, self, terms))


@pytest.mark.parametrize("plane", [(1, 500_000), (500_000, 1)])
def test_the_average_of_a_long_window_does_not_drift(plane):
    self, out = torch.full((1, 1, *plane), 0.1), sevens(1, 1, 1, 1)
    abi.call("AdaptiveAvgPool2d", self, [1, 1], out)
    assert out.item() == pytest.approx(0.1, rel=1e-6)

"""What resizing refuses, its corner values, and how clients call it."""

import math

import pytest
import torch
from torch.nn import functional

from . import abi
from .spatial import assert_refused, sevens


def valid(name):
    small, large = sevens(1, 2, 3, 3), sevens(1, 2, 6, 6)
    options = {"alignCorners": False, "scaleH": 0, "scaleW": 0}
    return {
        "UpsampleBilinear2d": {"self": small, "outputSize": [6, 6], **options, "out": large * 2},
        "UpsampleBilinear2dBackward": {"gradOutput": large, "outputSize": [6, 6]}
        | {"inputSize": [1, 2, 3, 3], **options, "out": small},
    }[name]


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("UpsampleBilinear2d", {"self": sevens(2, 3, 3)}, "self has rank 3"),
        ("UpsampleBilinear2d", {"self": sevens(1, 2, 0, 3)}, "no spatial axis may be empty"),
        ("UpsampleBilinear2d", {"self": sevens(1, 2, 3, 3).long()}, "self has dtype INT64"),
        ("UpsampleBilinear2d", {"outputSize": [6, 6, 6]}, "outputSize has 3 entries"),
        ("UpsampleBilinear2d", {"outputSize": [6, 0]}, "outputSize[1] is 0"),
        ("UpsampleBilinear2d", {"outputSize": [2**63 - 1, 6]}, "not implemented"),
        ("UpsampleBilinear2d", {"outputSize": [6, 5]}, "out has shape"),
        ("UpsampleBilinear2dBackward", {"inputSize": [3, 3]}, "inputSize has 2 entries"),
        ("UpsampleBilinear2dBackward", {"inputSize": [1, 2, -3, 3]}, "inputSize[0] is -3"),
        ("UpsampleBilinear2dBackward", {"inputSize": [-1, 2, 3, 3]}, "gradOutput has shape"),
        ("UpsampleBilinear2dBackward", {"inputSize": [1, 2, 3, 4]}, "out has shape"),
    ],
)
def test_refusals(name, changes, words):
    abi.call(name, *valid(name).values())
    assert_refused(name, valid(name) | changes, words)


@pytest.mark.parametrize("scale", [math.nan, math.inf, -math.inf, 5e-324, 1e-30, 1e300])
@pytest.mark.parametrize("name", ["Bilinear", "Bicubic", "NearestExact"])
def test_no_scale_leaves_the_input(name, scale):
    surrounded = torch.full((3, 1, 3, 3), math.nan)
    surrounded[1] = 1
    out, corners = sevens(1, 1, 5, 7), [] if name == "NearestExact" else [False]
    abi.call(f"Upsample{name}2d", surrounded[1:2], [5, 7], *corners, scale, scale, out)
    torch.testing.assert_close(out, torch.ones_like(out))


def test_a_float_scale_picks_the_neighbours_of_the_decimal():
    self = torch.arange(200.0)[None, None]
    for scale in (hundredths / 100 for hundredths in range(105, 195)):
        expected = functional.interpolate(self, scale_factor=scale)
        out = torch.empty_like(expected)
        abi.call("UpsampleNearest1dV2", self, [out.shape[2]], scale, out)
        assert torch.equal(out, expected), scale


def test_position_embeddings_arrive_with_channels_last():
    self = torch.randn(1, 14, 14, 48, generator=torch.Generator().manual_seed(0)).movedim(3, 1)
    out = sevens(1, 48, 16, 23)
    abi.call("UpsampleBicubic2d", self, [16, 23], False, 0, 0, out)
    torch.testing.assert_close(out, functional.interpolate(self, (16, 23), mode="bicubic"))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
@pytest.mark.parametrize(("plane", "size"), [((5, 192), (20, 3)), ((1, 2**20), (2**17, 1))])
def test_rows_that_shrink_far(dtype, mode, plane, size):
    """The second would take minutes if each row of the result read a whole row of the input."""
    random = torch.Generator().manual_seed(0)
    self = torch.randn(1, 1, *plane, generator=random).to(dtype)
    terms = (torch.randn(1, 1, *size, generator=random) / size[0] ** 0.5).to(dtype)
    exact = self.double().requires_grad_()
    expected = functional.interpolate(exact, size, mode=mode)
    out, gradient, name = torch.empty_like(terms), torch.empty_like(self), mode.capitalize()
    abi.call(f"Upsample{name}2d", self, size, False, 0, 0, out)
    abi.call(f"Upsample{name}2dBackward", terms, size, self.shape, False, 0, 0, gradient)
    expected.backward(terms.double())
    torch.testing.assert_close(out.double(), expected, rtol=1e-3, atol=1e-4)
    torch.testing.assert_close(gradient.double(), exact.grad, rtol=1e-3, atol=1e-4)

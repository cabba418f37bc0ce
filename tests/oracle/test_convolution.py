"""What convolution refuses, its corner values, and the layers of real models."""

import math

import pytest
import torch
from torch.nn import functional

from . import abi
from .spatial import assert_refused, sevens, whole_numbers

MOST = 2**31 - 1


def valid(name):
    tensors = {"input": torch.ones(1, 4, 5), "weight": torch.ones(4, 2, 3)}
    window = {"stride": [1], "padding": [0], "dilation": [1], "transposed": False}
    window |= {"outputPadding": [0], "groups": 2}
    unfolding = {"kernel": [2], "dilation": [1], "padding": [0], "stride": [1]}
    return {
        "Convolution": {**tensors, "bias": None, **window, "out": sevens(1, 4, 3), "cube": 3},
        "ConvolutionBackward": {
            "gradOutput": sevens(1, 4, 3),
            **tensors,
            "biasSizes": [4],
            **window,
        }
        | {"outputMask": [True] * 3, "cube": 3, "gradInput": sevens(1, 4, 5)}
        | {"gradWeight": sevens(4, 2, 3), "gradBias": sevens(4)},
        "Im2col": {"self": torch.ones(1, 3, 3), **unfolding, "out": sevens(4, 4)},
        "Im2colBackward": {"gradOutput": torch.ones(4, 4), "inputSize": [3, 3], **unfolding}
        | {"out": sevens(1, 3, 3)},
    }[name]


@pytest.mark.parametrize(
    ("name", "changes", "words"),
    [
        ("Convolution", {"input": torch.ones(4, 5)}, "input has rank 2"),
        ("Convolution", {"input": torch.ones(1, 3, 5)}, "input has 3 channels"),
        ("Convolution", {"input": torch.ones(1, 4, 2)}, "the kernel spans 3"),
        ("Convolution", {"weight": torch.ones(4, 2, 3, 1)}, "weight has rank 4"),
        ("Convolution", {"weight": torch.ones(4, 2, 3).double()}, "weight has dtype DOUBLE"),
        ("Convolution", {"weight": torch.ones(0, 2, 3)}, "not implemented"),
        ("Convolution", {"bias": torch.ones(2)}, "bias has shape [2]"),
        ("Convolution", {"groups": 0}, "groups is 0"),
        ("Convolution", {"groups": 3}, "groups is 3"),
        ("Convolution", {"stride": [0]}, "stride[0] is 0"),
        ("Convolution", {"padding": [0, 0]}, "padding has 2 entries"),
        ("Convolution", {"padding": [MOST]}, "not implemented"),
        ("Convolution", {"transposed": True, "outputPadding": [1]}, "outputPadding is 1"),
        ("Convolution", {"transposed": True, "padding": [4]}, "leaves no result"),
        ("Convolution", {"transposed": True, "stride": [MOST]}, "not implemented"),
        ("Convolution", {"out": sevens(1, 4, 4)}, "out has shape"),
        ("Convolution", {"cube": -1}, "cubeMathType is -1"),
        ("ConvolutionBackward", {"gradOutput": sevens(1, 4, 4)}, "gradOutput has shape"),
        ("ConvolutionBackward", {"outputMask": [True]}, "outputMask has 1 entries"),
        ("ConvolutionBackward", {"biasSizes": [0]}, "biasSizes is [0]"),
        ("ConvolutionBackward", {"gradBias": sevens(3)}, "gradBias has shape"),
        ("Im2col", {"kernel": [4]}, "the kernel spans 4"),
        ("Im2col", {"out": sevens(4, 5)}, "out has shape"),
        ("Im2colBackward", {"gradOutput": torch.ones(5, 4)}, "a multiple of 4 rows"),
        ("Im2colBackward", {"inputSize": [3, 4]}, "and 6 columns"),
    ],
)
def test_refusals(name, changes, words):
    abi.call(name, *valid(name).values())
    assert_refused(name, valid(name) | changes, words)


def test_a_gradient_that_is_asked_for_is_required():
    arguments = valid("ConvolutionBackward") | {"gradWeight": None}
    assert_refused("ConvolutionBackward", arguments, "gradWeight is NULL", 161001)


def test_a_masked_gradient_is_left_alone():
    arguments = valid("ConvolutionBackward") | {
        "outputMask": [False, True, False],
        "biasSizes": [0],
    }
    abi.call("ConvolutionBackward", *arguments.values())
    assert (arguments["gradInput"] == 7).all()
    assert (arguments["gradWeight"] == 21).all()
    assert (arguments["gradBias"] == 7).all()


# These reach every cut of the matrices, which the samplers' calls are too small for.
LAYERS = {
    "stem": ((2, 3, 64, 64), (16, 3, 7, 7), 2, 3, 1),
    "small planes": ((11, 70, 7, 7), (300, 70, 3, 3), 1, 1, 1),
    "one sample": ((1, 40, 28, 28), (130, 40, 3, 3), 1, 1, 1),
    "1 by 1": ((3, 530, 7, 7), (600, 530, 1, 1), 1, 0, 1),
    "1 by 1, large planes": ((2, 24, 30, 30), (40, 24, 1, 1), 1, 0, 1),
    "shortcut": ((2, 64, 14, 14), (128, 64, 1, 1), 2, 0, 1),
    "patches": ((2, 3, 68, 68), (96, 3, 17, 17), 17, 0, 1),
    "speech": ((1, 100, 901), (64, 100, 3), 2, 1, 1),
    "depthwise": ((2, 20, 30, 30), (20, 1, 3, 3), 2, 1, 20),
    "grouped volume": ((2, 12, 9, 9, 9), (18, 4, 3, 3, 3), 1, 1, 3),
}


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16], ids=str)
@pytest.mark.parametrize("layer", LAYERS)
def test_layers_are_exact_on_whole_numbers(layer, dtype):
    input_shape, weight_shape, stride, padding, groups = LAYERS[layer]
    window = [stride], [padding], [1], False, [0], groups
    shapes = input_shape, weight_shape, weight_shape[:1]
    operands = [whole_numbers(*shape).requires_grad_() for shape in shapes]
    result = torch.convolution(*operands, *window)
    terms = whole_numbers(*result.shape)
    expected = result, *torch.autograd.grad(result, operands, terms)

    input, weight, bias = (each.detach().to(dtype) for each in operands)
    out, *gradients = (sevens(*each.shape, dtype=dtype) for each in expected)
    abi.call("Convolution", input, weight, bias, *window, out, 3)
    backward = terms.to(dtype), input, weight, bias.shape, *window, [True] * 3, 3
    abi.call("ConvolutionBackward", *backward, *gradients)
    for actual, wanted in zip((out, *gradients), expected, strict=True):
        assert torch.equal(actual, wanted.to(dtype))


@pytest.mark.parametrize("groups", [1, 8])
def test_nan_reaches_only_its_windows(groups):
    input, weight = whole_numbers(1, 8, 9, 9), whole_numbers(8, 8 // groups, 3, 3)
    input[0, 2, 4, 8] = math.nan
    out = sevens(1, 8, 9, 9)
    abi.call("Convolution", input, weight, None, [1], [1], [1], False, [0], groups, out, 0)
    assert out.isnan().sum() == 6 * 8 // groups


def test_ggml_takes_a_depthwise_result_with_channels_last():
    input, weight = whole_numbers(2, 100, 7), whole_numbers(100, 1, 4)
    out = sevens(2, 4, 100).transpose(1, 2)
    abi.call("Convolution", input, weight, None, [1], [0], [1], False, [0], 100, out, 0)
    assert torch.equal(out, functional.conv1d(input, weight, groups=100))


def test_a_huge_stride_may_skip_huge_padding():
    out, window = sevens(1, 1, 3), ([MOST], [MOST], [1], False, [0], 1)
    abi.call("Convolution", torch.ones(1, 1, 1), sevens(1, 1, 1), None, *window, out, 0)
    assert out.flatten().tolist() == [0, 7, 0]

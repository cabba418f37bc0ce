"""The Foreach family at the top of the package, against PyTorch's, on lists that mix dtypes."""

import numpy as np
import pytest
import torch

import openaclnn
from openaclnn import DeviceTensor, Stream, _foreach

DTYPES = torch.float32, torch.float32, torch.float64, torch.bfloat16
BINARY = "add", "sub", "mul", "div", "pow", "maximum", "minimum"
OTHERS = {*BINARY, "addcmul", "addcdiv", "lerp", "norm"}
UNARY = sorted({name.removeprefix("foreach_") for name in _foreach.__all__} - OTHERS)
NUMBERS = [0.5, 2, 0.25, 1.5]


def tensors(seed):
    generator = torch.Generator().manual_seed(seed)
    shapes = (3,), (), (2, 2), (5,)
    return [
        (torch.rand(shape, generator=generator) * 0.8 + 0.1).to(dtype)
        for shape, dtype in zip(shapes, DTYPES, strict=True)
    ]


def check(name, xs, *operands, **options):
    expected = list(getattr(torch, f"_foreach_{name}")(xs, *operands, **options))
    function = getattr(openaclnn, f"foreach_{name}")
    torch.testing.assert_close(function(xs, *operands, **options), expected)
    assert function(xs, *operands, **options, out=xs) is xs
    torch.testing.assert_close(xs, expected)


def test_the_package_exports_them_all():
    assert set(_foreach.__all__) <= set(openaclnn.__all__)


@pytest.mark.parametrize("name", UNARY)
def test_unary(name):
    is_rounding = name in {"round", "floor", "ceil", "trunc", "frac", "abs", "sign"}
    check(name, [10 * x - 5 if is_rounding else x for x in tensors(0)])


@pytest.mark.parametrize("name", BINARY)
@pytest.mark.parametrize("other", [0.5, 2, NUMBERS, tensors(1)], ids=lambda x: type(x).__name__)
def test_binary(name, other):
    check(name, tensors(0), other)


@pytest.mark.parametrize("name", BINARY)
@pytest.mark.parametrize("kind", [np.asarray, DeviceTensor])
def test_a_number_may_lie_in_an_array(name, kind):
    function, xs = getattr(openaclnn, f"foreach_{name}"), tensors(0)
    torch.testing.assert_close(function(xs, kind(np.float32(0.5))), function(xs, 0.5))


@pytest.mark.parametrize(("name", "sign"), [("add", 1), ("sub", -1)])
def test_alpha_scales_any_operand(name, sign):
    check(name, tensors(0), tensors(1), alpha=0.5)
    function, xs = getattr(openaclnn, f"foreach_{name}"), [np.zeros(1), np.zeros(1, np.int32)]
    assert [y.item() for y in function(xs, 3, alpha=2)] == [6 * sign] * 2
    assert [y.item() for y in function(xs, iter([3, 4]), alpha=2)] == [6 * sign, 8 * sign]
    assert [y.item() for y in function(xs, np.array(200, np.uint8), alpha=2)] == [400 * sign] * 2
    assert function([np.full(1, 5, np.uint8)], np.array(3))[0] == 5 + 3 * sign


@pytest.mark.parametrize("alpha", [False, True])
def test_a_truth_value_as_alpha_keeps_a_list_of_them(alpha):
    xs = [torch.tensor([False, True])]
    expected = [torch.add(xs[0], True, alpha=alpha)]
    torch.testing.assert_close(openaclnn.foreach_add(xs, True, alpha=alpha), expected)


@pytest.mark.parametrize("name", ["addcmul", "addcdiv"])
@pytest.mark.parametrize("value", [(), (0.5,), (NUMBERS,)])
def test_ternary(name, value):
    check(name, tensors(0), tensors(1), tensors(2), *value)


@pytest.mark.parametrize("weight", [0.25, NUMBERS, tensors(2)], ids=lambda x: type(x).__name__)
def test_lerp(weight):
    check("lerp", tensors(0), tensors(1), weight)


@pytest.mark.parametrize("order", [(), (1,), (float("inf"),)])
def test_norm(order):
    xs = tensors(0)
    expected = list(torch._foreach_norm(xs, *order))
    torch.testing.assert_close(openaclnn.foreach_norm(xs, *order), expected)


def test_a_state_dict_is_copied_with_casts_and_cleared():
    source, target = torch.nn.BatchNorm1d(3), torch.nn.BatchNorm1d(3).bfloat16()
    source(torch.arange(6.0).reshape(2, 3))
    openaclnn.foreach_copy(source.state_dict().values(), target.state_dict().values())
    torch.testing.assert_close(target.state_dict(), source.bfloat16().state_dict(), rtol=0, atol=0)
    assert not any(x.any() for x in openaclnn.foreach_zero_(target.state_dict().values()))


def test_one_iterator_may_stand_for_every_list():
    x = np.full(1, 3.0)
    xs = iter([x])
    openaclnn.foreach_mul(xs, xs, out=xs)
    xs = iter([x])
    openaclnn.foreach_lerp(xs, [np.ones(1)], [0.5], out=xs)
    assert x[0] == 5


def test_lists_may_be_empty():
    assert openaclnn.foreach_add([], []) == openaclnn.foreach_sqrt([]) == []


def test_device_tensors_stay_on_their_stream():
    xs = [DeviceTensor(np.full(2, 3, dtype)) for dtype in (np.float32, np.float16)]
    with Stream() as stream:
        squares = openaclnn.foreach_mul(xs, xs, stream=stream)
        openaclnn.foreach_add(xs, squares, alpha=2, out=xs, stream=stream)
    assert [x.numpy().tolist() for x in xs] == [[21, 21]] * 2


@pytest.mark.parametrize(
    ("call", "match"),
    [
        (lambda xs: openaclnn.foreach_add(xs, "12", out=xs), "other is of type str"),
        (lambda xs: openaclnn.foreach_add(xs, None, out=xs), "other is of type NoneType"),
        (lambda xs: openaclnn.foreach_add(xs, [1, xs[1]], out=xs), r"\[1\] is of type ndarray"),
        (lambda xs: openaclnn.foreach_add(xs, [xs[0], 1], out=xs), r"\[1\] is of type int"),
        (lambda xs: openaclnn.foreach_add(xs[:1], [1, 1], out=xs[:1]), "2 elements"),
        (lambda xs: openaclnn.foreach_add(xs[0], 1, out=xs), "pass a list"),
        (lambda xs: openaclnn.foreach_mul(xs, 0.5, out=xs), "cast"),
        (lambda xs: openaclnn.foreach_lerp(xs, [2 * x for x in xs], [1, 1], out=xs), "dtype"),
        (lambda xs: openaclnn.foreach_lerp(xs[:1], [2 * xs[0]], [1, 1], out=xs[:1]), "2 numbers"),
        (lambda xs: openaclnn.foreach_copy([2 * xs[0]] * 2, xs), "dtype"),
    ],
)
def test_a_refusal_leaves_every_member(call, match):
    xs = [np.ones(1, np.float32), np.ones(1, np.int32)]
    with pytest.raises(openaclnn.AclError, match=match):
        call(xs)
    assert [x.item() for x in xs] == [1, 1]


@pytest.mark.parametrize("weight", [0.5, [0.5, 0.5]])
@pytest.mark.parametrize("position", range(3))
def test_a_misaligned_member_leaves_the_earlier_ones(position, weight):
    lists = xs, ends, out = [[np.full(1, n, np.float32), np.ones(1)] for n in (1, 3, 7)]
    lists[position][1] = np.zeros(9, np.uint8)[1:].view(np.float64)
    with pytest.raises(ValueError, match="aligned to 8 bytes"):
        openaclnn.foreach_lerp(xs, ends, weight, out=out)
    assert out[0] == 7

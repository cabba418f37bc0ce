"""The pointwise operators: refusals, corners that random calls miss, and the clients' habits."""

import math

import pytest
import torch

from . import abi
from .operands import Scalar

INF, NAN = math.inf, math.nan
LOWEST = torch.iinfo(torch.int64).min


def of(dtype):
    return lambda *values: torch.tensor(values, dtype=dtype)


f16, bf16, f32 = of(torch.float16), of(torch.bfloat16), of(torch.float32)
u8, i8, i32, i64 = of(torch.uint8), of(torch.int8), of(torch.int32), of(torch.int64)
truths = of(torch.bool)


def bytes_as_bool(*values):
    return u8(*values).view(torch.bool)


REFUSALS = [
    ("FloorDivide", [i64(1, 2), i64(1, 0), i64(7, 7)], "FloorDivide gave .*other holds 0"),
    ("FloorDivides", [i64(1), 0, i64(7)], "other holds 0"),
    ("RemainderTensorScalar", [u8(1), 256, u8(7)], "other holds 0"),
    ("RemainderScalarTensor", [5, truths(True, False), i64(7, 7)], "other holds 0"),
    ("FmodTensor", [u8(1), torch.tensor(256), u8(7)], "other holds 0"),
    ("InplaceDivMod", [i32(4, 4), i32(2, 0), 1], "other holds 0"),
    ("DivMod", [f32(1), f32(1), 3, f32(7)], "mode is 3"),
    ("DivMods", [i64(1), 1, 0, i64(7)], "FLOAT cannot be cast"),
    ("FloorDivide", [truths(True), truths(True), i64(7)], "every input is BOOL"),
    ("Addcdiv", [i64(1), i64(1), i64(1), 1, f32(7)], "one must be a float"),
    ("BitwiseAndScalar", [i64(1), 1.0, f32(7)], "promoted to FLOAT"),
    ("BitwiseNot", [f32(1), f32(7)], "self has dtype FLOAT"),
    ("PowTensorScalar", [i64(2), -1, i64(7)], "may not be negative"),
    ("Clamp", [f32(1), None, None, f32(7)], "both NULL"),
    ("ClampTensor", [f32(1, 2), None, f32(1, 2, 3), f32(7, 7)], "max has shape"),
    ("Hardtanh", [u8(1), -1, 1, u8(7)], "min is -1"),
    ("SWhere", [f32(1), f32(1), f32(1), f32(7)], "condition has dtype FLOAT"),
    ("InplaceMaskedFillScalar", [i64(1), truths(True), -INF], "value is -inf"),
    ("InplaceMaskedFillScalar", [f32(1), truths(True, True), 0], "self has shape"),
    ("InplaceMaskedFillTensor", [f32(1), truths(True), f32(2, 3)], "value has 2 elements"),
    ("InplaceMaskedFillTensor", [i8(1), truths(True), i64(128)], "value is 128"),
    ("IsClose", [f32(1), f32(1), -1.0, 0.0, False, truths(False)], "rtol is -1"),
    ("IsClose", [f32(1), f16(1), 0.0, 0.0, False, truths(False)], "other has dtype FLOAT16"),
    ("GeluV2", [f32(1), 2, f32(7)], "approximate is 2"),
    ("GeluBackwardV2", [f32(1), f32(1), "quick", f32(7)], 'approximate is "quick"'),
    ("LeakyReluBackward", [f32(1), f32(1), -1, True, f32(7)], "negativeSlope is -1"),
    ("EluBackward", [f32(1), -1, 1, 1, True, f32(1), f32(7)], "alpha is -1"),
    ("LogSigmoidBackward", [f32(1, 2), f32(1), f32(), f32(7)], "gradOutput has shape"),
    ("Exp", [of(torch.complex64)(1), f32(7)], "not implemented"),
]


@pytest.mark.parametrize(("name", "arguments", "words"), REFUSALS, ids=[r[0] for r in REFUSALS])
def test_refusals(name, arguments, words):
    tensors = [each for each in arguments if isinstance(each, torch.Tensor)]
    before = [tensor.clone() for tensor in tensors]
    with pytest.raises(abi.Refused, match=words) as refusal:
        abi.call(name, *arguments)
    assert "161002" in str(refusal.value)
    assert all(map(torch.equal, tensors, before))


RESULTS = [
    # The lowest integer over -1 wraps.
    ("FloorDivide", [i64(LOWEST, 7), i64(-1)], i64(LOWEST, -7)),
    ("DivMods", [i32(-(2**31), 7), -1, 1], i32(-(2**31), -7)),
    ("RemainderTensorScalar", [i64(LOWEST, 7), -1], i64(0, 0)),
    ("FmodTensor", [i8(-128, 7), i8(-1)], i8(0, 0)),
    # Nothing is divided.
    ("FloorDivides", [i64(), 0], i64()),
    # FLOAT would make these equal.
    ("EqScalar", [i64(2**53, 2**53 + 1), 2**53 + 1], truths(False, True)),
    ("LtTensor", [i64(2**62), i64(2**62 + 1)], truths(True)),
    ("IsClose", [i64(2**40), i64(2**40 + 1), 0.0, 0.0, False], truths(False)),
    # A number is first converted to the type of the tensor.
    ("EqScalar", [f16(0.1), 0.1], truths(True)),
    ("LtScalar", [bf16(0.7), 0.7], truths(False)),
    ("EqScalar", [u8(255), -1], truths(True)),
    # Any byte but 0 is true.
    ("EqTensor", [bytes_as_bool(2, 0), bytes_as_bool(4, 4)], u8(1, 0)),
    ("BitwiseAndTensor", [bytes_as_bool(2, 0), bytes_as_bool(4, 4)], u8(1, 0)),
    ("BitwiseXorScalar", [bytes_as_bool(2, 0), True], u8(0, 1)),
    ("BitwiseNot", [bytes_as_bool(255, 2, 0)], u8(0, 0, 1)),
    ("LogicalAnd", [bytes_as_bool(2, 0), bytes_as_bool(4, 4)], u8(1, 0)),
    ("Maximum", [bytes_as_bool(9, 0), i64(-1, -1)], i64(1, 0)),
    ("SWhere", [bytes_as_bool(128, 0, 2), bf16(1), bf16(2)], bf16(1, 2, 1)),
    ("SWhere", [u8(2, 0), f32(1), f32(2)], f32(1, 2)),
    # The largest inputs reach the limits.
    ("GeluBackwardV2", [f32(1), f32(-3e38, 3e38), "tanh"], f32(0, 1)),
    ("GeluV2", [f32(-3e38, 3e38, INF), 1], f32(0, 3e38, INF)),
    ("Gelu", [f32(-3e38, 3e38, INF)], f32(0, 3e38, INF)),
    ("Softplus", [f32(-3e38, 1000, 3e38), 1, INF], f32(0, 1000, 3e38)),
    # llama.cpp's mixed types, and its numbers, which are FLOAT whatever the tensor holds.
    ("Mul", [i8(127), f16(1.001)], 127 * f16(1.001).float()),
    ("Mul", [i32(2**24 - 1), f32(1)], f32(2**24 - 1)),
    ("Add", [bf16(256), f32(1.001), Scalar(torch.float32, 1)], bf16(258)),
    ("EqTensor", [i32(1, 2), i32(1, 3)], i32(1, 0)),
    ("GtScalar", [f16(-1, 0, 1, NAN), Scalar(torch.float32, 0)], f16(0, 0, 1, 0)),
    ("Clamp", [f16(-9, 9), Scalar(torch.float32, -INF), Scalar(torch.float32, 7)], f16(-9, 7)),
]


@pytest.mark.parametrize(("name", "inputs", "expected"), RESULTS, ids=[r[0] for r in RESULTS])
def test_results(name, inputs, expected):
    out = torch.full_like(expected, 77) if expected.dtype != torch.bool else ~expected
    abi.call(name, *inputs, out)
    assert out.tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("name", "numbers", "function"),
    [
        ("Silu", [], torch.nn.functional.silu),
        ("Mish", [], torch.nn.functional.mish),
        ("LogSigmoid", [], torch.nn.functional.logsigmoid),
        ("Softplus", [1, 20], torch.nn.functional.softplus),
        ("Elu", [1, 1, 1], torch.nn.functional.elu),
    ],
)
def test_the_tail_of_an_activation_keeps_its_digits(name, numbers, function):
    x = torch.linspace(-80, 80, 4001)
    out = torch.empty_like(x)
    abi.call(name, x, *numbers, out)
    tolerance = 4 * torch.finfo(torch.float32).eps
    torch.testing.assert_close(out.double(), function(x.double()), rtol=tolerance, atol=0)

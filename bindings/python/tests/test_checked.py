"""`openaclnn.checked`, with one operator for each kind of argument."""

import math
import re
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

import openaclnn
from openaclnn import _abi, _attributes, checked
from openaclnn._library import ffi, lib
from openaclnn._runtime import runtime
from views import refused


def floats(*values):
    return np.array(values, np.float32)


def test_every_operator_of_the_c_api_is_there():
    declared = set(re.findall(r"\baclnn(\w+)GetWorkspaceSize", _abi.DECLARATIONS))
    assert {name.replace("_", "") for name in checked.__all__} == {n.lower() for n in declared}
    assert all(hasattr(lib, f"aclnn{name}") for name in declared)


@pytest.mark.parametrize("alpha", [2, 2.0, np.int8(2), ml_dtypes.bfloat16(2), Fraction(2)])
def test_a_scalar_is_any_number(alpha):
    xs = [floats(1, 2), floats(3, 0, 4)[::2]]
    checked.foreach_add_list_v2(xs, [floats(10, 20), floats(30, 40)], alpha, xs)
    assert [x.tolist() for x in xs] == [[21, 42], [63, 84]]


def test_an_integer_scalar_keeps_all_its_bits():
    x = np.array([1, 2])
    checked.inplace_adds(x, 2**62 + 1, 1)
    assert x.tolist() == [2**62 + 2, 2**62 + 3]
    out = np.zeros(1)
    checked.muls(np.ones(1), 2**63, out)
    assert out[0] == 2**63


def test_the_class_of_a_scalar_counts_in_promotion():
    flags = np.array([False, True])
    checked.inplace_adds(flags, np.True_, True)
    assert flags.view(np.uint8).tolist() == [1, 1]
    with refused(TypeError, "INT64"):
        checked.inplace_adds(flags, 1, 1)


@pytest.mark.parametrize(
    ("other", "error", "text"),
    [
        (2**64, OverflowError, "other does not fit 64 bits"),
        (-(2**63) - 1, OverflowError, "other does not fit 64 bits"),
        (Fraction(10**400), OverflowError, "other is outside the range of float64"),
        (1j, NotImplementedError, "other"),
        ("1", TypeError, "other is of type str, not a number"),
        (None, TypeError, "other is of type NoneType"),
        (np.timedelta64(1, "ns"), TypeError, "other is of type timedelta64"),
    ],
)
def test_a_bad_scalar_is_refused(other, error, text):
    x = floats(1, 2)
    with refused(error, text):
        checked.inplace_adds(x, other, 1)
    assert x.tolist() == [1, 2]


def test_a_scalar_list_is_any_iterable():
    xs, out = [floats(2, 4), floats(3)], [floats(0, 0), floats(0)]
    checked.foreach_div_scalar_list(xs, iter([2, 0.5]), out)
    with refused(TypeError, r"scalars\[1\] is of type str"):
        checked.foreach_div_scalar_list(xs, [1, "1"], out)
    with refused(TypeError, "scalars is of type int, not a sequence"):
        checked.foreach_div_scalar_list(xs, 1, out)
    with pytest.raises(openaclnn.AclError, match="scalars has 1 elements"):
        checked.foreach_div_scalar_list(xs, [1], out)
    assert [x.tolist() for x in out] == [[1, 2], [6]]


def test_numbers_may_come_in_a_tensor():
    xs, out = [floats(1, 2), floats(3)], [floats(0, 0), floats(0)]
    checked.foreach_addcmul_scalar_list(xs, xs, xs, floats(1, 2), out)
    assert [x.tolist() for x in out] == [[2, 6], [21]]


@pytest.mark.parametrize(("order", "norm"), [(1, 7), (2.0, 5), (math.inf, 4)])
def test_a_result_may_have_rank_zero(order, norm):
    out = np.zeros((), np.float32)
    checked.foreach_norm([floats(3, -4)], order, [out])
    assert out == norm


def test_operands_in_place_are_read_and_written():
    grads, found = [floats(2, 9, 4)[::2]], floats(7)
    checked.foreach_non_finite_check_and_unscale(grads, found, floats(0.5))
    assert (grads[0].base.tolist(), found[0]) == ([1, 9, 2], 7)


def test_queued_work_outlives_its_scalars():
    x = openaclnn.DeviceTensor(floats(1, 2))
    with openaclnn.Stream() as stream:
        for factor in (2, 3):
            checked.foreach_mul_scalar_list([x], [factor], [x], stream=stream)
    assert x.numpy().tolist() == [6, 12]


@pytest.mark.parametrize("dtype", ["int64", np.int64, np.dtype("int64")])
def test_an_int_array_and_a_data_type(dtype):
    x, out, total = floats([1.5, 2.5], [3.5, 4.5]), np.zeros((2, 1)), np.zeros(())
    checked.reduce_sum(x, np.array([-1]), True, dtype, out)
    checked.reduce_sum(x, (), False, dtype, total)
    assert (out.tolist(), total) == ([[3], [7]], 10)


@pytest.mark.parametrize(
    ("dims", "dtype", "error", "text"),
    [
        ([1], "float32", IndexError, r"dims\[0\] is 1"),
        ([0.0], "float32", TypeError, r"dims\[0\] is of type float"),
        ([2**64], "float32", OverflowError, r"dims\[0\] does not fit"),
        ([0], "text", TypeError, "dtype is 'text'"),
        ([0], None, TypeError, "dtype is None"),
    ],
)
def test_a_bad_int_array_or_data_type_is_refused(dims, dtype, error, text):
    out = floats(7)
    with refused(error, text):
        checked.reduce_sum(floats(1, 2), dims, True, dtype, out)
    assert out[0] == 7


def test_the_longest_signature_with_a_string_and_absent_arguments():
    query, value, out = (floats(*pair).reshape(1, 1, 1, 2) for pair in [(1, 1), (3, 4), (0, 0)])
    absent, options = [None] * 21, (1, 1.0, 65535, 65535, "BNSD", 1, 0, 0, 0, 0, False, 0, 0)
    checked.fused_infer_attention_score_v2(query, [query], [value], *absent, *options, out, None)
    assert out.tolist() == value.tolist()


def test_a_keyword_names_a_parameter_with_an_underscore():
    x = floats(0, 0)
    checked.inplace_uniform(x, from_=2, to=3, seed=1, offset=0)
    assert ((x >= 2) & (x < 3)).all()


def test_the_rarer_kinds_of_argument():
    assert _attributes.int8("mode", -128) == -128
    assert _attributes.string("mode", "é") == b"\xc3\xa9"
    with refused(OverflowError, "mode does not fit 8 bits"):
        _attributes.int8("mode", 128)
    with refused(OverflowError, r"scales\[1\] is outside the range of float32"):
        _attributes.float_array("scales", [math.inf, 1e39])
    with refused(ValueError, "mode holds a null"):
        _attributes.string("mode", "a\0b")
    size = ffi.new("uint64_t*")
    for array, get_size in [
        (_attributes.float_array("scales", [1, 0.5]), lib.aclGetFloatArraySize),
        (_attributes.bool_array("mask", np.ones(2, bool)), lib.aclGetBoolArraySize),
    ]:
        with runtime.call():
            status = get_size(array.describe(), size)
            array.release()
        assert (status, size[0]) == (0, 2)


@pytest.mark.parametrize("failing", ["aclCreateScalar", "aclCreateScalarList", "tensors", None])
def test_no_scalar_outlives_its_call(monkeypatch, failing):
    live, lists = set(), {}

    class Counting:
        def aclCreateScalar(self, *arguments):
            if failing == "aclCreateScalar" and live:
                return ffi.NULL
            live.add(handle := lib.aclCreateScalar(*arguments))
            return handle

        def aclCreateScalarList(self, members, count):
            if failing == "aclCreateScalarList":
                return ffi.NULL
            lists[handle := lib.aclCreateScalarList(members, count)] = list(members)
            return handle

        def aclDestroyScalar(self, handle):
            live.remove(handle)
            lib.aclDestroyScalar(handle)

        def aclDestroyScalarList(self, handle):
            live.difference_update(lists.pop(handle))
            lib.aclDestroyScalarList(handle)

    monkeypatch.setattr(_attributes, "lib", Counting())
    xs = [floats(1), "no array" if failing == "tensors" else floats(2)]
    if failing:
        with pytest.raises(openaclnn.AclError):
            checked.foreach_add_scalar_list(xs, [1, 2], xs)
    else:
        checked.foreach_add_scalar_list(xs, [1, 2], xs)
    assert (live, lists, xs[0][0]) == (set(), {}, 1 if failing else 2)

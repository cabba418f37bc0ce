"""`openaclnn.ops`, with one operator for each kind of argument and of result."""

import inspect
import math
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

import openaclnn
from openaclnn import DeviceTensor, ops
from views import BF16, assert_same, refused


def floats(*values):
    return np.array(values, np.float32)


def test_a_function_has_the_inputs_of_c_and_its_documentation():
    assert list(inspect.signature(ops.softmax).parameters) == ["self", "dim", "out", "stream"]
    assert "dim: The axis." in ops.softmax.__doc__


@pytest.mark.parametrize("alpha", [2, 2.0, np.int8(2), ml_dtypes.bfloat16(2), Fraction(2)])
def test_a_scalar_is_any_number(alpha):
    xs = [floats(1, 2), floats(3, 0, 4)[::2]]
    assert ops.foreach_add_list_v2(xs, [floats(10, 20), floats(30, 40)], alpha, out=xs) is xs
    assert [x.tolist() for x in xs] == [[21, 42], [63, 84]]


def test_an_integer_scalar_keeps_all_its_bits():
    assert ops.adds(np.array([1, 2]), 2**62 + 1, 1).tolist() == [2**62 + 2, 2**62 + 3]
    assert ops.muls(np.ones(1), 2**63)[0] == 2**63
    assert ops.muls(np.ones(1), -1)[0] == -1


def test_the_class_of_a_scalar_counts_in_promotion():
    flags = np.array([False, True])
    assert ops.inplace_adds(flags, np.True_, True) is flags
    assert flags.view(np.uint8).tolist() == [1, 1]
    with refused(TypeError, "INT64"):
        ops.inplace_adds(flags, 1, 1)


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
        ops.inplace_adds(x, other, 1)
    assert x.tolist() == [1, 2]


def test_a_scalar_list_is_any_iterable():
    xs = [floats(2, 4), floats(3)]
    out = ops.foreach_div_scalar_list(iter(xs), iter([2, 0.5]))
    with refused(TypeError, r"scalars\[1\] is of type str"):
        ops.foreach_div_scalar_list(xs, [1, "1"], out=out)
    with refused(TypeError, "scalars is of type int, not a sequence"):
        ops.foreach_div_scalar_list(xs, 1, out=out)
    with pytest.raises(openaclnn.AclError, match="scalars has 1 elements"):
        ops.foreach_div_scalar_list(xs, [1], out=out)
    assert [x.tolist() for x in out] == [[1, 2], [6]]


@pytest.mark.parametrize("scalars", [floats(1, 2), [1, 2], (1.0, 2), range(1, 3)])
def test_numbers_that_come_in_a_tensor_may_come_in_a_list(scalars):
    xs = [floats(1, 2), floats(3)]
    out = ops.foreach_addcmul_scalar_list(xs, xs, xs, scalars)
    assert [x.tolist() for x in out] == [[2, 6], [21]]


@pytest.mark.parametrize(
    ("dtype", "other", "expected"),
    [
        (np.float16, 0.5, np.float16),
        (BF16, [2], BF16),
        (np.int8, 3, np.int8),
        (np.int8, True, np.int8),
        (np.int8, 0.5, np.float32),
        (np.bool_, [3], np.int64),
        (np.float64, 0.1, np.float64),
    ],
)
def test_a_number_takes_the_dtype_beside_it_unless_its_class_is_higher(dtype, other, expected):
    x = np.ones(2, dtype)
    product = np.broadcast_to(np.array(other, expected), 2)
    assert_same(ops.mul(x, other), product)
    assert_same(ops.mul(other, x), product)


@pytest.mark.parametrize(
    ("dtype", "other", "error", "text"),
    [
        (np.int8, 128, OverflowError, "other is outside the range of int8"),
        (np.uint8, [1, -1], OverflowError, "range of uint8"),
        (np.int64, 2**63, OverflowError, "range of int64"),
        (np.float16, 1e5, OverflowError, "range of float16"),
        (BF16, [1, -3.4e38], OverflowError, "range of bfloat16"),
        (np.float32, [[1], [2, 3]], ValueError, "different shapes"),
        (np.float32, [1, "2"], TypeError, r"other\[1\] is of type str"),
        (np.float32, "2", TypeError, "other is of type str"),
    ],
)
def test_numbers_that_make_no_such_array_are_refused(dtype, other, error, text):
    with refused(error, text):
        ops.mul(np.ones(2, dtype), other)


def test_bfloat16_takes_all_that_rounds_to_its_largest_number():
    product = ops.mul(np.ones(2, BF16), [3.396e38, -math.inf])
    assert product.tolist() == [float(ml_dtypes.finfo(BF16).max), -math.inf]


def test_a_list_that_holds_itself_is_no_array():
    endless = []
    endless.append(endless)
    with refused(ValueError, "rank"):
        ops.abs(endless)


def test_positions_and_flags_keep_their_own_types():
    x = floats([1, 2], [3, 4])
    assert ops.index_select(x, 1, [1]).tolist() == [[2], [4]]
    assert ops.index(x, [[0, 1], [1, 0]]).tolist() == [2, 3]
    assert_same(ops.s_where([True, False], x[0], 0), floats(1, 0))
    assert ops.nll_loss(x, [1, 0], None, 2, -100)[0] == -5
    assert_same(ops.softmax([0.0, 0.0], 0), np.array([0.5, 0.5]))


def test_what_is_written_must_be_an_array():
    with refused(TypeError, "is of type list"):
        ops.inplace_log([1.0])
    with refused(TypeError, "out is of type list"):
        ops.neg(floats(1), out=[0.0])


def test_operands_in_place_are_read_and_written():
    grads, found = [floats(2, 9, 4)[::2]], floats(7)
    assert ops.foreach_non_finite_check_and_unscale(grads, found, 0.5) is grads
    assert (grads[0].base.tolist(), found[0]) == ([1, 9, 2], 7)


def test_results_are_of_the_kind_of_the_inputs():
    with openaclnn.Stream() as stream:
        values, indices = ops.topk(DeviceTensor(floats(1, 3, 2)), 2, 0, True, True, stream=stream)
        doubled = ops.mul(2, values, stream=stream)
    assert (doubled.numpy().tolist(), indices.numpy().tolist()) == ([6, 4], [1, 2])
    assert_same(ops.arange(0, 3, 1), np.arange(3))


def test_some_of_several_outputs_may_be_given():
    x, mine = floats(1, 3, 2), np.zeros(2, np.int64)
    values, indices = ops.topk(x, 2, 0, True, True, out=(None, mine))
    assert (values.tolist(), indices is mine, mine.tolist()) == ([3, 2], True, [1, 2])
    with refused(TypeError, "tuple of 2 arrays or None: values, indices"):
        ops.topk(x, 2, 0, True, True, out=mine)


def test_an_output_that_the_call_turns_off_is_none():
    x = floats([1, 3])
    _, mean, rstd = ops.layer_norm(x, 2, None, None, 0.0)
    mask = False, False, True
    grads = ops.layer_norm_backward(x, x, 2, mean, rstd, floats(1, 1), floats(0, 0), mask)
    assert (grads[:2], grads[2].tolist()) == ((None, None), [1, 3])


@pytest.mark.parametrize("kind", [np.asarray, DeviceTensor])
def test_a_shape_may_depend_on_the_data(kind):
    x = kind(floats([0, 5], [7, 5]))
    found = ops.nonzero(x)
    assert (type(found), np.asarray(found).tolist()) == (type(x), [[0, 1], [1, 0], [1, 1]])
    values, inverse, counts = map(np.asarray, ops.unique2(x, True, True, True))
    assert (values.tolist(), inverse.shape, counts.tolist()) == ([0, 5, 7], (2, 2), [1, 2, 1])
    assert ops.masked_select(x, False).shape == (0,)
    room = kind(floats(9, 9, 9, 9))
    assert np.asarray(ops.masked_select(x, [False, True], out=room)).tolist() == [5, 5]
    assert np.asarray(room)[:2].tolist() == [5, 5]


def test_trailing_options_have_defaults():
    assert ops.clamp(floats(-1, 5), 0).tolist() == [0, 5]
    assert ops.matmul(floats([1, 2]), floats([3], [4])).tolist() == [[11]]


def test_queued_work_outlives_its_scalars():
    x = DeviceTensor(floats(1, 2))
    with openaclnn.Stream() as stream:
        for factor in (2, 3):
            ops.foreach_mul_scalar_list([x], [factor], out=[x], stream=stream)
    assert x.numpy().tolist() == [6, 12]


@pytest.mark.parametrize("dtype", ["int64", np.int64, np.dtype("int64")])
@pytest.mark.parametrize("dims", [-1, np.int8(1), np.array([-1]), (1,)])
def test_an_int_array_and_a_data_type(dtype, dims):
    x = floats([1.5, 2.5], [3.5, 4.5])
    assert_same(ops.reduce_sum(x, dims, True, dtype), np.array([[3], [7]]))
    assert ops.reduce_sum(x, (), False, dtype) == 10


@pytest.mark.parametrize(
    ("dims", "keeps", "dtype", "error", "text"),
    [
        ([1], True, "float32", IndexError, r"dims\[0\] is 1"),
        ([0.0], True, "float32", TypeError, r"dims\[0\] is of type float"),
        ([2**64], True, "float32", OverflowError, r"dims\[0\] does not fit"),
        ([0], "float32", True, TypeError, "keepDims is of type str"),
        ([0], True, "text", TypeError, "dtype is 'text'"),
        ([0], True, None, TypeError, "dtype is None"),
    ],
)
def test_a_bad_option_is_refused(dims, keeps, dtype, error, text):
    out = floats(7)
    with refused(error, text):
        ops.reduce_sum(floats(1, 2), dims, keeps, dtype, out=out)
    assert out[0] == 7


def test_a_string():
    x = floats(0)
    assert ops.gelu_backward_v2(floats(1), x, "tanh").tolist() == [0.5]
    with refused(ValueError, "approximate holds a null"):
        ops.gelu_backward_v2(x, x, "tanh\0")


def test_a_keyword_names_a_parameter_with_an_underscore():
    x = floats(0, 0)
    assert ops.inplace_uniform(x, from_=2, to=3, seed=1, offset=0) is x
    assert ((x >= 2) & (x < 3)).all()
    with refused(ValueError, "does not fit FLOAT"):
        ops.inplace_normal(x, 1e39, 1, 0, 0)


def test_a_number_that_resizes_an_array_is_read_before_it():
    x = np.ones(100_000)

    class Shrinking:
        def __index__(self):
            x.resize(2, refcheck=False)
            return 0

    assert math.isclose(ops.softmax(x, Shrinking(), out=x)[0], 0.5)


@pytest.mark.parametrize(
    ("index", "source", "expected"),
    [
        ([2, 0], [5, 6], [6, 0, 5]),
        (1, 5, [0, 5, 0]),
        (range(2), 5, [5, 5, 0]),
        (np.array([0, 2]), np.int8(5), [5, 0, 5]),
        ([], [], [0, 0, 0]),
    ],
)
@pytest.mark.parametrize("dtype", [np.int16, np.float16, BF16])
def test_put_takes_lists_and_numbers(dtype, index, source, expected):
    assert openaclnn.put_(np.zeros(3, dtype), index, source).tolist() == expected


def test_put_never_cuts_a_number():
    x = np.zeros(1, np.int8)
    with refused(TypeError, "source"):
        openaclnn.put_(x, 0, 1.5)
    with refused(OverflowError, "source"):
        openaclnn.put_(x, [0], [200])
    with refused(TypeError, "index"):
        openaclnn.put_(x, [0.0], [1])
    assert x[0] == 0

"""`stack` on mixed dtypes, against NumPy."""

import itertools

import ml_dtypes
import numpy as np
import pytest

import openaclnn
from openaclnn import DeviceTensor, Stream
from views import BF16, STACK_TYPES, assert_same, refused

NATIVE = [dtype for dtype in STACK_TYPES if dtype is not BF16]


def telling(dtype):
    """Values that a detour through a narrower type would change."""
    if np.issubdtype(dtype, np.integer):
        limits = np.iinfo(dtype)
        return np.array([limits.min, limits.max, limits.max // 3], dtype)
    # The last is just above a tie of float16, and becomes that tie in float32.
    return np.array([0, -1 / 3, 1 + 2**-11 + 2**-30]).astype(dtype)


def test_arrays_promote_as_in_numpy():
    for dtypes in [*itertools.product(NATIVE, repeat=2), *itertools.combinations(NATIVE, 3)]:
        xs = [telling(dtype) for dtype in dtypes]
        assert_same(openaclnn.stack(xs, -1), np.stack(xs, -1))


@pytest.mark.parametrize("target", NATIVE)
def test_out_receives_each_input_as_in_numpy(target):
    for dtypes in itertools.combinations_with_replacement(NATIVE, 2):
        xs, out = [telling(dtype) for dtype in dtypes], np.ones((2, 3), target)
        if all(np.can_cast(dtype, target, "same_kind") for dtype in dtypes):
            with np.errstate(over="ignore"):
                expected = np.stack(xs, out=out.copy())
            assert_same(openaclnn.stack(xs, out=out), expected)
        else:
            with refused(TypeError, r"tensors\[\d\] cannot be cast"):
                openaclnn.stack(xs, out=out)
            assert (out == 1).all()


@pytest.mark.parametrize(
    ("other", "common"),
    [
        (np.uint8, BF16),
        (np.float64, np.float64),
        # NumPy has no common type for these.
        (np.int16, np.float32),
        (np.float16, np.float32),
        (np.int64, np.float64),
    ],
)
def test_bfloat16_promotes_to_a_type_that_holds_both(other, common):
    xs = [telling(BF16), telling(other)]
    assert_same(openaclnn.stack(xs), np.stack([x.astype(common) for x in xs]))


def test_device_tensors_promote_as_in_numpy_on_a_stream():
    xs = [np.array([100_000]), np.array([0.5], np.float16)]
    with Stream() as stream:
        result = openaclnn.stack(map(DeviceTensor, xs), stream=stream)
    assert_same(result.numpy(), np.stack(xs))


def test_inputs_that_are_cast_first_may_overlap_out():
    out = np.array([[1, 2], [3, 4]], np.int64).view(np.float64)
    xs = [np.array([0.5, 1.5], np.float16), out.view(np.int64)[0]]
    assert openaclnn.stack(xs, out=out).tolist() == [[0.5, 1.5], [1, 2]]


@pytest.mark.parametrize(
    ("bad", "builtin"),
    [
        (np.ma.array([1]), TypeError),
        (np.ma.array([1.0]), TypeError),
        (np.ones(2, np.int64), ValueError),
        (np.ones(1, ml_dtypes.float8_e5m2), TypeError),
    ],
)
def test_an_unusable_input_among_mixed_ones_is_named(bad, builtin):
    out = np.ones((3, 1), np.float16)
    with refused(builtin, r"tensors\[2\]"):
        openaclnn.stack([np.zeros(1, np.int32), np.zeros(1, np.float32), bad], out=out)
    assert (out == 1).all()

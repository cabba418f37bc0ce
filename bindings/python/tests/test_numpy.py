"""Every operand is cut from one buffer, so views overlap, and whole buffers are compared."""

import re
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import openaclnn
import views
from views import BF16, assert_same, buffer, layouts, refused

pairs = st.lists(views.shapes.flatmap(lambda s: st.tuples(layouts(s), layouts(s))), max_size=4)


@given(st.sampled_from(views.COPY_TYPES), pairs)
def test_foreach_copy(dtype, pairs):
    ours, theirs = buffer(dtype), buffer(dtype)
    out = [y.cut(ours) for _, y in pairs]
    assert openaclnn.foreach_copy([x.cut(ours) for x, _ in pairs], out) is out
    for x, y in pairs:
        y.cut(theirs)[...] = x.cut(theirs).copy()
    assert_same(ours, theirs)


def subtract(x, scalar):
    wide = np.float32 if x.dtype == BF16 else x.dtype
    return np.asarray(x.astype(wide) - np.array(scalar, wide)).astype(x.dtype)


@given(st.sampled_from(views.SUB_TYPES), pairs, st.floats(-1000, 1000))
def test_foreach_sub_scalar(dtype, pairs, scalar):
    scalar = round(scalar) if dtype is np.int32 else scalar
    ours, theirs = buffer(dtype), buffer(dtype)
    xs = [x.cut(ours) for x, _ in pairs]
    for result, x in zip(openaclnn.foreach_sub_scalar(xs, scalar), xs, strict=True):
        assert_same(result, subtract(x, scalar))
    openaclnn.foreach_sub_scalar(xs, scalar, [y.cut(ours) for _, y in pairs])
    for x, y in pairs:
        y.cut(theirs)[...] = subtract(x.cut(theirs), scalar)
    assert_same(ours, theirs)


def test_foreach_sub_scalar_on_mixed_dtypes():
    xs = [buffer(dtype) for dtype in (np.float16, BF16, np.float32, np.int32)]
    for result, x in zip(openaclnn.foreach_sub_scalar(xs[:3], 0.1), xs, strict=False):
        assert_same(result, subtract(x, 0.1))
    with refused(ValueError, "whole number"):
        openaclnn.foreach_sub_scalar(xs, 0.1, xs)
    openaclnn.foreach_sub_scalar(xs, 2049, xs)
    for x in xs:
        assert_same(x, subtract(buffer(x.dtype), 2049))


@given(st.data(), st.sampled_from(views.PUT_TYPES), layouts(), st.booleans())
def test_put(data, dtype, target, accumulate):
    ours, theirs = buffer(dtype), buffer(dtype)
    self = target.cut(ours)
    positions = data.draw(st.lists(st.integers(0, self.size - 1), max_size=9)) if self.size else []
    index = np.array(positions[::-1], data.draw(st.sampled_from([np.int32, np.int64])))[::-1]
    source = data.draw(layouts(index.shape))
    assert openaclnn.put_(self, index, source.cut(ours), accumulate) is self
    expected = target.cut(theirs).flatten()
    (np.add.at if accumulate else np.put)(expected, index, source.cut(theirs))
    target.cut(theirs)[...] = expected.reshape(self.shape)
    assert_same(ours, theirs)


@given(st.data(), st.sampled_from(views.STACK_TYPES), views.shapes)
def test_stack(data, dtype, shape):
    inputs = data.draw(st.lists(layouts(shape), min_size=1, max_size=4))
    dim = data.draw(st.integers(-len(shape) - 1, len(shape)))
    ours, theirs = buffer(dtype), buffer(dtype)
    xs = [x.cut(ours) for x in inputs]
    expected = np.stack(xs, dim)
    assert_same(openaclnn.stack(xs, dim), expected)
    output = data.draw(layouts(expected.shape))
    out = output.cut(ours)
    assert openaclnn.stack(xs, dim, out) is out
    output.cut(theirs)[...] = expected
    assert_same(ours, theirs)


@given(st.sampled_from(views.ZERO_TYPES), layouts())
def test_zero(dtype, layout):
    ours, theirs = buffer(dtype), buffer(dtype)
    x = layout.cut(ours)
    assert openaclnn.zero_(x) is x
    layout.cut(theirs)[...] = 0
    assert_same(ours, theirs)


@pytest.mark.parametrize(
    "call", [openaclnn.foreach_copy, lambda xs, out: openaclnn.foreach_sub_scalar(xs, 1, out)]
)
@pytest.mark.parametrize("kind", [np.asarray, openaclnn.DeviceTensor])
@pytest.mark.parametrize("before", [0, 40])
@pytest.mark.parametrize(
    ("source", "target"),
    [((2, 3), (2, 4)), ((2, 3), (3, 2)), ((3,), (2, 3)), ((6,), (1, 6)), ((), (1,)), ((0,), (2,))],
)
def test_partners_of_unequal_shapes_are_refused(call, kind, before, source, target):
    xs = [kind(np.zeros(shape, np.int32)) for shape in [(2,)] * before + [source]]
    out = [kind(np.full(shape, 9, np.int32)) for shape in [(2,)] * before + [target]]
    message = f"out[{before}] has shape {[*target]}, but needs that of x[{before}], {[*source]}"
    with refused(ValueError, re.escape(message)):
        call(xs, out)
    assert all((np.asarray(y) == 9).all() for y in out)


def test_views_of_different_types_may_share_bytes():
    raw = np.arange(32, dtype=np.uint8)
    out = raw[8:].view(np.int64).reshape(1, 3)
    assert openaclnn.stack([raw[7:10]], out=out).tolist() == [[7, 8, 9]]
    assert raw[:8].tolist() == list(range(8))


def test_broadcast_inputs_are_read_and_huge_broadcast_outputs_zeroed():
    row = np.arange(1, 4)
    assert_same(openaclnn.stack([np.broadcast_to(row, (2, 3))]), np.tile(row, (1, 2, 1)))
    openaclnn.zero_(np.lib.stride_tricks.as_strided(row, (2**40, 2), (0, 16)))
    assert row.tolist() == [0, 2, 0]


def test_long_lists_of_mixed_classes():
    class Subclass(np.ndarray):
        pass

    xs = [np.full(i % 5, i, np.float32).view(np.ndarray if i % 7 else Subclass) for i in range(600)]
    out = openaclnn.foreach_copy(iter(xs), (np.zeros_like(x) for x in xs))
    assert [y.tolist() for y in out] == [x.tolist() for x in xs]


def test_a_repeated_list_is_read_afresh():
    grids = np.arange(40 * 4, dtype=np.int32).reshape(40, 2, 2)
    xs, out = list(grids), np.zeros_like(grids)
    for position in range(0, 40, 3):
        xs[position] = xs[position].T
        for _ in range(2):
            grids += 1
            openaclnn.foreach_copy(xs, list(out))
            assert_same(out, np.stack(xs))
    with refused(TypeError, r"has dtype.*member 39"):
        openaclnn.foreach_copy([*xs[:-1], xs[-1].view(np.float32)], list(out))
    xs[-1].flags.writeable = False
    with refused(ValueError, r"out\[39\] is read-only"):
        openaclnn.foreach_copy(list(out), xs)


def test_one_iterator_may_be_both_input_and_output():
    x = np.ones(2, np.float32)
    xs = iter([x])
    openaclnn.foreach_sub_scalar(xs, 3, xs)
    assert x.tolist() == [-2, -2]


def test_numpy_scalars_are_inputs_of_rank_zero():
    assert_same(openaclnn.stack([np.float32(1), np.float32(2)]), np.array([1, 2], np.float32))
    with refused(ValueError, "selfRef is read-only"):
        openaclnn.zero_(np.float32(1))


@pytest.mark.skipif(views.HAS_DEVICE, reason="a device needs copies")
def test_views_are_not_copied():
    x, out = np.ones((1000, 1000), np.float32), np.zeros((1000, 2000), np.float32)
    tracemalloc.start()
    openaclnn.foreach_copy([x.T], [out[::-1, ::2]])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert out.sum() == x.size
    assert peak < x.nbytes / 10


@pytest.mark.parametrize(
    ("dtype", "scalar", "expected"),
    [
        (np.int32, 2**31 - 1, -(2**31 - 1)),
        (np.int32, -(2**31), -(2**31)),
        (np.int32, 2.0, -2),
        (np.int32, True, -1),
        (np.int32, np.uint64(3), -3),
        (np.float16, 65504, -65504),
        (np.float16, np.inf, -np.inf),
        (np.float32, BF16(1.5), -1.5),
        (np.float16, np.int64(2048), -2048),
        (np.float16, np.float32(np.inf), -np.inf),
        (np.float16, 2049, -2048),
        (np.float32, np.float64(0.1), -float(np.float32(0.1))),
        (np.float32, np.array([[4]], np.float32), -4),
        (BF16, 2.0**100, -(2.0**100)),
    ],
)
def test_scalars_that_fit(dtype, scalar, expected):
    [result] = openaclnn.foreach_sub_scalar([np.zeros(1, dtype)], scalar)
    assert result.tolist() == [expected]


@pytest.mark.parametrize(
    ("dtype", "scalar", "builtin"),
    [
        (np.int32, 2**31, OverflowError),
        (np.int32, -(2**31) - 1, OverflowError),
        (np.int32, np.int64(2**32 + 1), OverflowError),
        (np.int32, np.inf, OverflowError),
        (np.int32, np.nan, ValueError),
        (np.int32, 1.5, ValueError),
        (np.float16, 65520, OverflowError),
        (np.float16, np.float32(70000), OverflowError),
        (np.float16, np.int64(2049), ValueError),
        (np.float16, np.float32(2048.5), ValueError),
        (np.float32, np.int32(2**24 + 1), ValueError),
        (np.float32, np.uint64(2**63 + 1), ValueError),
        (np.float32, 1e39, OverflowError),
        pytest.param(np.float32, 10**5000, OverflowError, id="huge"),
        (np.float32, 1j, TypeError),
        (np.float32, np.complex64(1), TypeError),
        (np.float32, "1", TypeError),
        (np.float32, None, TypeError),
        (np.float32, np.ones(1, np.float16), TypeError),
    ],
)
def test_scalars_that_do_not_fit(dtype, scalar, builtin):
    x = np.ones(1, dtype)
    with refused(builtin, "scalar"):
        openaclnn.foreach_sub_scalar([x], scalar, [x])
    assert x.tolist() == [1]

import copy
import gc
import math
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import basic_indices

import openaclnn
import views
from openaclnn import DeviceTensor, Stream, _walker
from views import assert_same, buffer, layouts, refused


def floats(*values):
    return np.array(values, np.float32)


def lower(tensor, stream):
    openaclnn.foreach_sub_scalar([tensor], 1, [tensor], stream=stream)


@given(st.data(), st.sampled_from([*views.STACK_TYPES, *views.SMALL_FLOATS]), layouts())
def test_any_view_goes_up_and_comes_down(data, dtype, source):
    ours, theirs = buffer(dtype), buffer(dtype)
    x = source.cut(ours).copy()
    tensor = DeviceTensor(source.cut(ours))
    assert (tensor.shape, tensor.dtype) == (x.shape, x.dtype.name)
    assert_same(tensor.numpy(), x)
    target = data.draw(layouts(x.shape))
    tensor.copy_to(target.cut(ours))
    target.cut(theirs)[...] = x
    assert_same(ours, theirs)


@given(st.data(), views.shapes)
def test_slices_are_views_as_in_numpy(data, shape):
    whole = np.arange(1, 1 + math.prod(shape), dtype=np.int16).reshape(shape)
    tensor = DeviceTensor(whole)
    ours, theirs = tensor, whole
    for _ in range(2):
        key = data.draw(basic_indices(theirs.shape, allow_newaxis=True))
        keys = key if isinstance(key, tuple) else (key,)
        ours, theirs = ours[key], theirs[keys if ... in keys else (*keys, ...)]
        assert (ours.shape, ours.ndim) == (theirs.shape, theirs.ndim)
        assert_same(ours.numpy(), theirs)
    openaclnn.zero_(ours)
    theirs[...] = 0
    assert_same(tensor.numpy(), whole)


@pytest.mark.parametrize(
    ("key", "builtin", "match"),
    [
        (2, IndexError, "index 2 is out of range for axis 0"),
        ((0, -4), IndexError, "index -4 is out of range for axis 1"),
        ((0, 0, 0), IndexError, "3 indices"),
        ((..., ...), IndexError, "ellipsis"),
        ((None,) * 30, ValueError, "rank 32"),
        ([0], TypeError, "type list"),
        (True, TypeError, "type bool"),
        (np.array([0]), TypeError, "type ndarray"),
    ],
)
def test_what_no_view_can_select_is_refused(key, builtin, match):
    with refused(builtin, match):
        DeviceTensor.zeros((2, 3))[key]


def test_rows_and_truth():
    tensor = DeviceTensor(floats(0, 2))
    assert (len(tensor), [bool(row) for row in tensor]) == (2, [False, True])
    assert tensor[:: 2**70].shape == (1,)
    with refused(TypeError, "rank 0"):
        list(tensor[0])
    with refused(ValueError, "neither true nor false"):
        bool(tensor)
    with pytest.raises(TypeError, match="container"):
        assert 2 in tensor


@pytest.mark.skipif(views.HAS_DEVICE, reason="the host cannot reach a device's memory")
def test_an_export_shares_the_memory_and_keeps_it():
    tensor = DeviceTensor(np.arange(300_000.0).reshape(-1, 3))
    shared = np.from_dlpack(tensor[:, 1])[::-1]
    openaclnn.zero_(tensor[0])
    del tensor
    DeviceTensor.zeros(300_000, "float64")
    assert (shared[0], shared[-2], shared[-1]) == (299_998, 4, 0)


@pytest.mark.skipif(views.HAS_DEVICE, reason="the host cannot reach a device's memory")
def test_no_export_has_a_negative_stride():
    tensor = DeviceTensor(floats(1, 2, 3))
    with pytest.raises(BufferError, match="reversed"):
        tensor[::-1].__dlpack__()
    assert np.from_dlpack(tensor[:1:-1]).tolist() == [3]


@pytest.mark.skipif(views.HAS_DEVICE, reason="the host cannot reach a device's memory")
@pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="from_dlpack cannot ask for a copy"
)
def test_a_reversed_view_is_exported_as_a_copy():
    copied = np.from_dlpack(DeviceTensor(floats(1, 2, 3))[::-1], copy=True)
    assert (copied.tolist(), copied.strides) == ([3, 2, 1], (4,))


@pytest.mark.skipif(not views.HAS_DEVICE, reason="the memory is the host's")
def test_a_devices_memory_is_not_exported():
    tensor = DeviceTensor.zeros(1)
    assert tensor.__dlpack_device__() == (12, 0)
    with pytest.raises(BufferError, match="cannot reach"):
        tensor.__dlpack__()


def test_data_stays_on_the_device_between_calls(monkeypatch):
    a, b = DeviceTensor(floats(1, 2)), DeviceTensor.zeros(2)
    index, scalar = DeviceTensor(np.array([3, 3])), DeviceTensor(floats(10))
    with monkeypatch.context() as patch:
        patch.delattr(_walker, "copy")
        openaclnn.foreach_copy([a], [b])
        [c] = openaclnn.foreach_sub_scalar([b], scalar)
        result = openaclnn.put_(openaclnn.stack([c, openaclnn.zero_(b)]), index, a, accumulate=True)
    assert result.numpy().tolist() == [[-9, -8], [0, 3]]


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_has_memory_of_its_own(clone):
    tensor = DeviceTensor(floats(1, 2))
    other = clone(tensor)
    openaclnn.zero_(tensor)
    del tensor
    assert np.asarray(other).tolist() == [1, 2]
    with Stream() as stream, pytest.raises(TypeError, match="Stream"):
        clone(stream)


def test_bad_shapes_and_types_are_refused():
    with refused(ValueError, "shape"):
        DeviceTensor.zeros((2, -1))
    with refused(TypeError, "dtype"):
        DeviceTensor.zeros(1, "float99")
    for count in (2**58, 2**62):
        with refused(MemoryError, None, 207001):
            DeviceTensor.zeros(count)
    with refused(ValueError, "shape"):
        DeviceTensor.zeros(3).copy_to(floats(1, 2))
    with refused(TypeError, "dtype"):
        DeviceTensor.zeros(2, "float64").copy_to(floats(1, 2))


def test_a_host_result_is_complete_when_the_call_returns():
    tensor, out = DeviceTensor(floats(5)), floats(0)
    with Stream() as stream:
        lower(tensor, stream)
        openaclnn.foreach_copy([tensor], [out], stream=stream)
        assert out.tolist() == [4]


def test_a_host_input_is_read_before_the_call_returns():
    x, tensor = floats(5), DeviceTensor.zeros(1)
    with Stream() as stream:
        openaclnn.foreach_copy([x], [tensor], stream=stream)
        x[0] = 6
    assert tensor.numpy().tolist() == [5]


def test_a_tensor_orders_the_streams_that_use_it():
    tensor = DeviceTensor(floats(5))
    with Stream() as first, Stream() as second:
        lower(tensor, first)
        [before] = openaclnn.foreach_sub_scalar([tensor], 0, stream=second)
        openaclnn.zero_(tensor)
        lower(tensor, first)
        assert (tensor.numpy().tolist(), before.numpy().tolist()) == ([-1], [4])


def test_memory_lives_until_its_work_has_run():
    source, out = DeviceTensor(floats(7)), DeviceTensor.zeros(1)
    with Stream() as stream:
        openaclnn.foreach_copy([source], [out], stream=stream)
        del source
        DeviceTensor(floats(8))
    assert out.numpy().tolist() == [7]


def test_memory_goes_with_its_last_user(python):
    code = """
    import resource, openaclnn
    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10
    openaclnn.zero_(openaclnn.DeviceTensor.zeros(1))
    before = peak()
    with openaclnn.Stream() as stream:
        for _ in range(40):
            openaclnn.ops.inplace_one(openaclnn.DeviceTensor.zeros(1 << 20)[::-1], stream=stream)
            stream.synchronize()
    print(peak() - before < 100 << 20)
    """
    assert python(code) == "True\n"


def test_a_forgotten_stream_finishes_its_work():
    tensor = DeviceTensor(floats(5))
    cycle = [Stream(), DeviceTensor(floats(1))]
    cycle.append(cycle)
    openaclnn.foreach_sub_scalar([tensor], cycle[1], [tensor], stream=cycle[0])
    del cycle
    gc.collect()
    assert tensor.numpy().tolist() == [4]


def test_a_closed_stream_is_refused():
    with Stream() as stream:
        pass
    stream.close()
    stream.synchronize()
    with refused(ValueError, "closed"):
        openaclnn.zero_(floats(1), stream=stream)


@pytest.mark.skipif(not openaclnn.info().strict, reason="elsewhere the launch checks indices")
@pytest.mark.parametrize("wait", ["synchronize", "close"])
def test_a_queued_failure_stays_with_its_stream_until_that_is_waited_for(wait):
    tensor = DeviceTensor(floats(5))
    with Stream() as stream:
        openaclnn.put_(tensor, np.array([1]), floats(0), stream=stream)
        lower(tensor, stream)
        with refused(IndexError, r"index\[0\] is 1"):
            tensor.numpy()
        with refused(IndexError, r"index\[0\] is 1"):
            getattr(stream, wait)()
    assert tensor.numpy().tolist() == [4]


@pytest.mark.skipif(not openaclnn.info().strict, reason="elsewhere the launch checks indices")
def test_a_call_that_raises_an_earlier_failure_writes_nothing():
    device, host = DeviceTensor(floats(5)), floats(5)
    with Stream() as stream:
        openaclnn.put_(DeviceTensor.zeros(1), np.array([1]), floats(0), stream=stream)
        with refused(IndexError, r"index\[0\] is 1"):
            openaclnn.foreach_copy([floats(7)] * 2, [device, host], stream=stream)
    assert (device.numpy().tolist(), host.tolist()) == ([5], [5])

import copy
import gc
import pickle
import weakref

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import openaclnn
import views
from openaclnn import DeviceTensor, Stream, _memory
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


def test_data_stays_on_the_device_between_calls(monkeypatch):
    a, b = DeviceTensor(floats(1, 2)), DeviceTensor.zeros(2)
    index, scalar = DeviceTensor(np.array([3, 3])), DeviceTensor(floats(10))
    with monkeypatch.context() as patch:
        patch.delattr(_memory, "_copy")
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


def test_memory_lives_until_its_work_has_run_and_no_longer():
    source, out, stream = DeviceTensor(floats(7)), DeviceTensor.zeros(1), Stream()
    block = weakref.ref(source._block)
    openaclnn.foreach_copy([source], [out], stream=stream)
    del source
    assert (block() is not None) == views.HAS_DEVICE
    stream.synchronize()
    assert block() is None
    assert out.numpy().tolist() == [7]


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
@pytest.mark.parametrize("wait", ["synchronize", "close", "numpy"])
def test_a_queued_failure_is_raised_once_by_the_first_wait(wait):
    tensor = DeviceTensor(floats(5))
    with Stream() as stream:
        openaclnn.put_(tensor, np.array([1]), floats(0), stream=stream)
        lower(tensor, stream)
        with refused(IndexError, r"index\[0\] is 1"):
            getattr(tensor if wait == "numpy" else stream, wait)()
    assert tensor.numpy().tolist() == [4]


@pytest.mark.skipif(not openaclnn.info().strict, reason="elsewhere the launch checks indices")
def test_a_call_that_raises_an_earlier_failure_writes_nothing():
    device, host = DeviceTensor(floats(5)), floats(5)
    with Stream() as stream:
        openaclnn.put_(DeviceTensor.zeros(1), np.array([1]), floats(0), stream=stream)
        with refused(IndexError, r"index\[0\] is 1"):
            openaclnn.foreach_copy([floats(7)] * 2, [device, host], stream=stream)
    assert (device.numpy().tolist(), host.tolist()) == ([5], [5])

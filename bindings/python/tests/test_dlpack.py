import ctypes
import gc
import weakref

import numpy as np
import pytest
from hypothesis import given

import openaclnn
from views import assert_same, buffer, layouts, refused

versioned = pytest.mark.skipif(
    np.lib.NumpyVersion(np.__version__) < "2.1.0", reason="this NumPy exports legacy capsules"
)


class Producer:
    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **options):
        return self.array.__dlpack__(**options)


class LegacyProducer(Producer):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


class Versioned(ctypes.Structure):
    _fields_ = (
        ("major", ctypes.c_uint32),
        ("minor", ctypes.c_uint32),
        ("manager", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("rank", ctypes.c_int32),
        ("code", ctypes.c_uint8),
        ("bits", ctypes.c_uint8),
        ("lanes", ctypes.c_uint16),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
    )


class Altered(Producer):
    """Exports what NumPy does, with some fields replaced."""

    def __init__(self, array, **fields):
        super().__init__(array)
        self.fields = fields

    def __dlpack__(self, **options):
        capsule = super().__dlpack__(**options)
        signature = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
        pointer = signature(("PyCapsule_GetPointer", ctypes.pythonapi))
        tensor = Versioned.from_address(pointer(capsule, b"dltensor_versioned"))
        for name, value in self.fields.items():
            setattr(tensor, name, value)
        return capsule


@versioned
@pytest.mark.parametrize("producer", [Producer, LegacyProducer])
@given(layouts((2, 3)), layouts((2, 3)))
def test_capsules_are_used_in_place(producer, x, y):
    ours, theirs = buffer(np.int16), buffer(np.int16)
    openaclnn.foreach_copy([producer(x.cut(ours))], [Producer(y.cut(ours))])
    y.cut(theirs)[...] = x.cut(theirs).copy()
    assert_same(ours, theirs)


@pytest.mark.parametrize(
    "write",
    [
        openaclnn.zero_,
        lambda out: openaclnn.foreach_copy([np.zeros(2, np.float32)], [out]),
        lambda out: openaclnn.foreach_sub_scalar([out], 1, [out]),
        lambda out: openaclnn.put_(out, np.array([0]), np.zeros(1, np.float32)),
        lambda out: openaclnn.stack([np.float32(0)] * 2, out=out),
        lambda out: openaclnn.DeviceTensor.zeros(2).copy_to(out),
    ],
)
def test_a_legacy_capsule_is_an_input_only(write):
    x = np.ones(2, np.float32)
    with refused(ValueError, "legacy DLPack capsule"):
        write(LegacyProducer(x))
    assert openaclnn.stack([LegacyProducer(x)]).tolist() == [[1, 1]]


def test_an_array_on_a_device_is_not_exported():
    class OnDevice:
        def __dlpack_device__(self):
            return 2, 0

        def __dlpack__(self, **options):
            pytest.fail("it was exported")

    with refused(ValueError, r"tensors\[0\] is on DLPack device type 2"):
        openaclnn.stack([OnDevice()])


@pytest.mark.parametrize("error", [BufferError, RuntimeError, TypeError])
def test_a_failed_export_names_the_argument(error):
    class Failing:
        def __dlpack__(self, **options):
            raise error("it has nulls")

    with refused(ValueError, "selfRef cannot be exported through DLPack: it has nulls"):
        openaclnn.zero_(Failing())


@versioned
def test_padded_half_bytes_are_not_taken_for_packed_ones():
    x, nibbles = np.ones(2, np.uint8), {"code": 17, "bits": 4, "lanes": 2}
    with refused(TypeError, "padding"):
        openaclnn.zero_(Altered(x, flags=4, **nibbles))
    assert x.all()
    openaclnn.zero_(Altered(x, **nibbles))
    assert not x.any()


@versioned
def test_byte_offset_null_strides_and_null_data():
    x = np.arange(8, dtype=np.int32)
    shifted = Altered(x[:6].reshape(2, 3), byte_offset=8, strides=None)
    assert openaclnn.stack([shifted]).tolist() == [[[2, 3, 4], [5, 6, 7]]]
    assert openaclnn.stack([Altered(x[:0], data=None)]).shape == (1, 0)


@versioned
@pytest.mark.parametrize(
    ("fields", "builtin", "match"),
    [
        ({"device_type": 12}, ValueError, "device type 12"),
        ({"device_type": 2}, ValueError, "device type 2"),
        ({"flags": 1}, ValueError, "read-only"),
        ({"flags": 2}, ValueError, "a copy"),
        ({"lanes": 4}, TypeError, "dtype"),
        ({"major": 2}, TypeError, "no capsule"),
        ({"data": None, "byte_offset": 8}, ValueError, "no data"),
        ({"rank": -1}, ValueError, "no shape"),
    ],
)
def test_unusable_exports_are_refused(fields, builtin, match):
    x = np.ones(2)
    with refused(builtin, match):
        openaclnn.zero_(Altered(x, **fields))
    assert x.all()


@pytest.mark.parametrize("producer", [Producer, LegacyProducer])
def test_a_read_only_producer_is_not_written(producer):
    with refused(ValueError, "read-?only"):
        openaclnn.zero_(producer(np.frombuffer(bytes(8))))


def test_the_export_is_released():
    x = np.ones(2)
    alive = weakref.ref(x)
    openaclnn.stack([Producer(x)])
    del x
    assert alive() is None


def test_an_export_that_alone_owns_its_memory_outlives_the_call():
    class Temporary:
        def __dlpack__(self, **options):
            gc.collect()
            return np.full(100_000, 7.0).__dlpack__(**options)

    assert (openaclnn.stack([Temporary(), Temporary()]) == 7).all()


def test_results_are_made_by_the_producers_namespace():
    class Namespaced(Producer):
        def __array_namespace__(self):
            return self

        def from_dlpack(self, array):
            return Namespaced(np.from_dlpack(array))

    x = Namespaced(np.ones(2, np.float32))
    assert openaclnn.stack([x]).array.tolist() == [[1, 1]]
    assert openaclnn.foreach_sub_scalar([x], 3)[0].array.tolist() == [-2, -2]

import ctypes
import gc
import weakref

import numpy as np
import pytest
from hypothesis import given

import openaclnn
from views import assert_same, buffer, layouts, refused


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


@pytest.mark.parametrize("producer", [Producer, LegacyProducer])
@given(layouts((2, 3)), layouts((2, 3)))
def test_both_kinds_of_capsule_are_used_in_place(producer, x, y):
    ours, theirs = buffer(np.int16), buffer(np.int16)
    openaclnn.foreach_copy([producer(x.cut(ours))], [producer(y.cut(ours))])
    y.cut(theirs)[...] = x.cut(theirs).copy()
    assert_same(ours, theirs)


def test_byte_offset_null_strides_and_null_data():
    x = np.arange(8, dtype=np.int32)
    shifted = Altered(x[:6].reshape(2, 3), byte_offset=8, strides=None)
    assert openaclnn.stack([shifted]).tolist() == [[[2, 3, 4], [5, 6, 7]]]
    assert openaclnn.stack([Altered(x[:0], data=None)]).shape == (1, 0)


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
    openaclnn.zero_(Producer(x))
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

"""Strategies for strided views, each of which can be cut from two buffers alike."""

import math
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes

import openaclnn

BF16 = ml_dtypes.bfloat16
FLOATS = [np.float16, BF16, np.float32, np.float64]
SIGNED = [np.int8, np.int16, np.int32, np.int64]
COMPLEX = [np.complex64, np.complex128]
PUT_TYPES = [np.bool_, np.uint8, *SIGNED, *FLOATS, *COMPLEX]
COPY_TYPES = [np.bool_, np.uint8, np.uint16, np.uint32, *SIGNED, *FLOATS]
STACK_TYPES = [*PUT_TYPES, np.uint16, np.uint32, np.uint64]
SUB_TYPES = [np.float16, BF16, np.float32, np.int32]
SMALL_FLOATS = [ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, ml_dtypes.float4_e2m1fn]
ZERO_TYPES = [*PUT_TYPES, np.uint16, *SMALL_FLOATS]

HAS_DEVICE = openaclnn.info().backend == "npu" or openaclnn.info().strict
BUFFER_LENGTH = 800
shapes = array_shapes(min_dims=0, max_dims=3, min_side=1, max_side=4) | st.just((2, 0))


def library_path():
    maps = Path("/proc/self/maps").read_text().splitlines()
    [path] = {line.split()[-1] for line in maps if "libopenaclnn" in line}
    return path


def buffer(dtype):
    """Numbers that no type rounds much, with few zeros and no short period."""
    values = np.random.default_rng(0).integers(1, 100, BUFFER_LENGTH)
    return (values % 3 > 0 if dtype is np.bool_ else values).astype(dtype)


@dataclass(frozen=True)
class Layout:
    shape: tuple
    order: tuple
    steps: tuple
    start: int

    def cut(self, flat):
        whole = [self.shape[axis] * abs(self.steps[axis]) for axis in self.order]
        dense = flat[self.start : self.start + math.prod(whole)].reshape(whole)
        permuted = dense.transpose(np.argsort(self.order).tolist())
        return permuted[(*(slice(None, None, step) for step in self.steps), ...)]


@st.composite
def layouts(draw, shape=None, steps=(1, 1, 2, -1, -2)):
    shape = draw(shapes) if shape is None else shape
    order = draw(st.permutations(range(len(shape))))
    chosen = [draw(st.sampled_from(steps)) for _ in shape]
    if math.prod(shape) * abs(math.prod(chosen)) > BUFFER_LENGTH - 40:
        chosen = [step // abs(step) for step in chosen]
    return Layout(shape, tuple(order), tuple(chosen), draw(st.integers(0, 40)))


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    assert actual.tobytes() == expected.tobytes(), f"{actual} is not {expected}"


def refused(builtin, match, status=161002):
    """Expects an error that is both ours and the built-in one."""
    return pytest.raises(
        builtin,
        match=match,
        check=lambda error: isinstance(error, openaclnn.AclError) and error.status == status,
    )

import gc
import pickle
import sys

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided

import openaclnn
from openaclnn import ops
from openaclnn._library import lib
from views import refused


def ones(*shape, dtype=np.float32):
    return np.ones(shape, dtype)


@pytest.mark.parametrize("bad", [-1, 3, 2**40])
def test_a_bad_index_is_an_index_error_and_nothing_is_written(bad):
    x = ones(3)
    with refused(IndexError, rf"index\[1\] is {bad}"):
        openaclnn.put_(x, np.array([0, bad]), 5 * ones(2))
    assert x.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("call", "builtin", "match"),
    [
        (lambda: openaclnn.stack([ones(2)], 2), IndexError, "dim is 2"),
        (lambda: openaclnn.stack([ones(2)], 2**63), OverflowError, "dim"),
        (lambda: openaclnn.stack([ones(2)], 1.0), TypeError, "dim"),
        (lambda: openaclnn.stack([]), ValueError, "empty"),
        (lambda: openaclnn.stack([ones(2), ones(3)]), ValueError, r"tensors\[1\] has shape"),
        (lambda: openaclnn.stack([ones(2), ones(3, dtype="u2")]), ValueError, r"\[1\] has shape"),
        (lambda: openaclnn.stack([ones(2)], out=ones(1, 2, dtype="i4")), TypeError, "cast"),
        (lambda: openaclnn.stack(ones(2, 2)), TypeError, "pass a list"),
        (lambda: openaclnn.stack(None), TypeError, "pass a list"),
        (lambda: openaclnn.stack([ones(1), [1.0]]), TypeError, r"tensors\[1\] is of type list"),
        (lambda: openaclnn.foreach_copy([ones(1)], []), ValueError, "as many"),
        (lambda: openaclnn.foreach_sub_scalar([ones(1, dtype="f8")], 1), TypeError, "dtype"),
        (lambda: openaclnn.put_(ones(2), ones(1), ones(1)), TypeError, "index has dtype"),
        (lambda: openaclnn.zero_(ones(1, dtype="u4")), TypeError, "dtype"),
        (lambda: openaclnn.zero_(ones(1), stream=0), TypeError, "not a Stream"),
        (lambda: openaclnn.set_thread_count(-1), ValueError, "count is -1"),
    ],
)
def test_refusals_are_also_built_in_errors(call, builtin, match):
    with refused(builtin, match):
        call()


def read_only():
    return np.frombuffer(bytes(8), np.float32)


@pytest.mark.parametrize(
    ("make", "builtin", "match"),
    [
        (read_only, ValueError, "read-only"),
        (lambda: np.broadcast_arrays(ones(1), ones(2))[0], ValueError, "read-only"),
        (lambda: ones(2, dtype=np.dtype("f4").newbyteorder()), TypeError, "byte order"),
        (lambda: np.ones(2, "f4,u1")["f0"], ValueError, "not multiples"),
        (lambda: np.ones(9, np.uint8)[1:].view(np.float32), ValueError, "align"),
        (lambda: as_strided(ones(1), (2,), (0,)), ValueError, "coincide"),
        (lambda: as_strided(ones(1), (2,), (2**62,)), ValueError, "address space"),
        (lambda: ones(*[1] * 25, 2), ValueError, "rank 26"),
        (lambda: ones(2, dtype=object), TypeError, "dtype object"),
        (lambda: np.zeros(2, "V4"), TypeError, "dtype"),
        (lambda: np.zeros(2, "datetime64[s]"), TypeError, "dtype"),
        (lambda: np.ma.array(ones(2)), TypeError, "mask"),
        (lambda: None, TypeError, "NoneType"),
    ],
)
def test_an_unusable_output_is_named_and_the_others_are_untouched(make, builtin, match):
    first = np.zeros(2, np.float32)
    with refused(builtin, rf"out\[1\].*{match}"):
        openaclnn.foreach_copy([ones(2), ones(2)], [first, make()])
    assert not first.any()


def test_read_only_inputs_are_fine():
    assert openaclnn.foreach_copy([read_only()], [ones(2)])[0].tolist() == [0, 0]


def test_an_error_has_status_name_and_only_its_own_message():
    with refused(TypeError, "dtype"):
        openaclnn.zero_(ones(1, dtype="u4"))
    with refused(ValueError, "rank 9", 561002) as caught:
        openaclnn.foreach_copy([ones(*[1] * 9)], [ones(*[1] * 9)])
    assert str(caught.value).startswith("aclnnForeachCopy: ")
    assert str(caught.value).endswith("(ACLNN_ERR_INNER_TILING_ERROR)")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), copy.status, str(copy)) == (caught.type, 561002, str(caught.value))


def test_a_message_that_another_client_left_unread_changes_nothing():
    assert lib.openaclnnSetInstructionSet(b"dtype, dim is index[0] is ") != 0
    with refused(ValueError, r"tensors\[1\] has shape") as caught:
        openaclnn.stack([ones(2), ones(3)])
    assert not isinstance(caught.value, TypeError | IndexError)
    if openaclnn.info().backend == "cpu":
        assert str(caught.value).startswith("aclnnStack: ")


def test_what_the_library_cannot_do_is_not_implemented():
    with refused(NotImplementedError, "other"):
        ops.adds(ones(1), 1j, 1)


def test_no_reference_is_kept_after_success_or_failure():
    x = ones(2)
    gc.collect()  # The errors of earlier tests hold arrays of this dtype.
    before = sys.getrefcount(x), sys.getrefcount(x.dtype)
    for _ in range(10):
        openaclnn.foreach_copy([x], [x])
        with pytest.raises(TypeError):
            openaclnn.foreach_copy([x, x], [x, None])
    assert (sys.getrefcount(x), sys.getrefcount(x.dtype)) == before

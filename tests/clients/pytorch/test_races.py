"""Strict mode refuses the programs of test_streams.py, once the call that orders them is gone."""

import ctypes
import os

import pytest
import torch

from . import test_streams as programs

pytestmark = pytest.mark.skipif(
    os.environ.get("OPENACLNN_STRICT") != "1", reason="only strict mode defers work"
)


@pytest.fixture(autouse=True)
def _nothing_stays_queued():
    yield
    torch.npu.synchronize()


def test_no_wait_stream():
    race = r"aclnnMuls: a race: it would read self on stream \d+ .* aclnnAdds on stream \d+ "
    with pytest.raises(RuntimeError, match=race):
        programs.doubled_on_a_side_stream(wait=False)


def test_no_record_stream():
    race = r"aclnnInplaceZero: a race: it would write selfRef on .* aclnnMuls on stream \d+ "
    with pytest.raises(RuntimeError, match=race):
        programs.doubled_while_its_input_is_freed(record=False)


def test_no_wait_before_a_pinned_source_is_reused():
    with pytest.raises(RuntimeError, match="the host has written to src"):
        programs.doubled_while_its_source_is_overwritten(wait=False)


@pytest.mark.skipif("OPENACLNN_REPORT" not in os.environ, reason="no handler sees the read")
def test_no_wait_before_a_pinned_result_is_read():
    finding_count = ctypes.CDLL("libopenaclnn.so.0").openaclnnGetFindingCount
    finding_count.restype = ctypes.c_uint64
    before = finding_count()
    programs.doubled_and_fetched_without_blocking(wait=False)
    assert finding_count() == before + 1

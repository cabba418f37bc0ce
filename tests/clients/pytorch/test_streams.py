"""Side streams, events, pinned memory and threads, used as PyTorch's manual asks."""

from concurrent.futures import ThreadPoolExecutor

import torch
from torch.utils.data import DataLoader, TensorDataset

VALUES = torch.arange(4096.0)


def doubled_on_a_side_stream(wait):
    side = torch.npu.Stream()
    x = VALUES.to("npu") + 1
    if wait:
        side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        y = x * 2
    torch.npu.current_stream().wait_stream(side)
    return y.cpu()


def doubled_while_its_input_is_freed(record):
    # With nothing else in the cache, the next tensor takes the block of the last that was freed.
    torch.npu.empty_cache()
    side = torch.npu.Stream()
    x = VALUES.to("npu")
    side.wait_stream(torch.npu.current_stream())
    with torch.npu.stream(side):
        y = x * 2
    if record:
        x.record_stream(side)
    del x
    torch.empty_like(y).zero_()
    torch.npu.current_stream().wait_stream(side)
    return y.cpu()


def doubled_while_its_source_is_overwritten(wait):
    pinned = VALUES.pin_memory()
    x = pinned.to("npu", non_blocking=True)
    if wait:
        torch.npu.current_stream().synchronize()
    pinned.zero_()
    torch.npu.synchronize()
    return (x * 2).cpu()


def doubled_and_fetched_without_blocking(wait):
    y = (VALUES.to("npu") * 2).to("cpu", non_blocking=True)
    if wait:
        torch.npu.current_stream().synchronize()
    return y.clone()


def test_wait_stream():
    assert doubled_on_a_side_stream(wait=True).equal((VALUES + 1) * 2)


def test_record_stream():
    assert doubled_while_its_input_is_freed(record=True).equal(VALUES * 2)


def test_a_pinned_source_is_reused_after_a_wait():
    assert doubled_while_its_source_is_overwritten(wait=True).equal(VALUES * 2)


def test_a_pinned_result_is_read_after_a_wait():
    assert doubled_and_fetched_without_blocking(wait=True).equal(VALUES * 2)


def test_copies_that_do_not_block():
    # Each source is freed while its copy is queued.
    parts = [(VALUES + i).pin_memory().to("npu", non_blocking=True) for i in range(3)]
    parts.append((VALUES + 3).to("npu", non_blocking=True))
    total = sum(parts).to("cpu", non_blocking=True)
    torch.npu.synchronize()
    assert total.equal(VALUES * 4 + 6)


def test_timed_events():
    start, end = (torch.npu.Event(enable_timing=True) for _ in range(2))
    for _ in range(2):
        start.record()
        y = VALUES.to("npu") * 2
        end.record()
        end.synchronize()
        assert end.query()
        assert start.elapsed_time(end) >= 0
    assert y.cpu().equal(VALUES * 2)


def test_the_cache_is_emptied_while_work_is_queued():
    large = torch.ones(1 << 22, device="npu")
    total = large.sum()
    del large
    reserved = torch.npu.memory_reserved()
    torch.npu.empty_cache()
    assert torch.npu.memory_reserved() < reserved
    assert total.item() == 1 << 22


def test_backward_follows_the_streams_of_forward():
    main, side = torch.npu.current_stream(), torch.npu.Stream()
    x = VALUES.to("npu").requires_grad_()
    y = x * 3
    side.wait_stream(main)
    with torch.npu.stream(side):
        z = y * y
    y.record_stream(side)
    main.wait_stream(side)
    (z + y).sum().backward()
    assert x.grad.cpu().equal(VALUES * 18 + 3)


def test_threads_with_streams_of_their_own():
    def gradient(factor):
        with torch.npu.stream(torch.npu.Stream()):
            x = VALUES.to("npu").requires_grad_()
            torch.nn.functional.dropout(x, 0.5)  # Its mask is made on a stream that all share.
            (x * x * factor).sum().backward()
            return x.grad.cpu()

    with ThreadPoolExecutor(3) as pool:
        for factor, result in enumerate(pool.map(gradient, range(6))):
            assert result.equal(VALUES * 2 * factor)


def test_a_new_thread_has_the_default_device():
    torch.npu.init()
    with ThreadPoolExecutor(1) as pool:
        free, total = pool.submit(torch.npu.mem_get_info).result()
    assert 0 < free <= total


def test_a_loader_with_forked_workers_and_pinned_batches():
    main, side = torch.npu.current_stream(), torch.npu.Stream()
    total = torch.zeros(64, device="npu")  # The device is in use, and has work, at the fork.
    rows = VALUES.view(-1, 64)
    loader = DataLoader(
        TensorDataset(rows), 8, num_workers=2, pin_memory=True, multiprocessing_context="fork"
    )
    for (batch,) in loader:
        assert batch.is_pinned()
        with torch.npu.stream(side):
            ahead = batch.to("npu", non_blocking=True)
        main.wait_stream(side)
        ahead.record_stream(main)
        total += ahead.sum(0)
    assert total.cpu().equal(rows.sum(0))

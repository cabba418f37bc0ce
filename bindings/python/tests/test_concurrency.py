import itertools
import os
import sys
import sysconfig
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import openaclnn
import views
from openaclnn import DeviceTensor, Stream
from views import refused


@pytest.fixture
def switch_interval():
    before = sys.getswitchinterval()
    yield sys.setswitchinterval
    sys.setswitchinterval(before)


def test_each_thread_gets_its_own_results_and_errors(switch_interval):
    switch_interval(1e-5)
    shared = DeviceTensor(np.full(4, 100, np.int32))

    def work(number):
        for _ in range(30):
            x = np.zeros(4, np.int32)
            [result] = openaclnn.foreach_sub_scalar([shared], number, stream=stream)
            openaclnn.foreach_copy([result], [x])
            with refused(IndexError, rf"^[^\n]*index\[0\] is {10 + number}\b[^\n]*$"):
                openaclnn.put_(x, np.array([10 + number]), x[:1])
        return x.tolist()

    with Stream() as stream, ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(4))) == [[100 - number] * 4 for number in range(4)]


def test_threads_may_write_each_others_gaps():
    x = np.zeros((50_000, 2), np.int32)

    def work(column):
        for _ in range(20):
            openaclnn.foreach_sub_scalar([column], 1, [column])

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(work, x.T))
    assert (x == -20).all()


@pytest.mark.skipif(views.HAS_DEVICE, reason="the host array shows no progress")
def test_python_runs_while_a_kernel_does():
    # The two ends differ only in the middle of a call.
    x = np.zeros(4_000_000, np.int32)
    ends, seen = x[:: x.size - 1], threading.Event()

    def lower():
        for _ in range(2000):
            if not seen.is_set():
                openaclnn.foreach_sub_scalar([x], 1, [x])

    worker = threading.Thread(target=lower)
    worker.start()
    while worker.is_alive() and not seen.is_set():
        if len(set(ends.tolist())) > 1:
            seen.set()
    worker.join()
    assert seen.is_set()


@pytest.mark.skipif(not sysconfig.get_config_var("Py_GIL_DISABLED"), reason="this Python has a GIL")
def test_the_import_leaves_the_gil_off(python):
    assert python("import sys, openaclnn; print(sys._is_gil_enabled())") == "False\n"


def test_a_thread_with_a_small_stack_can_call(python):
    code = """
    import threading, numpy as np, openaclnn
    x = np.arange(64 * 17 * 8, dtype=np.int32).reshape(17, 2, 2, 64, 2)[:, :, :, ::-1] % 2000
    x = np.broadcast_to(x.transpose(3, 0, 2, 4, 1)[::-1, None], (64, 3, 17, 2, 2, 2))
    out = np.zeros((64, 3, 17, 2, 2, 2, 2), np.float16)
    threading.stack_size(64 << 10)
    thread = threading.Thread(target=openaclnn.stack, args=([x, x], 4, out))
    thread.start()
    thread.join()
    print((out == np.stack([x, x], 4)).all())
    """
    assert python(code) == "True\n"


FORK = """
    import os, signal, threading, warnings, numpy as np, openaclnn
    warnings.simplefilter("ignore", DeprecationWarning)  # about forking with threads
    def work():
        x = np.ones(300_000, np.float32)
        return not openaclnn.zero_(x).any()
    def fork(child):
        if (pid := os.fork()) == 0:
            signal.alarm(60)
            os._exit(0 if child() else 1)
        return os.waitpid(pid, 0)[1]
"""


@pytest.mark.skipif(views.HAS_DEVICE, reason="a device does not survive a fork")
def test_a_child_works_though_other_threads_were_in_calls(python):
    code = """
    stream, tensor, done = openaclnn.Stream(), openaclnn.DeviceTensor.zeros(300_000), False
    def spin():
        while not done:
            openaclnn.zero_(tensor, stream=stream)
            stream.synchronize()
    threads = [threading.Thread(target=spin) for _ in range(2)]
    for thread in threads:
        thread.start()
    def child():
        openaclnn.zero_(tensor, stream=stream)
        return work() and not tensor.numpy().any()
    print({fork(child) for _ in range(10)})
    done = True
    """
    assert python(FORK + code) == "{0}\n"


@pytest.mark.skipif(not views.HAS_DEVICE, reason="the CPU back end survives a fork")
def test_a_child_can_use_the_device_only_if_its_parent_has_not(python):
    code = """
    def is_refused():
        try:
            work()
        except openaclnn.AclError as error:
            return "forked" in str(error)
    print(fork(work), work(), fork(is_refused))
    """
    # The refusal is a finding, and this one is meant.
    assert python(FORK + code, OPENACLNN_REPORT=os.devnull) == "0 True 0\n"


@pytest.mark.skipif(views.HAS_DEVICE, reason="the host array shows no progress")
def test_a_child_never_sees_half_a_call(python):
    code = """
    x, done = np.zeros(2_000_000, np.int32), False
    def spin():
        while not done:
            openaclnn.foreach_add([x], 1, out=[x])
    threading.Thread(target=spin).start()
    print({fork(lambda: x[0] == x[-1] == x[x.size // 2 - 1]) for _ in range(10)})
    done = True
    """
    assert python(FORK + code) == "{0}\n"


def test_a_stream_may_be_closed_while_other_threads_use_it(switch_interval):
    switch_interval(1e-5)

    def count_until_closed(stream):
        tensor = DeviceTensor.zeros(1, "int32")
        for calls in itertools.count():
            try:
                openaclnn.foreach_add([tensor], 1, out=[tensor], stream=stream)
            except ValueError as error:
                return "closed" in str(error) and tensor.numpy()[0] == calls
        return None

    with ThreadPoolExecutor(2) as pool:
        for _ in range(10):
            with Stream() as stream:
                results = pool.map(count_until_closed, [stream] * 2)
                time.sleep(0.002)
            assert all(results)

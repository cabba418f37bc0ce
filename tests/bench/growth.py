"""How time and memory grow with the work, and the peak memory of a model beside PyTorch's."""

import ctypes
import multiprocessing
import re
import statistics
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from . import report
from .clients import pytorch
from .families import elements, layers, optimizer, others, products
from .families.case import F32, Case
from .families.run import bind
from .library import Library
from .parameters import resnet50
from .timing import Action

TIMES = 10
#: Each takes a factor for its size, and comes with the factor by which TIMES multiplies its work.
CASES: dict[str, tuple[Callable[[int], Case], int]] = {
    "adamw_resnet50": (lambda n: optimizer.adamw(resnet50() * n, optimizer.fused), TIMES),
    "add_bias": (lambda n: elements.add((8192 * n, 3072), (3072,), F32), TIMES),
    "sum_for_bias": (lambda n: elements.reduction("ReduceSum", (8192 * n, 3072), [0], F32), TIMES),
    "softmax": (lambda n: elements.softmax((8 * n, 12, 512, 512), F32), TIMES),
    "layer_norm": (lambda n: elements.layer_norm((32768 * n, 768), F32), TIMES),
    "mm": (lambda n: products.linear(512 * n, 768, 3072, F32), TIMES),
    "attention_both_ways": (lambda n: layers.attention_both_ways(1, 12, 512 * n, F32), TIMES**2),
    "conv": (lambda n: layers.convolution(layers.LAYERS["3x3_56"], False, 8 * n, F32), TIMES),
    "conv_backward": (
        lambda n: layers.convolution(layers.LAYERS["3x3_56"], True, 8 * n, F32),
        TIMES,
    ),
    "sort": (lambda n: others.sort(others.WORDS * n), TIMES),
}


def _mebibytes(field: str) -> float:
    found = re.search(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    assert found
    return int(found[1]) / 1024


def _cost(run: Action, rounds: int) -> tuple[float, float]:
    """The seconds of a call, and the most memory that it adds to what the process holds."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
    before = _mebibytes("VmRSS")
    seconds = statistics.median(timeit.repeat(run, number=1, repeat=rounds))
    return seconds, _mebibytes("VmHWM") - before


def _model_cost(batch: int, device: str) -> tuple[float, float]:
    """The seconds of a step of training, and the peak memory of a process that does only that."""
    step = pytorch.on_device(partial(pytorch.resnet_training, batch), device)
    return min(timeit.repeat(step, number=1, repeat=3)), _mebibytes("VmHWM")


def _print(name: str, work: int, usual: tuple[float, float], large: tuple[float, float]) -> None:
    times = (report.duration(usual[0]), f"{large[0] / usual[0]:.1f}x")
    print(report.line([name, f"{work}x", *times, f"{usual[1]:.1f}", f"{large[1]:.1f}"]), flush=True)


def print_growth(library: Library, rounds: int) -> None:
    print(report.line(["Memory beyond the operands", "Work", "Time", "Then", "MiB", "Then"]))
    for name, (make, work) in CASES.items():
        _print(name, work, *(_cost(bind(library, make(n).calls), rounds) for n in (1, TIMES)))
    print("Memory of the whole process")
    fresh = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, fresh, max_tasks_per_child=1) as processes:
        for device in ("npu", "cpu"):
            costs = processes.map(_model_cost, (8, 8 * TIMES), (device, device))
            _print(f"resnet18_training on {device}", TIMES, *costs)

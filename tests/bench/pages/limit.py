"""The limit of a call: the same traffic as a raw copy, fill or scatter, from native/limit.cpp."""

import ctypes
from ctypes import c_int64, c_void_p

import numpy as np

from ..driver import Driver
from ..timing import Contender
from .calls import Array, Call, InplacePut, InplaceZero, written
from .operands import CACHE_LINE, U8, filled


class Transfer(ctypes.Structure):
    _fields_ = (
        *((name, c_void_p) for name in ("to", "source", "index")),
        *((name, c_int64) for name in ("count", "element_size", "index_size", "threads")),
    )

    def __init__(self, to: Array, source: Array | None, index: Array | None, threads: int) -> None:
        self.buffers = (to, source, index)
        addresses = (None if x is None else x.ctypes.data for x in self.buffers)
        counted = to if index is None else index
        super().__init__(*addresses, counted.size, to.itemsize, counted.itemsize, threads)


def _footprint(x: Array) -> int:
    """About how many bytes move for `x`: a gap shorter than a cache line moves too."""
    run, runs = x.itemsize, 1
    for stride, extent in sorted(zip(map(abs, x.strides), x.shape, strict=True)):
        if runs == 1 and stride - run < CACHE_LINE:
            run += stride * (extent - 1)
        else:
            runs *= extent
    return run if runs == 1 else runs * max(run, CACHE_LINE)


def _operands(call: Call) -> tuple[Array, Array | None, Array | None]:
    if isinstance(call, InplacePut):
        target = filled((call.target.size,), call.target.dtype)
        return target, np.ascontiguousarray(call.source), np.ascontiguousarray(call.index)
    outputs = written(call)
    stored = sum(map(_footprint, outputs))
    # A line that is written in part has to be read first.
    loaded = {id(x): x for x in outputs if _footprint(x) > x.nbytes}
    if not isinstance(call, InplaceZero):
        loaded |= {id(x): x for x in call.inputs}
    read = sum(map(_footprint, loaded.values()))
    if read * 16 < stored:  # So little, as in a broadcast, that this is a fill.
        return filled((stored,), U8), None, None
    if loaded.keys() == set(map(id, outputs)):  # It reads only what it writes.
        both = filled((stored,), U8)
        return both, both, None
    size = (read + stored) // 2
    return filled((size,), U8), filled((size,), U8), None


def limits(call: Call, driver: Driver, threads: int) -> list[Contender]:
    """Each raw way to move the bytes of `call`, on one thread and on `threads`."""
    ways, counts = ["libc", "store", "stream"], sorted({1, threads})
    if isinstance(call, InplacePut):
        # Threads that add to one target would lose updates.
        ways, counts = (["scatter_add"], [1]) if call.accumulate else (["scatter"], counts)
    operands = _operands(call)
    if operands[0] is operands[1]:
        ways = ["store"]  # memcpy would skip the work, and streaming would evict what is read.
    return [
        Contender(
            "Limit",
            f"{way}/{count}",
            driver.bind(f"limit_{way}", Transfer(*operands, count)),
            exact=False,
        )
        for way in ways
        for count in counts
    ]

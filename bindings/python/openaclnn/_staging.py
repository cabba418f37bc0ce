"""Takes host arrays to the device for one call, and the results back."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ._memory import Block, download, upload
from ._view import View

_ALIGNMENT = 64


@dataclass
class _Region:
    """Host bytes that move as one piece, so that views which overlap still do on the device."""

    low: int
    end: int
    views: list[View]


def _merge(views: Iterable[View]) -> list[_Region]:
    regions: list[_Region] = []
    for view in sorted(views, key=View.span):
        low, end = view.span()
        if regions and low < regions[-1].end:
            regions[-1].end = max(regions[-1].end, end)
            regions[-1].views.append(view)
        else:
            regions.append(_Region(low, end, [view]))
    return regions


class Staging:
    """A copy of host views in one block. Outputs go up too: a call may write only part of one."""

    def __init__(self, views: Iterable[View]) -> None:
        regions = _merge(view for view in views if not view.is_empty)
        offsets, size = [], 0
        for region in regions:
            # Each view keeps its alignment, whatever the type of the lowest.
            offsets.append(size + region.low % max(view.dtype.size for view in region.views))
            size = offsets[-1] + region.end - region.low
            size += -size % _ALIGNMENT
        self.block = Block(size)
        self._shifts: dict[int, int] = {}
        for region, offset in zip(regions, offsets, strict=True):
            start = self.block.address + offset
            upload(start, region.low, region.end - region.low)
            self._shifts.update((view.address, start - region.low) for view in region.views)

    def on_device(self, view: View) -> View:
        address = self.block.address if view.is_empty else view.address + self._shifts[view.address]
        return view._replace(address=address, owner=self.block)

    def fetch(self, view: View) -> None:
        """Copies back a view's elements, and not its gaps, which another thread may be using."""
        if view.is_empty:
            return
        low, end = view.span()
        source = low + self._shifts[view.address]
        if view.is_dense:
            download(low, source, end - low)
            return
        scratch = np.empty(end - low, np.uint8)
        download(scratch.ctypes.data, source, end - low)
        steps = zip(view.shape, view.strides, strict=True)
        distinct = view._replace(shape=tuple(extent if stride else 1 for extent, stride in steps))
        fetched = distinct._replace(address=scratch.ctypes.data + view.address - low)
        distinct.bits()[...] = fetched.bits()

"""The check, before any timing, that all contenders compute the same bits."""

from collections.abc import Sequence

import numpy as np

from ..timing import Contender
from .calls import Array, Call, written


def _storage(view: Array) -> Array:
    return view.base if isinstance(view.base, np.ndarray) else view


def check_agreement(call: Call, contenders: Sequence[Contender]) -> None:
    """Compares whole buffers, gaps included, with those that the first contender leaves."""
    buffers = [_storage(view) for view in written(call)]
    before = [buffer.copy() for buffer in buffers]

    def run(contender: Contender) -> None:
        for buffer, content in zip(buffers, before, strict=True):
            np.copyto(buffer, content)
        contender.prepare()
        contender.run()

    def hold(contents: list[Array]) -> bool:
        return all(map(np.array_equal, buffers, contents))

    reference, *others = (contender for contender in contenders if contender.exact)
    run(reference)
    if hold(before):
        raise RuntimeError("the call changes nothing, so doing nothing would pass")
    expected = [buffer.copy() for buffer in buffers]
    for contender in others:
        run(contender)
        if not hold(expected):
            raise RuntimeError(
                f"{contender.family} ({contender.way}) disagrees with {reference.family}"
            )

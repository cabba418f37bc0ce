"""The check, before any timing, that both sides compute the same values but for rounding."""

from collections.abc import Sequence

import torch
from torch import Tensor

TOLERANCES = {torch.float32: 1e-3, torch.float16: 1e-2, torch.bfloat16: 5e-2}


def check_closeness(ours: Sequence[Tensor], theirs: Sequence[Tensor]) -> None:
    """Errors count against the largest element, since a sum may cancel. Integers must be equal."""
    for number, (found, expected) in enumerate(zip(ours, theirs, strict=True)):
        values, wanted = (x.detach().cpu().flatten().float() for x in (found, expected))
        scale, error = float(wanted.abs().max()), float((values - wanted).abs().max())
        if not error <= TOLERANCES.get(expected.dtype, 0) * scale:
            raise RuntimeError(f"result {number} is off by {error:g}, and its largest is {scale:g}")

"""What the samplers of several groups share."""

import torch

from ..values import Mix


def members(case, values=None, *, written=False):
    return [case.input(case.dtype, s, values, written=written) for s in case.member_shapes()]


def summable(case, dtype):
    """Values whose sum in DOUBLE cannot overflow, which would depend on its order."""
    mixes = [Mix.TAME, Mix.TAME, Mix.SPIKED, Mix.WILD]
    return case.rng.choice(mixes[:-1] if dtype == torch.float64 else mixes)


def summation_error(terms):
    """What two sums in DOUBLE may differ by, as a share of the sum of the magnitudes."""
    return (4 + terms) * torch.finfo(torch.float64).eps

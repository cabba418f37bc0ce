"""Sums of millions of elements lose no more than PyTorch's."""

import math
import random

import numpy as np
import pytest
import torch

from . import abi
from .abi import OPERATORS
from .case import Case, Recipe
from .compare import SEED
from .dtypes import FLOATS, from_bits

REDUCE_SUM = next(operator for operator in OPERATORS if operator.name == "ReduceSum")


def our_sums(terms, instruction_set):
    case = Case(REDUCE_SUM, Recipe(terms.dtype, plain=True), random.Random(SEED))
    self, out = (
        case.input(terms.dtype, terms.shape, terms),
        case.output(terms.dtype, terms.shape[1:]),
    )
    self.storage.actual[:] = self.storage.before
    arguments = {"self": self, "dims": [0], "keepDims": False, "dtype": terms.dtype, "out": out}
    with abi.prepared(REDUCE_SUM, arguments) as launch:
        launch(instruction_set, 2)
    return from_bits(out.bits(out.storage.actual), terms.dtype)


@pytest.mark.parametrize("shape", [(3_000_000, 1), (1_000_000, 2), (100_000, 32)], ids=str)
@pytest.mark.parametrize("dtype", FLOATS, ids=str)
def test_long_sums(dtype, shape):
    # The errors of a few repeated positive terms pile up, where those of random ones would cancel.
    period = torch.tensor([0.01, 0.007, 0.01, 0.013, 0.01], dtype=dtype)
    terms = period.repeat(shape[0] // len(period))[:, None].expand(shape)
    true = math.fsum(period.tolist()) * (shape[0] // len(period))
    theirs = terms.contiguous().sum(0).double()
    # The true value has itself been rounded twice.
    allowed = (theirs - true).abs().max() + 2 * np.spacing(true)
    for instruction_set in abi.INSTRUCTION_SETS:
        error = (our_sums(terms, instruction_set).double() - true).abs().max()
        assert error <= allowed, instruction_set

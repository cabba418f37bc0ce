"""Draws a case, runs it on every instruction set and thread count, and judges what it wrote."""

import collections
import importlib
import math
import os
import random

import numpy as np
import torch

from generator import spec
from generator.model import snake_case

from . import abi
from .case import Case, InvalidCall
from .dtypes import FLOATS, from_bits, named
from .families import FAMILIES, is_in_place

SEED = os.environ.get("ORACLE_SEED", "0")

tally = collections.Counter()


def sampler_of(operator):
    if operator.family:
        return FAMILIES[operator.family]
    name = snake_case(operator.name)
    samplers = importlib.import_module(f".samplers.{operator.group}", __package__)
    sampler = getattr(samplers, name, None)
    assert sampler, f"{operator.name} needs a sampler named {name}"
    return sampler


def dtypes_of(operator):
    """The entry's types, but for those that it takes only beside another, or not in place."""
    dtypes, result = named(operator.types), operator.result
    if result is spec.Result.ONLY_FLOAT or (result is spec.Result.FLOAT and is_in_place(operator)):
        return [dtype for dtype in dtypes if dtype in FLOATS]
    return [dtype for dtype in dtypes if dtype != torch.bool or result is not spec.Result.NOT_BOOL]


def _parts(bits, dtype):
    values = from_bits(bits, dtype)
    return torch.view_as_real(values) if dtype.is_complex else values[:, None]


def _judge(tensor, bounds, has_signed_zeros):
    """Elements may differ from the expected bits only as one NaN from another, or within bounds."""
    actual, expected = tensor.bits(tensor.storage.actual), tensor.bits(tensor.storage.expected)
    differs = np.asarray(actual != expected) | tensor.dtype.is_complex  # where -0 would equal 0
    if not differs.any():
        return
    got, wanted = _parts(actual[differs], tensor.dtype), _parts(expected[differs], tensor.dtype)
    low, high = [_parts(bound[differs], tensor.dtype) for bound in bounds or (expected, expected)]
    if got.dtype in FLOATS:
        is_close = (low <= got) & (got <= high)
        is_zero = (got == 0) & (wanted == 0) & has_signed_zeros
        is_close &= ~is_zero | (got.signbit() == wanted.signbit())
        wrong = ~(is_close | (got.isnan() & wanted.isnan())).all(dim=1)
    else:
        wrong = torch.ones(len(got), dtype=torch.bool)
    if wrong.any():
        first = int(wrong.nonzero()[0])
        raise AssertionError(
            f"{int(wrong.sum())} wrong in {tensor}: at {np.argwhere(differs)[first]} is "
            f"{got[first].tolist()}, not {wanted[first].tolist()}"
        )


def _verify(case):
    suspects = [s for s in case.storages if not np.array_equal(s.actual, s.expected)]
    outputs = [(tensor, bounds) for tensor, bounds in case.outputs if tensor.storage in suspects]
    for tensor, bounds in outputs:
        _judge(tensor, bounds, case.has_signed_zeros)
    for tensor, _ in outputs:
        tensor.bits(tensor.storage.actual)[...] = tensor.bits(tensor.storage.expected)
    for storage in suspects:
        stray = np.flatnonzero(storage.actual != storage.expected)
        assert not stray.size, f"bytes {stray} of storage {id(storage):x} are of no output"


def _run(case, launch, instruction_set, threads):
    for storage in case.storages:
        storage.actual[:] = storage.before
    launch(instruction_set, threads)
    tally["launches"] += 1


def _run_everywhere(case):
    # Smaller calls stay on one thread whatever is allowed.
    may_split = sum(storage.before.size for storage in case.storages) > 32 << 10
    with abi.prepared(case.operator, case.arguments) as launch:
        for instruction_set in abi.INSTRUCTION_SETS:
            threads = 1
            try:
                _run(case, launch, instruction_set, threads)
                written = {t.storage: t.storage.actual.copy() for t, _ in case.outputs if may_split}
                _verify(case)
                for threads in (2, 3) if may_split else ():
                    _run(case, launch, instruction_set, threads)
                    for storage in case.storages:
                        alone = written.get(storage, storage.before)
                        assert np.array_equal(storage.actual, alone), "one thread gave other bits"
            except AssertionError as error:
                error.add_note(f"on {instruction_set} with {threads} thread(s)")
                raise


def compare(operator, recipe, label, attempts=100, sampler=None):
    """Compares one valid call with PyTorch's. Raises InvalidCall if no attempt draws one."""
    rng = random.Random(f"{SEED} {operator.name} {recipe.dtype} {label}")
    for remaining in reversed(range(attempts)):
        case = Case(operator, recipe, rng)
        try:
            (sampler or sampler_of(operator))(case)
            break
        except InvalidCall:
            if not remaining:
                raise
    assert case.outputs, "the sampler expects nothing"
    try:
        _run_everywhere(case)
    except AssertionError as error:
        error.add_note(f"ORACLE_SEED={SEED}, case {label}: {operator.name} is {operator.torch}")
        for name, argument in case.arguments.items():
            error.add_note(f"  {name} = {argument}")
        raise
    tally["calls compared"] += 1
    tally["elements"] += sum(math.prod(tensor.shape) for tensor, _ in case.outputs)

"""Finishes a case from its inputs, with the operator's `torch` expression."""

import torch

from generator.model import Direction

from .case import within
from .dtypes import FLOATS
from .operands import Scalar, Tensor


def value_of(argument, widens):
    if isinstance(argument, list):
        return [value_of(each, widens) for each in argument]
    if isinstance(argument, Scalar):
        return argument.value
    if not isinstance(argument, Tensor):
        return argument
    return argument.read().double() if widens and argument.dtype in FLOATS else argument.read()


def _largest(values):
    return values.nan_to_num(0, 0, 0).abs().max() if values.numel() else 0


def complete(case, *, ulps=None, scale=0, dtypes=None, casts=True, **arguments):
    """Evaluates the expression, which gives a result for each parameter that is written. Then
    places the outputs that `arguments` lacks, and expects the results. None is an absent one.

    With `ulps`, floats are computed in DOUBLE. A float result then has `case.dtype` or the type
    that `dtypes` gives it. Before it is rounded to that, it may be off by so many ULP, in the type
    that is computed in, of its largest element or of `scale`.
    """
    results = case.torch(**{name: value_of(v, ulps is not None) for name, v in arguments.items()})
    written = [p.name for p in case.operator.parameters if p.direction is not Direction.IN]
    results = [results] if isinstance(results, torch.Tensor) else results
    inputs = [each for each in arguments.values() if isinstance(each, Tensor)]
    may_overlap = len(written) == 1 and inputs
    case.arguments = arguments
    case.has_signed_zeros = ulps is None
    for name, values in zip(written, results, strict=True):
        if values is None or (name in arguments and arguments[name] is None):
            arguments.setdefault(name, None)
            continue
        is_rounded = ulps is not None and values.dtype in FLOATS
        dtype = (dtypes or {}).get(name, case.dtype if is_rounded else values.dtype)
        if name not in arguments:
            over = case.rng.choice(inputs) if may_overlap and case.chance(0.15) else None
            stored = case.output_dtype(dtype) if casts else dtype
            arguments[name] = case.output(stored, case.output_shape(values.shape), over=over)
        bounds = None
        if is_rounded:
            computed = torch.float64 if case.dtype == torch.float64 else torch.float32
            slack = ulps * torch.finfo(computed).eps * max(_largest(values), scale)
            slack = torch.full_like(values, slack + torch.finfo(computed).tiny)
            # A wider output may get the result before or after it is rounded to its own type.
            low, high = within(values, slack)
            bounds = torch.fmin(low, low.to(dtype)), torch.fmax(high, high.to(dtype))
        case.expect(arguments[name], values, bounds)

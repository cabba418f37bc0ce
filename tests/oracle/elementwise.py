"""What an elementwise operator should give: PyTorch's result, as the contract amends it."""

import functools
import math

import pytest
import torch

from . import layouts
from .case import InvalidCall, evaluate, within

ROUNDING_MODES = (1, 2, 3, 5, 7)
_ULPS = 4
_ACTIVATION_ULPS = 16


def is_activation(operator):
    """Whether it is a formula of several elementary functions, whose errors add up."""
    return operator.maths.file == "activation"


def is_exact(operator):
    return operator.maths.file not in ("elementary", "activation")


def result_dtype(operator, tensors, numbers):
    """Asks PyTorch, with 1 for each number: it would refuse one that a 16-bit float cannot hold."""
    kinds = [(name, type(number)) for name, number in numbers.items()]
    layout = [(name, tensor.dtype, bool(tensor.shape)) for name, tensor in tensors.items()]
    return _result_dtype(operator.torch, tuple(layout), tuple(kinds))


@functools.cache
def _result_dtype(expression, tensors, numbers):
    arguments = {name: torch.ones([1] * rank, dtype=dtype) for name, dtype, rank in tensors}
    return evaluate(expression, arguments | {name: kind(1) for name, kind in numbers}).dtype


def _require_suitable(use, number, result):
    """The limits that `uses` in spec/common.toml sets, where PyTorch has none."""
    if result.is_floating_point or result == torch.bool:
        return
    if use in ("modular", "divisor", "setting"):
        return
    if use in ("value", "bound") and math.isfinite(number):
        number = math.trunc(number)
    if isinstance(number, float) and not number.is_integer():
        raise InvalidCall(f"{number} is not whole")
    limits = torch.iinfo(result)
    may_be_negated = use in ("coefficient", "value") and not result.is_signed
    lowest = -limits.max if may_be_negated else limits.min
    if not lowest <= number <= limits.max:
        raise InvalidCall(f"{number} does not fit {result}")


def _ulp(values, dtype):
    limits = torch.finfo(dtype)
    exponent = values.abs().clamp_min(limits.tiny).frexp().exponent
    ulp = torch.exp2(exponent.double() - 1) * limits.eps
    # In DOUBLE, PyTorch stands for the true value, but loses some subnormal results.
    return ulp.clamp_min(limits.tiny / _ULPS) if dtype == torch.float64 else ulp


def _with_gaps(values, dtype):
    """Keeps PyTorch in its scalar loop. Its vector loop gives some zeros the other sign."""
    return torch.empty((*values.shape, 2), dtype=dtype)[..., 0].copy_(values)


@functools.cache
def _pytorch_fuses():
    """Whether it rounds a product and a sum only once, as its builds for Arm may."""
    factor = 1 + 2**-12
    return bool(torch.add(-torch.tensor(factor**2), torch.tensor(factor), alpha=factor))


def _expect_activation(case, out, inputs, numbers, computed):
    """Near PyTorch's result in the type that is computed in, or in DOUBLE, or between them."""
    wide, narrow = (
        case.torch(**{name: _with_gaps(v, dtype) for name, v in inputs.items()}, **numbers).double()
        for dtype in (torch.float64, computed)
    )
    # Where terms cancel, the error is a share of the terms.
    scale = inputs["gradOutput"] if "gradOutput" in inputs else inputs["self"].clamp(-1, 1)
    factor = math.prod(max(1, abs(number)) for number in numbers.values())
    size = torch.fmax(wide.abs(), scale.double().abs()).clamp_min(
        factor * torch.finfo(computed).tiny
    )
    slack = _ACTIVATION_ULPS * _ulp(size, computed)
    (wide_low, wide_high), (low, high) = within(wide, slack), within(narrow, slack)
    low, high = torch.fmin(low, wide_low), torch.fmax(high, wide_high)
    # PyTorch may overflow on its way to a result that DOUBLE holds.
    is_huge = wide.isinf() & scale.isfinite() & (scale.double().abs() > 1e260)
    low = torch.where(is_huge & (wide > 0), 1e200, low)
    high = torch.where(is_huge & (wide < 0), -1e200, high)
    bounds = low.to(computed), high.to(computed)
    case.has_signed_zeros = False
    case.expect(out, torch.where(narrow.isnan(), narrow, wide).to(computed), bounds)


def expect(case, out, tensors, numbers):
    """Expects one result in `out`. The arguments are by name: Tensors, and Python numbers."""
    operator = case.operator
    result = result_dtype(operator, tensors, numbers)
    for parameter in operator.parameters:
        if parameter.is_number:
            _require_suitable(parameter.use, numbers[parameter.name], result)
    inputs = {name: tensor.read() for name, tensor in tensors.items()}
    uses = {parameter.name: parameter.use for parameter in operator.parameters}
    if not result.is_floating_point:
        for name, values in (inputs | numbers).items():
            if uses[name] == "divisor" and (torch.as_tensor(values).to(result).long() == -1).any():
                raise InvalidCall("PyTorch may trap on a division by -1")
        return case.expect(out, case.torch(**inputs, **numbers))

    if "DivMod" in operator.name and "mode=1" in operator.torch and "other" in tensors:
        self, other = tensors["self"], tensors["other"]
        is_number = layouts.reach(other.shape, other.strides) == (0, 0)
        if self.dtype == other.dtype and not is_number:
            return case.expect(out, (inputs["self"] / inputs["other"]).trunc())

    # Otherwise nothing is rounded to a 16-bit float but the output.
    computed = torch.promote_types(result, torch.float32)
    if is_exact(operator):
        if len(operator.maths.inputs) > 2 and _pytorch_fuses():
            pytest.skip("this PyTorch fuses multiply and add, so its bits are not ours")
        inputs = {
            name: values if uses[name] == "condition" else _with_gaps(values, computed)
            for name, values in inputs.items()
        }
        # PyTorch subtracts by negating `alpha`, which loses the sign if it is the integer 0.
        numbers |= {name: float(n) for name, n in numbers.items() if name == "alpha" and not n}
        return case.expect(out, case.torch(**inputs, **numbers))

    inputs = {name: values.to(computed) for name, values in inputs.items()}
    numbers = {name: torch.tensor(n, dtype=computed).item() for name, n in numbers.items()}
    if is_activation(operator):
        return _expect_activation(case, out, inputs, numbers, computed)
    true = case.torch(**{name: values.double() for name, values in inputs.items()}, **numbers)
    bounds = within(true, _ULPS * _ulp(true, computed))
    return case.expect(out, true.to(computed), [bound.to(computed) for bound in bounds])

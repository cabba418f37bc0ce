"""What an elementwise operator should give: PyTorch's result, as the contract amends it."""

import functools

import pytest
import torch

from .case import InvalidCall, evaluate, within

ROUNDING_MODES = (1, 2, 3, 5, 7)
_ULPS = 4


def is_exact(operator):
    return operator.maths.file == "arithmetic"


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
    if result.is_floating_point or result == torch.bool or use == "modular":
        return
    if isinstance(number, float) and not number.is_integer():
        raise InvalidCall(f"{number} is not whole")
    limits = torch.iinfo(result)
    lowest = -limits.max if use == "coefficient" and not result.is_signed else limits.min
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


def expect(case, out, tensors, numbers):
    """Expects one result in `out`. The arguments are by name: Tensors, and Python numbers."""
    operator = case.operator
    result = result_dtype(operator, tensors, numbers)
    for parameter in operator.parameters:
        if parameter.use:
            _require_suitable(parameter.use, numbers[parameter.name], result)
    inputs = {name: tensor.read() for name, tensor in tensors.items()}
    if not result.is_floating_point:
        return case.expect(out, case.torch(**inputs, **numbers))

    # Nothing is rounded to a 16-bit float but the output.
    computed = torch.promote_types(result, torch.float32)
    if is_exact(operator):
        if len(operator.maths.inputs) > 2 and _pytorch_fuses():
            pytest.skip("this PyTorch fuses multiply and add, so its bits are not ours")
        inputs = {name: _with_gaps(values, computed) for name, values in inputs.items()}
        # PyTorch subtracts by negating `alpha`, which loses the sign if it is the integer 0.
        numbers = {name: number or float(number) for name, number in numbers.items()}
        return case.expect(out, case.torch(**inputs, **numbers))

    inputs = {name: values.to(computed).double() for name, values in inputs.items()}
    numbers = {name: torch.tensor(n, dtype=computed).item() for name, n in numbers.items()}
    true = case.torch(**inputs, **numbers)
    bounds = within(true, _ULPS * _ulp(true, computed))
    return case.expect(out, true.to(computed), [bound.to(computed) for bound in bounds])

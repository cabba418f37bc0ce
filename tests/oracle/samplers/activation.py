"""Samplers for spec/activation.toml."""

from ..families import pointwise_with
from ..reference import complete
from ..values import Mix


def _gradient_and_input(case):
    shape = case.shape()
    return {
        "gradOutput": case.input(case.dtype, shape, Mix.TAME),
        "self": case.input(case.dtype, shape, Mix.SPIKED),
    }


def gelu_v2(case):
    pointwise_with(case, approximate=case.rng.randrange(2))


def gelu_backward_v2(case):
    # For a huge input PyTorch's form with tanh overflows to NaN, where ours gives the limit.
    inputs = _gradient_and_input(case)
    complete(case, ulps=64, **inputs, approximate=case.rng.choice(("none", "tanh")), scale=100)


def leaky_relu_backward(case):
    pointwise_with(case, selfIsResult=case.rng.random() < 0.5)


def elu_backward(case):
    pointwise_with(case, isResult=case.rng.random() < 0.5)


def log_sigmoid_forward(case):
    pointwise_with(case, buffer=None)
    case.arguments["buffer"] = case.output(case.dtype, (case.rng.randrange(3),))


def log_sigmoid_backward(case):
    inputs = _gradient_and_input(case)
    complete(case, ulps=4, **inputs, buffer=case.input(case.dtype, (0,)))

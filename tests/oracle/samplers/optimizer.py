"""Samplers for spec/optimizer.toml."""

import numpy as np
import torch

from ..reference import complete
from .floats import any_shape, moderate


def apply_adam_wv2(case):
    rng, shape = case.rng, any_shape(case)
    amsgrad = rng.random() < 0.5

    def operand(values):
        return case.input(case.dtype, shape, values.to(case.dtype))

    state = {name: operand(moderate(case, shape)) for name in ("varRef", "mRef")}
    for name in ("vRef", "maxGradNormRef"):
        state[name] = operand(moderate(case, shape).abs() + 0.5)
    if not amsgrad and case.chance(0.7):
        state["maxGradNormRef"] = None
    step_type = rng.choice((torch.float32, torch.int64))
    choices = {
        "lr": (0.001, 0.5),
        "beta1": (0, 0.9),
        "beta2": (0.5, 0.999),
        "weightDecay": (0, 0.1),
        "eps": (1e-8, 0.25),
    }

    # The expression works in place.
    def with_state(**arguments):
        type(case).torch(case, **arguments)
        return [arguments[name] for name in state]

    case.torch = with_state
    complete(
        case,
        ulps=16,
        scale=8,
        grad=operand(moderate(case, shape)),
        step=case.input(step_type, (), torch.tensor(rng.choice((0, 1, 700)), dtype=step_type)),
        amsgrad=amsgrad,
        maximize=rng.random() < 0.5,
        **{name: float(np.float32(rng.choice(values))) for name, values in choices.items()},
        **state,
    )


def amp_update_scale(case):
    rng = case.rng

    def one(dtype, *choices):
        return case.input(dtype, (1,), torch.tensor([rng.choice(choices)], dtype=dtype))

    scale, tracker = one(torch.float32, 65536, 0.3, 3e38), one(torch.int32, 0, 1, 2)
    inputs = {"scale": scale, "tracker": tracker, "foundInf": one(torch.float32, 0, 0, 1)}
    options = {
        "growth": rng.choice((2, 1.1)),
        "backoff": rng.choice((0.5, 0.3)),
        "interval": rng.choice((1, 2, 2000)),
    }
    results = case.torch(**{name: each.read() for name, each in inputs.items()}, **options)
    case.arguments = inputs | options
    for name, old, values in zip(
        ("newScale", "newTracker"), (scale, tracker), results, strict=True
    ):
        case.arguments[name] = old if rng.random() < 0.5 else case.output(old.dtype, ())
        case.expect(case.arguments[name], values)

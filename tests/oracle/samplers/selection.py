"""Samplers for spec/selection.toml."""

from ..families import pointwise_with


def clamp(case):
    pointwise_with(case, **case.rng.choice(({}, {}, {"min": None}, {"max": None})))


clamp_tensor = clamp

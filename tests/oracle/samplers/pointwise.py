"""Samplers for spec/pointwise.toml."""

from ..families import pointwise_with


def div_mod(case):
    pointwise_with(case, mode=case.rng.randrange(3))


div_mods = inplace_div_mod = inplace_div_mods = div_mod

"""Samplers for spec/random.toml. They shape the words of philox.py, since PyTorch's differ."""

import math

import numpy as np
import torch

from .. import layouts, philox
from ..case import InvalidCall, within
from ..dtypes import FLOATS
from ..reference import complete
from ..values import Mix
from .floats import any_shape, fractions, largest, moderate, shape_of_rank


def _words(case, count):
    """Draws the call's seed and offset, and gives the start of that stream."""
    rng = case.rng
    seed, offset = (rng.choice((0, 12, rng.getrandbits(64) - 2**63)) for _ in range(2))
    case.arguments |= {"seed": seed, "offset": offset}
    return philox.words(seed, offset, count)


def _fill(case, name, shape, values, slack=None, dtype=None):
    out = case.arguments[name] = case.output(dtype or case.dtype, shape)
    values = torch.as_tensor(values)
    case.has_signed_zeros = False
    case.expect(out, values, slack and within(values, torch.full_like(values, slack)))


def _signed(case, count):
    """An integer with as many bits as the type that is computed in, and that type."""
    if case.dtype == torch.float64:
        return _words(case, 2 * count).view(np.int64), np.float64
    return _words(case, count).view(np.int32), np.float32


def inplace_uniform(case):
    shape = any_shape(case)
    start, span = case.rng.choice((0, -1, 3, -64)), case.rng.choice((0, 0.5, 1, 100))
    case.arguments |= {"from": start, "to": start + span}
    integers, real = _signed(case, math.prod(shape))
    digits = np.finfo(real).nmant + 1
    uniform = (integers >> (8 * integers.itemsize - digits)).astype(real) / real(2**digits) + 0.5
    values = torch.from_numpy(start + span * uniform).to(case.dtype)
    low, high = torch.tensor([start, start + span], dtype=case.dtype)
    _fill(case, "self", shape, values.minimum(high.nextafter(low)))


def _normal(case, name, shape, mean, std):
    count = math.prod(shape)
    integers, real = _signed(case, -(-count // 32) * 32)
    radii, angles = integers.astype(real).reshape(-1, 2, 16).swapaxes(0, 1)
    unit = 2.0 ** (1 - 8 * integers.itemsize)
    radii = np.sqrt(-2 * np.log((abs(radii) + 0.5).astype(float) * unit))
    angles = angles.astype(float) * unit * np.pi
    standard = np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=1)
    case.arguments |= {"mean": mean, "std": std}
    mean, std = (
        torch.tensor(each) if isinstance(each, float) else each.read() for each in (mean, std)
    )
    values = mean.double() + std.double() * torch.from_numpy(standard.flat[:count]).view(shape)
    slack = 32 * float(np.finfo(real).eps) * (1 + largest(mean) + largest(std))
    _fill(case, name, shape, values, slack)


def _any_normal(case):
    kinds = {each.name: each.kind.holds_tensors for each in case.operator.parameters}
    shape = any_shape(case)

    def parameter(name, draw, numbers):
        if not kinds[name]:
            return case.rng.choice(numbers)
        own = layouts.broadcastable_to(case.rng, shape)
        return case.input(case.dtype, own, draw(case, own).to(case.dtype))

    mean, std = (
        parameter("mean", moderate, (0.0, -2.5)),
        parameter("std", fractions, (0.0, 1.0, 3.0)),
    )
    _normal(case, "self" if "self" in kinds else "out", shape, mean, std)


inplace_normal = normal_float_float = normal_tensor_float = _any_normal
normal_float_tensor = normal_tensor_tensor = _any_normal


def _blocks(case, count):
    """Python's integers of 128 bits."""
    low, high = _words(case, 4 * count).view(np.uint64).reshape(-1, 2).T.astype(object)
    return high << 64 | low


def _exact_integers(dtype):
    if dtype in FLOATS:
        limit = round(2 / torch.finfo(dtype).eps)
        return -limit, limit + 1
    if dtype == torch.bool:
        return 0, 2
    return torch.iinfo(dtype).min, min(torch.iinfo(dtype).max + 1, 2**63 - 1)


def inplace_random(case):
    rng, shape = case.rng, any_shape(case)
    start, end = _exact_integers(case.dtype)
    if case.chance(0.6):
        start = rng.randrange(start, end)
        end = rng.randint(start + 1, rng.choice((end, min(end, start + 10))))
    case.arguments |= {"from": start, "to": end}
    values = start + (_blocks(case, math.prod(shape)) * (end - start) >> 128)
    _fill(case, "self", shape, values.astype(np.int64))


def randperm(case):
    n = case.arguments["n"] = min(math.prod(any_shape(case)), _exact_integers(case.dtype)[1], 9000)
    order = list(range(n))
    for i, block in enumerate(_blocks(case, n)):
        j = block * (i + 1) >> 128
        order[i], order[j] = order[j], order[i]
    _fill(case, "out", case.output_shape([n]), order)


def _chance(case):
    return case.rng.choice((0.0, 1.0, 0.1, case.rng.random(), case.rng.random()))


def inplace_bernoulli(case):
    shape, p = any_shape(case), _chance(case)
    case.arguments["p"] = p
    _fill(case, "self", shape, _words(case, math.prod(shape)) / 2**32 < p)


def inplace_bernoulli_tensor(case):
    shape, dtype = any_shape(case), case.rng.choice(FLOATS)
    own = layouts.broadcastable_to(case.rng, shape)
    p = case.arguments["p"] = case.input(dtype, own, fractions(case, own).to(dtype))
    drawn = torch.from_numpy(_words(case, math.prod(shape)) / 2**32).view(shape)
    _fill(case, "self", shape, drawn < p.read().double())


def _mask_bytes(case, shape):
    return -(-math.prod(shape) // 8) + case.rng.choice((0, 0, 1, 32))


def dropout_gen_mask(case):
    shape, p = any_shape(case), _chance(case)
    size = _mask_bytes(case, shape)
    case.arguments |= {"shape": shape, "p": p}
    bits = np.packbits(_words(case, 8 * size) / 2**32 >= p, bitorder="little")
    _fill(case, "mask", [size], bits, dtype=torch.uint8)


def dropout_gen_mask_v2(case):
    case.arguments["dtype"] = case.dtype
    dropout_gen_mask(case)


def dropout_do_mask(case):
    shape = case.shape()
    self = case.input(case.dtype, shape, case.rng.choice((Mix.TAME, Mix.SPIKED)))
    mask = case.input(torch.uint8, [_mask_bytes(case, shape)], Mix.WILD)
    complete(case, ulps=2, self=self, mask=mask, p=_chance(case))


def multinomial(case):
    rng, shape = case.rng, shape_of_rank(case, 1, 2)
    weights = (fractions(case, shape) - 0.2).clamp(min=0).to(case.dtype)
    if not shape[-1]:
        raise InvalidCall("there is no category")
    weights[..., rng.randrange(shape[-1])] = 1
    rows = weights.double().view(-1, shape[-1]).numpy()
    replacement = rng.random() < 0.5
    samples = rng.randint(1, 9 if replacement else (rows > 0).sum(1).min(initial=shape[-1]))
    self = case.input(case.dtype, shape, weights)
    case.arguments |= {"self": self, "samples": samples, "replacement": replacement}

    replaces = replacement or samples == 1
    used = samples if replaces else shape[-1]
    pitch = used + used % 2
    bits = _words(case, 2 * pitch * len(rows)).view(np.uint64).reshape(-1, pitch)[:, :used]
    uniform = ((bits >> 12) + 0.5) / 2**52
    if replaces:
        sums = rows.cumsum(1)
        picks = (sums[:, None] <= (uniform * sums[:, -1:])[..., None]).sum(2)
    else:
        picks = np.argsort(rows / np.log(uniform), axis=1)[:, :samples]
    out_shape = case.output_shape((*shape[:-1], samples))
    _fill(case, "out", out_shape, picks, dtype=rng.choice((torch.int64, torch.int32)))

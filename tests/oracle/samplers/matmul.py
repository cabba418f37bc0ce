"""Samplers for spec/matmul.toml."""

import dataclasses
import math

import torch

from ..case import within
from ..dtypes import FLOATS, from_bits
from ..layouts import broadcastable_to, small_shape
from ..reference import complete
from ..values import Mix, draw_bits

# On both sides of each size at which src/cpu/matmul changes its kernel or starts another tile.
_EXTENTS = (1, 1, 2, 3, 4, 5, 8, 9, 16, 17, 32, 49, 64, 100, 257, 500)
_SINGLES = (torch.float32, torch.float16, torch.bfloat16)


def _extents(case, batch=1):
    """Rows, depth and columns, such that the operands together have about the case's count."""
    rng, count = case.rng, case.recipe.count // max(batch, 1)
    if not count:
        return [0 if rng.random() < 0.04 else rng.choice(_EXTENTS[:11]) for _ in range(3)]
    first, second = (rng.choice([n for n in _EXTENTS if n * n <= count]) for _ in range(2))
    extents = [first, second, max(count // (first + second), 1)]
    rng.shuffle(extents)
    return extents


def _operand(case, shape, dtypes=_SINGLES):
    is_mixed = case.dtype in dtypes and case.chance(0.3)
    dtype = case.rng.choice(dtypes) if is_mixed else case.dtype
    return case.input(dtype, shape, Mix.TAME if dtype in FLOATS else None)


def _factor(case, shape):
    """Half of them are transposed views, as weights are."""
    tensor = _operand(case, shape)
    if len(shape) < 2 or case.rng.random() < 0.5:
        return tensor
    return _transposed(_operand(case, (*shape[:-2], shape[-1], shape[-2])))


def _transposed(tensor):
    def swapped(values):
        return (*values[:-2], values[-1], values[-2])

    return dataclasses.replace(tensor, shape=swapped(tensor.shape), strides=swapped(tensor.strides))


def _finish(case, tensors, depth, numbers=None, output="out", **options):
    """Expects the exact result, give or take the rounding of a sum of `depth` terms."""
    numbers = numbers or {}
    dtype = torch.bool
    for tensor in tensors.values():
        dtype = torch.promote_types(dtype, tensor.dtype)
    wide = torch.float64 if dtype in FLOATS else torch.int64
    values = {name: tensor.read().to(wide) for name, tensor in tensors.items()}
    result, bounds = case.torch(**values, **numbers, **options), None
    if dtype in FLOATS:
        sizes = case.torch(**{k: abs(v) for k, v in (values | numbers).items()}, **options)
        eps = torch.finfo(torch.promote_types(dtype, torch.float32)).eps
        bounds = within(result, sizes * eps * (4 + math.sqrt(depth)))
        case.has_signed_zeros = False
    else:
        result = result.to(dtype)
    case.arguments = {**tensors, **numbers, **options, "cubeMathType": case.rng.randrange(5)}
    if "selfRef" in tensors:
        out = tensors["selfRef"]
    else:
        over = case.rng.choice(list(tensors.values())) if case.chance(0.15) else None
        out = case.output(case.output_dtype(dtype), case.output_shape(result.shape), over=over)
        case.arguments[output] = out
    case.expect(out, result, bounds)


def mm(case):
    m, k, n = _extents(case)
    _finish(case, {"self": _factor(case, (m, k)), "mat2": _factor(case, (k, n))}, k)


def _batched(case, first, second):
    m, k, n = _extents(case, max(math.prod(first), math.prod(second)))
    left = (k,) if not first and case.chance(0.3) else (*first, m, k)
    right = (k,) if not second and case.chance(0.3) else (*second, k, n)
    _finish(case, {"self": _factor(case, left), "mat2": _factor(case, right)}, k)


def batch_mat_mul(case):
    batch = case.rng.choice((0, 1, 2, 3, 3, 20))
    _batched(case, *((1 if case.chance(0.2) else batch,) for _ in range(2)))


def matmul(case):
    batch = tuple(min(extent, 3) for extent in small_shape(case.rng)[:3])
    _batched(case, *(broadcastable_to(case.rng, batch) for _ in range(2)))


def mv(case):
    m, k, n = _extents(case)
    _finish(case, {"self": _factor(case, (max(m, n), k)), "vec": _factor(case, (k,))}, k)


def dot(case):
    k = case.recipe.count or case.rng.randrange(70)
    _finish(case, {"self": _factor(case, (k,)), "tensor": _factor(case, (k,))}, k)


def ger(case):
    m, _, n = _extents(case)
    self, vec2 = case.input(case.dtype, (m,)), case.input(case.dtype, (n,))
    complete(case, casts=case.dtype.itemsize != 2, self=self, vec2=vec2)


def _with_addend(case, shape, depth, **shapes):
    rng = case.rng
    choices = (0, 1, 1, -2, 3, *((0.25, -1.5) if case.dtype in FLOATS else ()))
    numbers = {"beta": rng.choice(choices), "alpha": rng.choice(choices)}
    if case.operator.name.startswith("Inplace"):
        tensors = {"selfRef": case.input(case.dtype, shape, Mix.TAME, written=True)}
    else:
        tensors = {"self": _operand(case, broadcastable_to(rng, shape))}
    _finish(case, tensors | {k: _factor(case, v) for k, v in shapes.items()}, depth, numbers)


def addmm(case):
    m, k, n = _extents(case)
    _with_addend(case, (m, n), k, mat1=(m, k), mat2=(k, n))


def addr(case):
    m, _, n = _extents(case)
    _with_addend(case, (m, n), 1, vec1=(m,), vec2=(n,))


def addmv(case):
    m, k, _ = _extents(case)
    _with_addend(case, (m,), k, mat=(m, k), vec=(k,))


def baddbmm(case):
    batch = case.rng.choice((0, 1, 2, 3, 3, 20))
    m, k, n = _extents(case, batch)
    _with_addend(case, (batch, m, n), k, batch1=(batch, m, k), batch2=(batch, k, n))


def addbmm(case):
    batch = case.rng.choice((0, 1, 2, 3, 3, 20))
    m, k, n = _extents(case, batch)
    _with_addend(case, (m, n), batch * k, batch1=(batch, m, k), batch2=(batch, k, n))


inplace_addmm, inplace_addr, inplace_baddbmm, inplace_addbmm = addmm, addr, baddbmm, addbmm


def trans_matmul_weight(case):
    weight = case.input(case.dtype, _extents(case)[:2], written=True)
    complete(case, mmWeightRef=weight)


def weight_quant_batch_matmul_v2(case):
    rng = case.rng
    m, k, n = _extents(case)
    if has_blocks := rng.random() < 0.6:
        k, m = -(-k // 32) * 32, rng.choice((1, 2, m))
    group = rng.choice((0, 32, 32, 64) if has_blocks else (0, 1, 5, 32))
    scales = (-(-k // group), n) if group else rng.choice(((n,), (1, n), (1,)))
    tensors = {"x": _factor(case, (m, k)), "antiquantScale": _factor(case, scales)}
    weight = case.input(torch.int8, (n, k) if has_blocks else (k, n))
    tensors["weight"] = _transposed(weight) if has_blocks else weight
    absent = dict.fromkeys(("quantScale", "quantOffset"))
    for name, shape in ("antiquantOffset", scales), ("bias", rng.choice(((n,), (1, n)))):
        if case.chance(0.3):
            tensors[name] = _operand(case, shape)
        else:
            absent[name] = None
    _finish(case, tensors, k, output="y", antiquantGroupSize=group, **absent)


def triangular_solve(case):
    rng = case.rng
    batch = tuple(min(extent, 3) for extent in small_shape(rng)[:2])
    order, _, columns = _extents(case, math.prod(batch))
    order = min(order, 130)
    shape = (*broadcastable_to(rng, batch), order, order)
    # A dominant diagonal keeps the system well conditioned.
    values = from_bits(draw_bits(rng, torch.float64, shape, Mix.TAME), torch.float64)
    values = values / (100 * max(order, 1)) + 2 * torch.eye(order)
    complete(
        case,
        ulps=16,
        self=case.input(case.dtype, (*broadcastable_to(rng, batch), order, columns), Mix.TAME),
        A=case.input(case.dtype, shape, values.to(case.dtype)),
        **{flag: rng.random() < 0.5 for flag in ("upper", "transpose", "unitriangular")},
    )

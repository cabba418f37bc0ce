"""Samplers for spec/indexing.toml."""

import dataclasses
import math

import torch

from .. import layouts
from ..case import InvalidCall
from ..dtypes import FLOATS, REALS, to_bits
from ..reference import complete
from ..values import Mix
from .movement import (
    addends,
    complete_move,
    draw_dim,
    draw_index,
    draw_value,
    shape_of_rank,
    with_extent,
)


def _extent(shape, dim):
    return shape[dim] if shape else 1


def _about(case, count):
    """A number of indices near `count`, so that they have duplicates and leave gaps."""
    return case.rng.randint(count // 2, count + 2)


def _index_shape(case, count):
    return case.rng.choice(((count,), (2, count // 2), (count // 3, 1, 3), ()))


def _complete_update(case, shape, *, accumulates, **arguments):
    """Adds the target, which has either name."""
    name = case.operator.parameters[0].name
    if accumulates:
        complete(case, ulps=0, **{name: addends(case, shape, written=True)}, **arguments)
    else:
        complete_move(case, **{name: case.input(case.dtype, shape, written=True)}, **arguments)


def index_select(case):
    shape = case.shape()
    dim = draw_dim(case, shape)
    own = (_about(case, shape[dim]),) if shape and case.rng.random() < 0.9 else ()
    index = draw_index(case, own, _extent(shape, dim))
    complete_move(case, self=case.input(case.dtype, shape), dim=dim, index=index)


def gather_v2(case):
    shape = shape_of_rank(case, 1)
    dim = draw_dim(case, shape)
    index = draw_index(case, _index_shape(case, _about(case, shape[dim])), shape[dim])
    complete_move(case, self=case.input(case.dtype, shape), dim=dim, index=index)


def _elementwise_index(case, shape, dim):
    own = tuple(extent - (extent > 1 and case.chance(0.3)) for extent in shape)
    own = with_extent(own, dim, _about(case, shape[dim])) if shape else ()
    if not case.chance(0.3):
        return draw_index(case, own, _extent(shape, dim))
    kept = tuple(min(extent, 1) if case.chance(0.5) else extent for extent in own)
    index = draw_index(case, kept, _extent(shape, dim))
    strides = tuple(step * (n > 1) for n, step in zip(kept, index.strides, strict=True))
    return dataclasses.replace(index, shape=own, strides=strides)


def gather(case):
    shape = case.shape()
    dim = draw_dim(case, shape)
    index = _elementwise_index(case, shape, dim)
    complete_move(case, self=case.input(case.dtype, shape), dim=dim, index=index)


def take(case):
    shape = case.shape()
    index = draw_index(case, case.shape(), math.prod(shape), negative=True)
    complete_move(case, self=case.input(case.dtype, shape), index=index)


def _table(case):
    rows, width = shape_of_rank(case, 2, 2)
    return rows, width, draw_index(case, _index_shape(case, _about(case, rows)), rows)


def embedding(case):
    rows, width, indices = _table(case)
    complete_move(case, weight=case.input(case.dtype, (rows, width)), indices=indices)


def embedding_dense_backward(case):
    rows, width, indices = _table(case)
    scales = case.rng.random() < 0.3
    complete(
        case,
        ulps=4 * scales,
        scale=100,
        grad=addends(case, (*indices.shape, width)),
        indices=indices,
        numWeights=rows,
        paddingIdx=case.rng.randrange(-1, rows),
        scaleGradByFreq=scales,
    )


def embedding_renorm(case):
    rows, width, _ = _table(case)
    if not width:
        raise InvalidCall("PyTorch has no infinite norm of nothing")
    complete(
        case,
        ulps=8 + width**0.5,
        selfRef=case.input(case.dtype, (rows, width), Mix.TAME, written=True),
        indices=draw_index(case, (min(_about(case, rows), 300),), rows),
        maxNorm=case.rng.choice((0.5, 20.5)),
        normType=case.rng.choice((2.0, 2.0, 1.0, 0.0, 3.5, math.inf, -math.inf)),
    )


def _subscript(case):
    """A shape, indices for it, and the shape of what they select."""
    rng, shape = case.rng, shape_of_rank(case, 1)
    axes = sorted(rng.sample(range(len(shape)), rng.randint(1, min(len(shape), 3))))
    common = _index_shape(case, 1 + _about(case, math.prod(shape[axis] for axis in axes)))
    indices = [case.input(case.dtype, (0,)) for _ in range(axes[-1] + 1)]
    stand_ins = [None] * len(indices)
    for axis in axes:
        own = layouts.broadcastable_to(rng, common) if axis != axes[0] else common
        indices[axis] = draw_index(case, own, shape[axis], negative=True)
        stand_ins[axis] = indices[axis].read()
    if any(each is not None and each.shape == (0,) for each in stand_ins):
        raise InvalidCall("that could mean a skipped axis")
    return shape, indices, torch.ops.aten.index(torch.empty(shape), stand_ins).shape


def index(case):
    shape, indices, _ = _subscript(case)
    complete_move(case, self=case.input(case.dtype, shape), indices=indices)


def index_put_impl(case):
    shape, indices, selected = _subscript(case)
    # Our skipped axes have addresses, so they are indices if they can be broadcast as such.
    lengths = {each.shape[-1] if each.shape else 1 for each in indices}
    if case.dtype in (torch.int32, torch.int64) and lengths == {0, 1}:
        raise InvalidCall("that could mean an empty index")
    own = layouts.broadcastable_to(case.rng, selected) if case.chance(0.4) else selected
    adds = case.dtype in REALS and case.rng.random() < 0.5
    values = addends(case, own) if adds else case.input(case.dtype, own)
    arguments = {"indices": indices, "values": values, "accumulate": adds, "unsafe": False}
    _complete_update(case, shape, accumulates=adds, **arguments)


def _factors(case, shape):
    """Numbers whose products FLOAT holds exactly."""
    if case.dtype not in FLOATS:
        return case.input(case.dtype, shape)
    values = torch.where(addends(case, shape).read() < 0, -1, 1).to(case.dtype).flatten()
    values[:8] *= 3
    return case.input(case.dtype, shape, values.reshape(shape))


def scatter(case):
    rng, shape = case.rng, case.shape()
    names = [parameter.name for parameter in case.operator.parameters]
    dim = draw_dim(case, shape)
    arguments = {"dim": dim, "index": _elementwise_index(case, shape, dim)}
    reduce = 1
    if "reduce" in names:
        reduce = arguments["reduce"] = rng.randrange(3) if case.dtype in REALS else 0
    if "value" in names:
        arguments["value"] = (draw_value(case), 3, -1 if case.dtype.is_signed else 1)[reduce]
    else:
        own = tuple(extent + case.chance(0.3) for extent in arguments["index"].shape)
        arguments["src"] = (
            (addends, _factors)[reduce - 1](case, own) if reduce else case.input(case.dtype, own)
        )
    _complete_update(case, shape, accumulates=reduce > 0, **arguments)


inplace_scatter = scatter_value = inplace_scatter_value = scatter_add = scatter


def _slices(case, *, negative=False):
    """A shape, an axis, an index for it, and the shape of what that selects."""
    shape = case.shape()
    dim = draw_dim(case, shape)
    count = _about(case, shape[dim]) if shape else 1
    positions = draw_index(case, (count,), _extent(shape, dim), negative=negative)
    return shape, dim, positions, with_extent(shape, dim, count) if shape else ()


def index_copy(case):
    shape, dim, positions, selected = _slices(case)
    source = case.input(case.dtype, selected)
    _complete_update(case, shape, accumulates=False, dim=dim, index=positions, source=source)


inplace_index_copy = index_copy


def index_add(case):
    shape, dim, positions, selected = _slices(case)
    alpha = case.rng.choice((1, 1, 0, 2, -0.5 if case.dtype in FLOATS else 3))
    arguments = {"dim": dim, "index": positions, "source": addends(case, selected)}
    alpha = bool(alpha) if case.dtype == torch.bool else alpha
    _complete_update(case, shape, accumulates=True, alpha=alpha, **arguments)


def index_fill(case):
    shape, dim, positions, _ = _slices(case, negative=True)
    given = positions.read().tolist() if case.operator.name.endswith("Tensor") else positions
    _complete_update(case, shape, accumulates=False, dim=dim, index=given, value=draw_value(case))


inplace_index_fill = index_fill_tensor = inplace_index_fill_tensor = index_fill


def _mask(case, shape):
    own = layouts.broadcastable_to(case.rng, shape) if case.chance(0.4) else shape
    return case.input(case.rng.choice((torch.bool, torch.bool, torch.uint8)), own)


def inplace_masked_scatter(case):
    shape = case.shape()
    source = case.input(case.dtype, shape[::-1] if case.chance(0.5) else (math.prod(shape) + 1,))
    _complete_update(case, shape, accumulates=False, mask=_mask(case, shape), source=source)


def _expect_packed(case, room, values):
    out = case.output(values.dtype, (math.prod(room),))
    if out.strides != (1,):
        raise InvalidCall("the output must be contiguous")

    def shaped(shape):
        return dataclasses.replace(out, shape=tuple(shape), strides=layouts.dense_strides(shape))

    case.arguments["out"] = shaped(room)
    case.expect(shaped(values.shape), values.contiguous())


def masked_select(case):
    shape = case.shape()
    own = layouts.broadcastable_to(case.rng, shape) if case.chance(0.2) else shape
    source, mask = case.input(case.dtype, own), _mask(case, shape)
    case.arguments = {"self": source, "mask": mask}
    values = case.torch(self=torch.as_tensor(to_bits(source.read())), mask=mask.read())
    _expect_packed(case, (max(math.prod(shape), len(values)),), values.view(case.dtype))


def nonzero(case):
    shape = case.shape()
    case.arguments = {"self": case.input(case.dtype, shape)}
    room = (math.prod(shape), len(shape))
    values = case.torch(self=case.arguments["self"].read().bool())
    _expect_packed(case, room[::-1] if case.operator.name == "NonzeroV2" else room, values)


nonzero_v2 = nonzero

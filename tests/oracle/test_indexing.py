"""Refusals and corner values of spec/indexing.toml. tests/ops/set_shape_test.cpp has the shapes."""

import ctypes
import mmap

import pytest
import torch
from torch import bfloat16, float16, int64, ones, tensor

from . import abi
from .refused import assert_refused, cases, sevens

LOWEST, HIGHEST = -(2**63), 2**63 - 1
FIRST, NOTHING = tensor([0]), torch.empty(0, dtype=int64)
COLUMN = FIRST.expand(2**20, 1)


@cases(
    [
        ("IndexSelect", [ones(3), 0, tensor([0, 3]), sevens(2)], "[1] is 3, but must be in [0, 3)"),
        ("IndexSelect", [ones(3), 0, tensor([-1]), sevens(1)], "index[0] is -1"),
        ("IndexSelect", [ones(3), 0, tensor([[0]]), sevens(1)], "index has rank 2"),
        ("IndexSelect", [ones(3), 0, ones(1), sevens(1)], "index has dtype FLOAT"),
        ("IndexSelect", [ones(3), LOWEST, FIRST, sevens(1)], "dim is"),
        ("GatherV2", [ones(0), 0, tensor(0), sevens()], "index is 0, but must be in [0, 0)"),
        ("Embedding", [ones(2, 1), tensor([[0, 1], [2, 0]]), sevens(2, 2)], "indices[1, 0] is 2"),
        ("Gather", [ones(2, 2), 0, FIRST, sevens(1)], "index has rank 1"),
        ("Gather", [ones(2, 2), 0, FIRST.expand(1, 3), sevens(3)], "along axis 1 may be no longer"),
        ("Gather", [ones(2, 2), 0, tensor([[0], [5]]).expand(2, 2), sevens(2, 2)], "[1, 0] is 5"),
        ("Take", [ones(3), tensor([LOWEST]), sevens(1)], "must be in [-3, 3)"),
        ("Index", [ones(2, 2), [FIRST, tensor([-3])], sevens(1)], "indices[1][0] is -3"),
        ("Index", [ones(2), [FIRST, FIRST], sevens(1)], "indices has 2 members"),
        ("Index", [ones(2), [], sevens(2)], "selects along no axis"),
        ("Index", [ones(2), [ones(2).bool()], sevens(2)], "a mask: that is not implemented"),
        ("Index", [ones(2, 2), [FIRST.expand(2), FIRST.expand(3)], sevens(3)], "be broadcast"),
        ("IndexPutImpl", [sevens(3), [tensor([0, 3])], ones(2), False, True], "[0][1] is 3"),
        ("IndexPutImpl", [sevens(3), [FIRST], ones(2), False, False], "values has shape [2]"),
        ("IndexPutImpl", [sevens(3), [FIRST], FIRST, False, False], "values has dtype INT64"),
        ("IndexPutImpl", [sevens(1, 1), [COLUMN, COLUMN.T], ones(1), True, False], "at most"),
        (
            "IndexPutImpl",
            [sevens(1).cfloat(), [FIRST], ones(1).cfloat(), True, False],
            "added to: that is not implemented",
        ),
        ("Scatter", [ones(2), 0, tensor([0, HIGHEST]), ones(2), 0, sevens(2)], "index[1] is"),
        ("Scatter", [ones(2), 0, FIRST, ones(1), 3, sevens(2)], "reduce is 3"),
        ("InplaceScatter", [sevens(2), 0, tensor([0, 1]), ones(1), 0], "no longer than src"),
        ("InplaceScatterValue", [sevens(2, dtype=torch.int8), 0, FIRST, 200, 0], "value is 200"),
        ("InplaceIndexCopy", [sevens(2, 2), 0, tensor([0, 2]), ones(2, 2)], "index[1] is 2"),
        ("InplaceIndexCopy", [sevens(2, 2), 0, FIRST, ones(2, 2)], "but needs [1, 2]"),
        ("IndexAdd", [ones(1), 0, FIRST, ones(1), 1j, sevens(1)], "alpha has dtype COMPLEX128"),
        ("InplaceIndexFillTensor", [sevens(2), 0, [0, -3], 1], "index[1] is -3"),
        ("InplaceIndexFill", [sevens(1, 2**13), 0, COLUMN[:, 0], 1], "at most 4294967296 updates"),
        ("EmbeddingDenseBackward", [ones(1, 2), tensor([2]), 2, -1, False, sevens(2, 2)], "is 2"),
        ("EmbeddingDenseBackward", [ones(2, 2), FIRST, 2, -1, False, sevens(2, 2)], "grad has"),
        ("EmbeddingRenorm", [sevens(2, 2), tensor([0, 2]), 1.0, 2.0], "indices[1] is 2"),
        ("InplaceMaskedScatter", [sevens(3), ones(3).bool(), ones(2)], "but mask selects 3"),
        ("MaskedSelect", [ones(3), ones(3), sevens(3)], "mask has dtype FLOAT"),
        ("MaskedSelect", [ones(3), ones(2).bool(), sevens(3)], "cannot be broadcast"),
        ("MaskedSelect", [ones(3), ones(3).bool(), sevens(2)], "but the result has 3"),
        ("MaskedSelect", [COLUMN, ones(1).bool().expand(2**20), sevens(1)], "at most 2^32"),
        ("Nonzero", [ones(2), sevens(4, dtype=int64)[::2]], "must be contiguous"),
    ]
)
def test_refusals(name, arguments, words):
    assert_refused(words, name, *arguments)


@pytest.mark.parametrize("dtype", [float16, bfloat16])
@pytest.mark.parametrize("width", [1, 200])
def test_16_bit_floats_are_rounded_once(dtype, width):
    """Rounded at each step, a sum of ones would stop at 2048 or 256."""
    index, terms = FIRST.expand(4096), ones(4096, width, dtype=dtype)
    sums = [torch.zeros(2, width, dtype=dtype) for _ in range(4)]
    abi.call("IndexAdd", sums[0], 0, index, terms, 1, sums[0])
    abi.call("ScatterAdd", sums[1], 0, FIRST.expand(4096, width), terms, sums[1])
    abi.call("IndexPutImpl", sums[2], [index], terms, True, False)
    abi.call("EmbeddingDenseBackward", terms, index, 2, -1, False, sums[3])
    assert [each.tolist() for each in sums] == [[[4096] * width, [0] * width]] * 4


@pytest.mark.parametrize(("shape", "dim"), [((5, 300), 0), ((5, 3), 0), ((40, 5), 1), ((5,), 0)])
def test_duplicates_are_added_in_order(shape, dim):
    generator = torch.Generator().manual_seed(0)
    index = torch.randint(5, (1_000_000 // torch.Size(shape).numel(),), generator=generator)
    source = torch.randn(torch.empty(shape).index_select(dim, index).shape, generator=generator)
    ours = torch.zeros(shape)
    abi.call("IndexAdd", ours, dim, index, source, 1, ours)
    assert torch.equal(ours, torch.zeros(shape).index_add(dim, index, source))


def test_only_the_named_rows_are_touched():
    """Each row is a page, and any access to the others would crash."""
    memory = mmap.mmap(-1, 5 * mmap.PAGESIZE)
    cache = torch.frombuffer(memory, dtype=bfloat16).view(5, -1)
    protect = ctypes.CDLL(None).mprotect
    for row in cache[::2]:
        assert protect(ctypes.c_void_p(row.data_ptr()), ctypes.c_size_t(mmap.PAGESIZE), 0) == 0
    index, rows = tensor([3, 1]), ones(2, cache.shape[1], dtype=bfloat16)
    each = index[:, None].expand(rows.shape).contiguous()

    abi.call("InplaceIndexFill", cache, 0, index, 9)
    abi.call("InplaceIndexCopy", cache, 0, index, rows)
    abi.call("IndexPutImpl", cache, [index], rows, True, False)
    abi.call("IndexAdd", cache, 0, index, rows, 1, cache)
    abi.call("InplaceScatter", cache, 0, each, rows, 1)
    abi.call("EmbeddingRenorm", cache, index, 1e6, 2.0)
    for table in (cache, cache.flatten()[1:].as_strided((4, 2), (cache.shape[1], 2))):
        out = sevens(2, table.shape[1], dtype=bfloat16)
        abi.call("Embedding", table, index, out)
        assert (out == 4).all()


def test_an_index_may_be_the_target():
    target = tensor([2, 0, 1])
    abi.call("InplaceScatter", target, 0, target, target, 0)
    assert target.tolist() == [0, 1, 2]


def test_an_empty_index_of_integers_is_no_skipped_axis():
    target = sevens(2, 3, dtype=int64)
    abi.call("IndexPutImpl", target, [NOTHING], tensor(1), False, False)
    assert (target == 7).all()
    abi.call("Index", target, [NOTHING], sevens(0, 3, dtype=int64))
    abi.call("Index", target, [NOTHING, NOTHING], sevens(0, dtype=int64))


@pytest.mark.parametrize("dtype", [torch.int32, int64])
@pytest.mark.parametrize(
    ("subscript", "values"),
    [
        ((None, [1]), ()),
        ((None, [1, 0]), ()),
        (([1, 0], None), ()),
        (([1], None), (1, 3, 4)),
        (("sliced", [1]), ()),
        (("sliced", [[1], [0]]), (4,)),
        ((None, "sliced", [1]), ()),
        (("new", [1]), (0, 4)),
        (("new", None, [1]), (3,)),
        (("new", None, "new"), (3,)),
    ],
)
def test_skipped_axes_are_told_from_empty_indices(dtype, subscript, values):
    """torch-npu skips an axis with a new empty tensor, which has no address."""
    empty = {"new": torch.empty(0, dtype=dtype), "sliced": ones(2, dtype=dtype)[:0]}
    meant = [empty[each] if isinstance(each, str) else each and tensor(each) for each in subscript]
    passed = [empty["new"] if each is None else each for each in meant]
    ours, values = torch.arange(24, dtype=dtype).view(2, 3, 4), -ones(values, dtype=dtype)

    picked = torch.ops.aten.index(ours, meant)
    out = torch.full_like(picked, -7)
    abi.call("Index", ours, passed, out)
    assert torch.equal(out, picked)

    expected = torch.ops.aten.index_put(ours, meant, values)
    abi.call("IndexPutImpl", ours, passed, values, False, False)
    assert torch.equal(ours, expected)


def test_products_of_int16_wrap():
    """A sanitizer would see an overflow if they were promoted to int."""
    target = tensor([-1, -300], dtype=torch.int16)
    abi.call("InplaceScatter", target, 0, tensor([0, 1]), target.clone(), 2)
    assert target.tolist() == [1, 90_000 - 2**16]


def test_an_empty_index_of_gather_and_scatter_may_be_anything():
    index, out = torch.empty(2, 0, dtype=torch.uint8), sevens(3)
    abi.call("Gather", ones(3), 0, index, sevens(2, 0))
    abi.call("ScatterAdd", ones(3), 0, index, ones(2, 0), out)
    assert (out == 1).all()


def test_nan_is_not_zero_but_minus_zero_is():
    out = sevens(3, 1, dtype=int64)
    abi.call("Nonzero", tensor([-0.0, torch.nan, 1e-45]), out)
    assert out.flatten().tolist() == [1, 2, 7]

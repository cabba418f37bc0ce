"""Other alignments, sizes, types and layouts, none of which may be slower than a peer."""

from functools import partial

from numpy.lib.stride_tricks import as_strided
from numpy.typing import DTypeLike

from ..parameters import Shape
from ..workload import Group, Workload
from .calls import Array, Call, ForeachCopy, InplaceZero
from .operands import (
    BF16,
    C64,
    F16,
    F32,
    F64,
    FULL_HD,
    I32,
    I64,
    KI,
    MI,
    U8,
    arrays,
    copy,
    copy_into,
    filled,
    put,
    stack,
    sub,
)
from .rows import row


def _permuted(shape: Shape, axes: Shape, dtype: DTypeLike = F32, skew: int = 0) -> Call:
    return copy(filled(shape, dtype, skew=skew).transpose(axes), skew=skew)


def _broadcast(x: Array, shape: Shape) -> Array:
    # Unlike np.broadcast_to, this is writable, which PyTorch asks of an array.
    return as_strided(x, shape, [s * (n > 1) for n, s in zip(x.shape, x.strides, strict=True)])


def _channels(count: int, dtype: DTypeLike, suffix: str) -> list[Workload]:
    return [
        row(
            f"copy_interleave{count}_{suffix}",
            partial(_permuted, (count, 360, 640), (1, 2, 0), dtype),
        ),
        row(
            f"copy_deinterleave{count}_{suffix}",
            partial(_permuted, (360, 640, count), (2, 0, 1), dtype),
        ),
    ]


UNALIGNED = [
    row("copy_l3_unaligned", lambda: copy(filled((MI,), skew=4), skew=16)),
    row("copy_dram_unaligned", lambda: copy(filled((32 * MI,), skew=4), skew=16)),
    row("copy_transpose_unaligned", lambda: _permuted((1024, 1024), (1, 0), skew=16)),
    row("copy_transpose_dram_unaligned", lambda: _permuted((4096, 4096), (1, 0), skew=16)),
    row("copy_nchw_to_nhwc_unaligned", lambda: _permuted((32, 64, 56, 56), (0, 2, 3, 1), skew=16)),
    row("sub_bf16_unaligned", lambda: sub(filled((2 * MI,), BF16, skew=2), skew=6)),
    row("stack_last3_u8_unaligned", lambda: stack(arrays([FULL_HD] * 3, U8, skew=1), 2, skew=5)),
    row("zero_dram_unaligned", lambda: InplaceZero(filled((32 * MI,), skew=20))),
]

ODD = [
    row("copy_transpose_odd", lambda: _permuted((1021, 1531), (1, 0))),
    row("copy_transpose_dram_odd", lambda: _permuted((4099, 3001), (1, 0))),
    row("copy_nchw_to_nhwc_odd", lambda: _permuted((7, 37, 55, 57), (0, 2, 3, 1))),
    row("sub_list_odd", lambda: sub(*arrays([(n,) for n in range(1, 9000, 37)], F16))),
    row("stack_last3_odd", lambda: stack(arrays([(719, 1277)] * 3), 2)),
    row("zero_columns_odd", lambda: InplaceZero(filled((9001, 1001))[:, 3:700])),
]

COLD = [
    row("copy_256k_cold", lambda: copy(filled((64 * KI,))), cold=True),
    row("copy_l3_cold", lambda: copy(filled((MI,))), cold=True),
    row("copy_transpose_cold", lambda: _permuted((1000, 1000), (1, 0)), cold=True),
    row("sub_1m_cold", lambda: sub(filled((256 * KI,))), cold=True),
    row("put_cache_cold", lambda: put(filled((64 * KI,)), 64 * KI), cold=True),
    row("zero_l3_cold", lambda: InplaceZero(filled((MI,))), cold=True),
]

COPY = [
    row("copy_one_tiny", lambda: copy(filled((16,)))),
    row("copy_transpose_tiny", lambda: _permuted((6, 7), (1, 0))),
    row("copy_16k", lambda: copy(filled((4 * KI,)))),
    row("copy_256k", lambda: copy(filled((64 * KI,)))),
    row("copy_1m", lambda: copy(filled((256 * KI,)))),
    row("copy_16m", lambda: copy(filled((4 * MI,)))),
    row("copy_transpose_64k", lambda: _permuted((128, 128), (1, 0))),
    row("copy_transpose_150", lambda: _permuted((150, 150), (1, 0))),
    row("copy_transpose_tall", lambda: _permuted((15_000, 32), (1, 0))),
    row("copy_transpose_350_f64", lambda: _permuted((350, 350), (1, 0), F64)),
    row("copy_transpose_1024", lambda: _permuted((1024, 1024), (1, 0))),
    row("copy_transpose_u8", lambda: _permuted((2000, 2000), (1, 0), U8)),
    row("copy_transpose_f16", lambda: _permuted((1500, 1500), (1, 0), F16)),
    row("copy_transpose_f64", lambda: _permuted((800, 800), (1, 0), F64)),
    row("copy_transpose_3x3", lambda: _permuted((64 * KI, 3, 3), (0, 2, 1))),
    row("copy_nhwc_to_nchw", lambda: _permuted((32, 56, 56, 64), (0, 3, 1, 2))),
    row("copy_nhwc_to_nchw_dram", lambda: _permuted((64, 64, 64, 64), (0, 3, 1, 2))),
    row("copy_nchw_to_nhwc_f16", lambda: _permuted((8, 32, 64, 64), (0, 2, 3, 1), F16)),
    row("copy_swap_heads", lambda: _permuted((8, 512, 12, 64), (0, 2, 1, 3), F16)),
    row("copy_swap_heads_dram", lambda: _permuted((32, 1024, 16, 64), (0, 2, 1, 3), F16)),
    row("copy_swap_pairs", lambda: _permuted((700, 700, 2), (1, 0, 2))),
    row("copy_rank6_shuffle", lambda: _permuted((10,) * 6, (4, 1, 5, 0, 3, 2))),
    row("copy_axes_reversed_u8", lambda: _permuted((3, 1080, 1920), (2, 1, 0), U8)),
    *_channels(3, U8, "u8"),
    *_channels(3, F32, "f32"),
    *_channels(5, F32, "f32"),
    *_channels(8, F16, "f16"),
    *_channels(12, U8, "u8"),
    *_channels(16, F32, "f32"),
    row("copy_rows_of_5", lambda: copy(filled((128 * KI, 8))[:, :5])),
    row("copy_rows_of_24", lambda: copy(filled((32 * KI, 40))[:, :24])),
    row("copy_gapped_rows_of_12", lambda: copy(filled((32 * KI, 25))[:, :24:2])),
    row("copy_rgba_to_rgb", lambda: copy(filled((*FULL_HD, 4), U8)[..., :3])),
    row("copy_one_channel_u8", lambda: copy(filled((*FULL_HD, 3), U8)[..., 1])),
    row("copy_reversed", lambda: copy(filled((MI,))[::-1])),
    row("copy_bgr_to_rgb", lambda: copy(filled((*FULL_HD, 3), U8)[..., ::-1])),
    row("copy_mirrored_rgb", lambda: copy(filled((*FULL_HD, 3), U8)[:, ::-1])),
    row("copy_rotated_u8", lambda: copy(filled((2400, 2400), U8).T[::-1])),
    row("copy_broadcast_rgb", lambda: copy(_broadcast(filled((1, 1, 3), U8), (*FULL_HD, 3)))),
    row("copy_column_to_rows", lambda: copy(_broadcast(filled((768, 50)).T[:1], (KI, 768)))),
    row("copy_broadcast_row", lambda: copy(_broadcast(filled((1, 768)), (KI, 768)))),
    row("copy_broadcast_column", lambda: copy(_broadcast(filled((KI, 1)), (KI, 768)))),
    row("copy_into_one_channel_u8", lambda: copy_into(filled((*FULL_HD, 4), U8)[..., 3])),
    row("copy_into_every_other", lambda: copy_into(filled((2 * MI,))[::2])),
    row(
        "copy_transpose_into_gaps_u8",
        lambda: ForeachCopy([filled((1000, 1000), U8).T], [filled((1000, 2000), U8)[:, ::2]]),
    ),
    row("copy_into_columns", lambda: copy_into(filled((4 * KI, 512))[:, 100:356])),
    row("copy_into_4_columns", lambda: copy_into(filled((4 * KI, KI))[:, :4])),
    row("copy_into_transposed", lambda: copy_into(filled((1000, 1000)).T)),
]

SUB = [
    row("sub_16k", lambda: sub(filled((4 * KI,)))),
    row("sub_512k", lambda: sub(filled((128 * KI,)))),
    row("sub_in_place_l3", lambda: sub(filled((MI,)), in_place=True)),
    row("sub_in_place_dram", lambda: sub(filled((32 * MI,)), in_place=True)),
    row("sub_in_place_every_other", lambda: sub(filled((2 * MI,))[::2], in_place=True)),
    row("sub_every_other_f16", lambda: sub(filled((2 * MI,), F16)[::2])),
    row("sub_transposed", lambda: sub(filled((1000, 1000)).T)),
    row("sub_swap_pairs_f16", lambda: sub(filled((900, 900, 2), F16).transpose(1, 0, 2))),
    row("sub_rows_of_5", lambda: sub(filled((128 * KI, 8))[:, :5])),
    row("sub_rows_of_16", lambda: sub(filled((32 * KI, 25))[:, :16])),
]

STACK = [
    row("stack_64k", lambda: stack(arrays([(2 * KI,)] * 8), 0)),
    row("stack_1000_tiny", lambda: stack(arrays([(64,)] * 1000), 0)),
    row("stack_middle_32", lambda: stack(arrays([(256, 128)] * 32), 1)),
    row("stack_middle_rows_of_3", lambda: stack(arrays([(32 * KI, 3)] * 8), 1)),
    row("stack_padded_rows", lambda: stack([x[:, :8] for x in arrays([(32 * KI, 9)] * 3)], 1)),
    row("stack_last7_f16", lambda: stack(arrays([(512, 512)] * 7, F16), 2)),
    row("stack_last64_f32", lambda: stack(arrays([(128, 128)] * 64), 2)),
    row("stack_padded_long_rows", lambda: stack([x[:, :300] for x in arrays([(110, 303)] * 3)], 1)),
    row("stack_last3_transposed", lambda: stack([x.T for x in arrays([(300, 300)] * 3)], 2)),
    row("stack_transposed", lambda: stack([x.T for x in arrays([(500, 500)] * 4)], 0)),
    row("stack_last2_strided", lambda: stack([x[::2] for x in arrays([(MI,)] * 2)], 1)),
    row("stack_u8_to_f32", lambda: stack(arrays([(3, 224, 224)] * 16, U8), 0, F32)),
    row("stack_f32_to_bf16", lambda: stack(arrays([(3, 224, 224)] * 16), 0, BF16)),
    row("stack_i32_to_i64", lambda: stack(arrays([(64 * KI,)] * 16, I32), 0, I64)),
    row("stack_last3_u8_to_f32", lambda: stack(arrays([(720, 1280)] * 3, U8), 2, F32)),
]

PUT = [
    row("put_16k", lambda: put(filled((4 * KI,)), KI)),
    row("put_sparse", lambda: put(filled((16 * MI,)), 4 * KI)),
    row("put_l3", lambda: put(filled((MI,)), MI)),
    row("put_i32_index", lambda: put(filled((MI,)), MI, index_type=I32)),
    row("put_u8", lambda: put(filled((MI,), U8), MI)),
    row("put_c64", lambda: put(filled((256 * KI,), C64), 256 * KI)),
    row("put_add_f16", lambda: put(filled((256 * KI,), F16), 256 * KI, accumulate=True)),
    row("put_add_dram", lambda: put(filled((32 * MI,)), 2 * MI, accumulate=True)),
    row("put_few_places", lambda: put(filled((16 * MI,)), 2 * MI, distinct=256)),
    row("put_sorted", lambda: put(filled((4 * MI,)), MI, ordered=True)),
    row("put_strided_operands", lambda: put(filled((MI,))[::2], 256 * KI, step=2)),
]

ZERO = [
    row("zero_columns_tiny", lambda: InplaceZero(filled((8, 16))[:, :5])),
    row("zero_16k", lambda: InplaceZero(filled((4 * KI,)))),
    row("zero_512k", lambda: InplaceZero(filled((128 * KI,)))),
    row("zero_one_channel_u8", lambda: InplaceZero(filled((*FULL_HD, 4), U8)[..., 3])),
    row("zero_one_channel_f32", lambda: InplaceZero(filled((720, 1280, 3))[..., 1])),
    row("zero_rows_of_5", lambda: InplaceZero(filled((128 * KI, 8))[:, :5])),
    row("zero_gapped_rows_of_5", lambda: InplaceZero(filled((200_000, 13))[:, :10:2])),
    row("zero_gapped_columns", lambda: InplaceZero(filled((4 * KI, KI))[:, :24:2])),
    row("zero_transposed", lambda: InplaceZero(filled((1000, 1000)).T)),
]

GROUP = Group(
    "Layouts", [*UNALIGNED, *ODD, *COLD, *COPY, *SUB, *STACK, *PUT, *ZERO], by_default=False
)

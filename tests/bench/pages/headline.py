"""The thirty workloads behind the figure for the five operators."""

from ..parameters import gpt2, resnet50
from ..workload import Group
from .calls import InplaceZero
from .operands import (
    BF16,
    F16,
    F32,
    FULL_HD,
    I32,
    KI,
    MI,
    U8,
    arrays,
    copy,
    filled,
    put,
    stack,
    sub,
)
from .rows import row

IMAGE = (3, 224, 224)

_ROWS = [
    row("copy_resnet50", lambda: copy(*arrays(resnet50()))),
    row("copy_gpt2", lambda: copy(*arrays(gpt2()))),
    row("copy_1000_tiny", lambda: copy(*arrays([(64,)] * 1000))),
    row("copy_l2", lambda: copy(filled((32 * KI,)))),
    row("copy_l3", lambda: copy(filled((MI,)))),
    row("copy_dram", lambda: copy(filled((64 * MI,)))),
    row("copy_transpose_1000", lambda: copy(filled((1000, 1000)).T)),
    row("copy_transpose_4096", lambda: copy(filled((4096, 4096)).T)),
    row("copy_nchw_to_nhwc", lambda: copy(filled((32, 64, 56, 56)).transpose(0, 2, 3, 1))),
    row("copy_every_other", lambda: copy(filled((32 * MI,))[::2])),
    row("sub_resnet50_f32", lambda: sub(*arrays(resnet50()))),
    row("sub_gpt2_bf16", lambda: sub(*arrays(gpt2(), BF16))),
    row("sub_1000_tiny_f32", lambda: sub(*arrays([(64,)] * 1000))),
    row("sub_l2_i32", lambda: sub(filled((32 * KI,), I32))),
    row("sub_l3_f16", lambda: sub(filled((2 * MI,), F16))),
    row("sub_l3_bf16", lambda: sub(filled((2 * MI,), BF16))),
    row("stack_images", lambda: stack(arrays([IMAGE] * 64), 0)),
    row("stack_last2_f32", lambda: stack(arrays([(512, 512)] * 2), 2)),
    row("stack_last3_f32", lambda: stack(arrays([FULL_HD] * 3), 2)),
    row("stack_last3_u8", lambda: stack(arrays([FULL_HD] * 3, U8), 2)),
    row("stack_last4_u8", lambda: stack(arrays([FULL_HD] * 4, U8), 2)),
    row(
        "stack_promote",
        lambda: stack([filled(IMAGE, (F16, F32)[i % 2], i) for i in range(16)], 0, F32),
    ),
    row("put_cache", lambda: put(filled((64 * KI,)), 64 * KI)),
    row("put_dram", lambda: put(filled((64 * MI,)), 4 * MI)),
    row("put_histogram", lambda: put(filled((1024,)), 4 * MI, accumulate=True)),
    row("put_transposed", lambda: put(filled((2000, 2000)).T, MI)),
    row("zero_l3", lambda: InplaceZero(filled((MI,)))),
    row("zero_dram", lambda: InplaceZero(filled((64 * MI,)))),
    row("zero_every_other", lambda: InplaceZero(filled((32 * MI,))[::2])),
    row("zero_columns", lambda: InplaceZero(filled((16 * KI, 1024))[:, 256:768])),
]
GROUP = Group("Five operators", _ROWS)

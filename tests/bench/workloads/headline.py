"""The thirty workloads behind the headline figure, each with its own floor."""

from ..calls import InplaceZero, Workload
from ..models import gpt2, resnet50
from ..operands import (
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

IMAGE = (3, 224, 224)

TITLE = "Headline"
WORKLOADS = [
    Workload("copy_resnet50", lambda: copy(*arrays(resnet50())), 1.45),
    Workload("copy_gpt2", lambda: copy(*arrays(gpt2())), 1.45),
    Workload("copy_1000_tiny", lambda: copy(*arrays([(64,)] * 1000)), 6),
    Workload("copy_l2", lambda: copy(filled((32 * KI,))), 1.1),
    Workload("copy_l3", lambda: copy(filled((MI,))), 0.95),
    Workload("copy_dram", lambda: copy(filled((64 * MI,))), 1.3),
    Workload("copy_transpose_1000", lambda: copy(filled((1000, 1000)).T), 5),
    Workload("copy_transpose_4096", lambda: copy(filled((4096, 4096)).T), 3),
    Workload(
        "copy_nchw_to_nhwc", lambda: copy(filled((32, 64, 56, 56)).transpose(0, 2, 3, 1)), 2.8
    ),
    Workload("copy_every_other", lambda: copy(filled((32 * MI,))[::2]), 1.35),
    Workload("sub_resnet50_f32", lambda: sub(*arrays(resnet50())), 1.5),
    Workload("sub_gpt2_bf16", lambda: sub(*arrays(gpt2(), BF16)), 1.55),
    Workload("sub_1000_tiny_f32", lambda: sub(*arrays([(64,)] * 1000)), 10),
    Workload("sub_l2_i32", lambda: sub(filled((32 * KI,), I32)), 1.25),
    Workload("sub_l3_f16", lambda: sub(filled((2 * MI,), F16)), 1.9),
    Workload("sub_l3_bf16", lambda: sub(filled((2 * MI,), BF16)), 2),
    Workload("stack_images", lambda: stack(arrays([IMAGE] * 64), 0), 1.45),
    Workload("stack_last2_f32", lambda: stack(arrays([(512, 512)] * 2), 2), 4),
    Workload("stack_last3_f32", lambda: stack(arrays([FULL_HD] * 3), 2), 2.7),
    Workload("stack_last3_u8", lambda: stack(arrays([FULL_HD] * 3, U8), 2), 12),
    Workload("stack_last4_u8", lambda: stack(arrays([FULL_HD] * 4, U8), 2), 12),
    Workload(
        "stack_promote",
        lambda: stack([filled(IMAGE, (F16, F32)[i % 2], i) for i in range(16)], 0, F32),
        1.65,
    ),
    Workload("put_cache", lambda: put(filled((64 * KI,)), 64 * KI), 1),
    Workload("put_dram", lambda: put(filled((64 * MI,)), 4 * MI), 1.15),
    Workload("put_histogram", lambda: put(filled((1024,)), 4 * MI, accumulate=True), 1.1),
    Workload("put_transposed", lambda: put(filled((2000, 2000)).T, MI), 3),
    Workload("zero_l3", lambda: InplaceZero(filled((MI,))), 1),
    Workload("zero_dram", lambda: InplaceZero(filled((64 * MI,))), 2),
    Workload("zero_every_other", lambda: InplaceZero(filled((32 * MI,))[::2]), 1.05),
    Workload("zero_columns", lambda: InplaceZero(filled((16 * KI, 1024))[:, 256:768]), 2.3),
]

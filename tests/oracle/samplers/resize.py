"""Samplers for spec/resize.toml. One serves all forms, which differ in the parameters they have."""

import re

import torch

from ..case import InvalidCall
from ..reference import complete
from .spatial import largest, planes, tame


def _stretch(case, extent, has_scale):
    """An extent of the result, and the scale that goes with it."""
    scale = case.rng.choice((0.3, 0.5, 0.6, 1, 1.5, 1.7, 2, 2.3, 3))
    if not has_scale:
        return case.rng.randint(1, 2 * extent + 1), case.rng.choice((0.0, -1.0))
    size = int(extent * scale)
    # PyTorch's kernels disagree on whether a scale counts for these.
    if size == 0 or (size in (extent, 2 * extent) and scale not in (1, 2)):
        raise InvalidCall("the scale is ambiguous")
    return size, float(scale)


def _require_agreement(case, extents, sizes, scales):
    """PyTorch's kernels round a coordinate in different ways, so some ties have no one answer."""
    name = "_upsample_nearest_exact1d" if "Exact" in case.operator.name else "upsample_nearest1d"
    forward, backward = (getattr(torch.ops.aten, name + end) for end in ("", "_backward"))
    for extent, size, scale in zip(extents, sizes, scales, strict=True):
        counts = backward(torch.ones(1, 1, size), [size], [1, 1, extent], scale).flatten().long()
        for dtype in (torch.float32, torch.float64):
            picked = forward(torch.arange(extent, dtype=dtype)[None, None], [size], scale)
            if not torch.equal(picked.flatten().long().bincount(minlength=extent), counts):
                raise InvalidCall("a nearest neighbour is ambiguous")


def _resize(case):
    names = [parameter.name for parameter in case.operator.parameters]
    rank = int(re.search(r"(\d)d", case.operator.name)[1])
    shape = planes(case, rank, share=rank)
    has_scales = "scaleW" in names and case.rng.random() < 0.5
    sizes, scales = zip(*(_stretch(case, n, has_scales) for n in shape[2:]), strict=True)
    options = {"outputSize": list(sizes)}
    options |= zip([name for name in names if name.startswith("scale")], scales, strict=False)
    is_nearest = "alignCorners" not in names
    if is_nearest:
        _require_agreement(case, shape[2:], sizes, scales)
    else:
        options["alignCorners"] = case.rng.random() < 0.5
    # A coordinate is rounded in the type that is computed in, and each weight inherits that.
    ulps = 16 if is_nearest else 16 + 4 * sum(shape[2:])
    if "gradOutput" in names:
        terms = tame(case, (*shape[:2], *sizes))
        options |= {"gradOutput": terms, "inputSize": list(shape)}
        complete(case, ulps=2 * ulps, scale=largest(terms), **options)
    elif is_nearest:
        complete(case, self=case.input(case.dtype, shape), **options)
    else:
        self = tame(case, shape)
        complete(case, ulps=ulps, scale=largest(self), self=self, **options)


upsample_nearest1d = upsample_nearest1d_v2 = upsample_nearest1d_backward = _resize
upsample_nearest2d = upsample_nearest2d_v2 = upsample_nearest2d_backward = _resize
upsample_nearest3d = upsample_nearest3d_backward = _resize
upsample_nearest_exact1d = upsample_nearest_exact1d_backward = _resize
upsample_nearest_exact2d = upsample_nearest_exact2d_backward = _resize
upsample_nearest_exact3d = upsample_nearest_exact3d_backward = _resize
upsample_linear1d = upsample_linear1d_backward = _resize
upsample_bilinear2d = upsample_bilinear2d_backward = upsample_bilinear2d_backward_v2 = _resize
upsample_trilinear3d = upsample_trilinear3d_backward = _resize
upsample_bicubic2d = upsample_bicubic2d_backward = _resize

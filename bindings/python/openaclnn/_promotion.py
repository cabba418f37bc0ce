"""The common type of mixed dtypes: PyTorch's, which is also the library's, and NumPy's."""

from collections.abc import Collection

import numpy as np

from ._dtypes import BY_NAME, DType

_WIDE_UNSIGNED = {"uint16", "uint32", "uint64"}
_BEYOND_BOTH = {
    frozenset({"int8", "uint8"}): "int16",
    frozenset({"float16", "bfloat16"}): "float32",
    frozenset({"float64", "complex64"}): "complex128",
}
_HELD_BY_BFLOAT16 = {"bool", "int8", "uint8", "bfloat16"}


def in_library(dtypes: Collection[DType]) -> DType | None:
    """What Stack promotes to. None if it refuses the mixture."""
    common, *others = dtypes
    for dtype in others:
        names = frozenset({common.name, dtype.name})
        if len(names) > 1 and names & _WIDE_UNSIGNED:
            return None
        if names in _BEYOND_BOTH:
            common = BY_NAME[_BEYOND_BOTH[names]]
        else:
            common = max(common, dtype, key=lambda dtype: (dtype.category, dtype.size))
    return common


def in_numpy(dtypes: Collection[DType]) -> DType:
    """What `numpy.stack` gives. Where it has no type for bfloat16, that counts as float32."""
    names = {dtype.name for dtype in dtypes}
    if "bfloat16" in names and names <= _HELD_BY_BFLOAT16:
        return BY_NAME["bfloat16"]
    return BY_NAME[np.result_type(*(name.replace("bfloat16", "float32") for name in names)).name]

"""Makes Stack cast as NumPy and PyTorch do: each input straight to the dtype of the result.

The library casts by way of the inputs' common type, so that 100000 beside a float16 arrives as
infinity even in a float64. Inputs that would take such a detour are cast beforehand.
"""

from collections.abc import Sequence

import numpy as np

from . import _promotion
from ._call import call
from ._device_tensor import DeviceTensor, forms_of, kind_of
from ._dtypes import BY_NAME, DType
from ._errors import AclTypeError
from ._numpy import NUMPY
from ._stream import Stream


class Inputs:
    """The arrays to stack, of which there is at least one."""

    def __init__(self, arrays: tuple[object, ...]) -> None:
        self._arrays = arrays
        # Long lists nearly always share one dtype object, and then the first speaks for all.
        dtype = getattr(arrays[0], "dtype", None)
        alike = dtype is not None and all(getattr(x, "dtype", None) is dtype for x in arrays)
        found = forms_of("tensors", arrays[:1] if alike else arrays)
        self.kind, self.shape, _ = found[0]
        self._dtypes = [dtype for _, _, dtype in found]
        self._distinct = dict.fromkeys(self._dtypes)
        self._as_numpy = any(kind.promotes_as_numpy for kind, _, _ in found)
        # Stack takes no small floats, and says so itself.
        self._castable = not any(dtype.is_small_float for dtype in self._distinct)

    def common_dtype(self) -> DType:
        if len(self._distinct) == 1 or not self._castable:
            return self._dtypes[0]
        if self._as_numpy:
            return _promotion.in_numpy(self._distinct)
        if common := _promotion.in_library(self._distinct):
            return common
        names = ", ".join(dtype.name for dtype in self._distinct)
        raise AclTypeError(f"tensors have dtypes {names}, which have no common dtype in PyTorch")

    def bound_for(self, target: DType, stream: Stream | None) -> Sequence[object]:
        """Stand-ins for the arrays, which the library casts to `target` in one step."""
        if self._distinct.keys() == {target} or not self._castable or target.is_small_float:
            return self._arrays
        for dtype in self._distinct:
            self._require_cast(dtype, target)
        dtypes = self._dtypes * (len(self._arrays) // len(self._dtypes))
        pairs = list(zip(self._arrays, dtypes, strict=True))
        if target.name == "float16":
            pairs = [_rounded_once(*pair, position) for position, pair in enumerate(pairs)]
        early = _cast_early({dtype for _, dtype in pairs}, target)
        return [
            _cast(array, position, target, stream) if dtype in early else array
            for position, (array, dtype) in enumerate(pairs)
        ]

    def _require_cast(self, dtype: DType, target: DType) -> None:
        loses_sign = dtype.name.startswith("int") and target.name.startswith("uint")
        if dtype.category > target.category or (loses_sign and self._as_numpy):
            raise AclTypeError(
                f"out has dtype {target.name}, to which the {dtype.name} of "
                f"tensors[{self._dtypes.index(dtype)}] cannot be cast"
            )


def _cast_early(dtypes: set[DType], target: DType) -> set[DType]:
    """The dtypes to replace by `target`, so that the common type loses nothing."""
    common = _promotion.in_library(dtypes)
    # Within one category the common type holds every value, so the detour is harmless.
    if common is target or (common and len({dtype.category for dtype in dtypes}) == 1):
        return set()
    beyond = {dtype for dtype in dtypes if _promotion.in_library([dtype, target]) is not target}
    return beyond or {max(dtypes, key=lambda dtype: dtype.code)}


def _rounded_once(array: object, dtype: DType, position: int) -> tuple[object, DType]:
    # The library, like PyTorch, rounds to float32 on the way to float16. NumPy does not.
    name = f"tensors[{position}]"
    if dtype.name != "float64" or kind_of(array, name) is not NUMPY:
        return array, dtype
    NUMPY.view(array, name, written=False)
    with np.errstate(all="ignore"):
        return np.asarray(array).astype(np.float16), BY_NAME["float16"]


def _cast(array: object, position: int, target: DType, stream: Stream | None) -> DeviceTensor:
    name = f"tensors[{position}]"
    shape = kind_of(array, name).view(array, name, written=False).shape
    result = DeviceTensor._empty((1, *shape), target)
    call("Stack", ([array], 0), result, stream)
    return result[0]

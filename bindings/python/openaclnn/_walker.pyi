from typing import Any, TypeAlias

# An aclDataType, and its size in bytes.
Type: TypeAlias = tuple[int, int]

# Both return the position of the first array that they decline, and the records of those before.
def walk_numpy(
    arrays: tuple[object, ...], start: int, types: dict[Any, Type], ndarray: type, written: bool, /
) -> tuple[int, bytes]: ...
def walk_torch(
    arrays: tuple[object, ...],
    start: int,
    functions: bytes,
    types: dict[int, Type],
    tensor: type,
    parameter: type,
    grad_enabled: bool,
    needs_version: bool,
    /,
) -> tuple[int, bytes]: ...

# The `functions` of `walk_torch`, from the handle of PyTorch's library and the place of the
# `at::Tensor` in a Python tensor. None if any is missing.
def find_torch(library: int, offset: int, /) -> bytes | None: ...

# Fills the array at `handles` by calling the aclCreateTensor at `create`, until that fails.
def create_tensors(records: bytes, handles: int, create: int, /) -> bool: ...

# Whether two lists of records are of one length and agree in every shape.
def same_shapes(a: bytes, b: bytes, /) -> bool: ...

# Flags, device type, (code, bits, lanes), rank, and the addresses of data, shape and strides.
# A legacy capsule has None for flags. The result is None for anything but an unused capsule of a
# known version.
def read_capsule(
    capsule: object, /
) -> tuple[int | None, int, tuple[int, int, int], int, int, int, int] | None: ...

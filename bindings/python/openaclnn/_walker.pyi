from typing import Any, TypeAlias

# The arrays, where to start, the address of their handles, and that of aclCreateTensor.
Walk: TypeAlias = tuple[tuple[object, ...], int, int, int]
# The exchange capsule, and the addresses of the functions in `struct Torch`.
Torch: TypeAlias = tuple[object, *tuple[int, ...]]

# Both return the position of the first array that they made no descriptor for.
def walk_numpy(walk: Walk, ndarray: type, types: dict[Any, int], written: bool, /) -> int: ...
def walk_torch(
    walk: Walk,
    torch: Torch,
    tensor: type,
    parameter: type,
    types: dict[int, int],  # by 256 * DLPack's code + bits
    grad_enabled: bool,
    /,
) -> int: ...

# Flags, device type, (code, bits, lanes), rank, and the addresses of data, shape and strides.
# None for anything but an unused capsule of a known version.
def read_capsule(
    capsule: object, /
) -> tuple[int, int, tuple[int, int, int], int, int, int, int] | None: ...

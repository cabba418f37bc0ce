from collections.abc import Callable
from typing import Any, NewType, TypeAlias

from ._operator import Operator
from ._view import View

# Capsules, which destroy what they hold with their last reference.
Buffer = NewType("Buffer", object)
Stream = NewType("Stream", object)

# An aclDataType, and its size in bytes.
Type: TypeAlias = tuple[int, int]
# The aclDataType and the shape of each result, by the position of the parameter.
Forms: TypeAlias = dict[int, list[tuple[int, tuple[int, ...]]]]

# These take one argument for each parameter, and release the GIL.
def run(operator: Operator, stream: Stream | None, /, *arguments: object) -> None: ...
def run_for_shapes(operator: Operator, stream: Stream | None, /, *arguments: object) -> Forms: ...

# Describes the outputs that are None.
def infer(operator: Operator, /, *arguments: object) -> Forms: ...
def copy(to: View, source: View, /) -> None: ...

# Also gives the handle, for the record of a View.
def create_buffer(size: int, cleared: bool, /) -> tuple[Buffer, int]: ...

# 0 if the host cannot reach it.
def host_address(buffer: Buffer, /) -> int: ...
def create_stream() -> Stream: ...
def synchronize(stream: Stream, /) -> None: ...

# The first waits for the calls in flight, and holds back new ones until either of the others.
def before_fork() -> None: ...
def after_fork_in_parent() -> None: ...
def after_fork_in_child() -> None: ...

# Takes what `dlopen` gave. Returns the name of a function that is missing, if any is.
def use_library(handle: int, /) -> str | None: ...

# The first three converters get what the module does not read itself, after the position of the
# parameter and, for two of them, that in its list or -1.
def use_package(
    ndarray_class: type,
    numpy_types: dict[Any, Type],
    device_class: type,
    view_attribute: str,
    as_view: Callable[[Operator, int, int, Any], View],
    as_plain: Callable[[Operator, int, int, Any], complex | bytes],
    as_tuple: Callable[[Operator, int, Any], tuple[object, ...]],
    as_error: Callable[[int, int, bytes], Exception],
    /,
) -> None: ...

# Returns whether that library has every function that walker/torch.h needs.
def use_torch(
    handle: int,
    handle_offset: int,
    tensor_class: type,
    parameter_class: type,
    types: dict[int, Type],
    needs_python: Callable[[], bool],
    /,
) -> bool: ...

# Flags, device type, (code, bits, lanes), rank, and the addresses of data, shape and strides.
# A legacy capsule has None for flags. The result is None for anything but an unused capsule of a
# known version.
def read_capsule(
    capsule: object, /
) -> tuple[int | None, int, tuple[int, int, int], int, int, int, int] | None: ...

# Sets the (code, bits, lanes) of a capsule that NumPy has just made.
def retype_capsule(capsule: object, element: tuple[int, int, int], /) -> None: ...

"""Makes descriptors from records, which hold all that a descriptor does as plain bytes."""

import collections
import struct
from typing import Any

from . import _abi, _walker
from ._errors import AclMemoryError, take_message
from ._library import address, ffi, lib
from ._view import View

_CREATE_TENSOR = address(lib.aclCreateTensor)

#: The lengths of the lists that are worth their memory in `_recent`.
REUSED_LENGTHS = range(32, 16_384)
_recent: collections.deque[tuple[bytes, Any]] = collections.deque(maxlen=8)


def record(view: View) -> bytes:
    """What `View::append_to` in walker/view.h writes."""
    low, end = view.span()
    shape, strides = view.shape, view.strides
    offset, storage = (view.address - low) // view.dtype.size, (end - low) // view.dtype.size
    if view.dtype.holds_nibbles:
        shape, strides = (*shape, 2), (*(2 * stride for stride in strides), 1)
        offset, storage = 2 * offset, 2 * storage
    words = view.dtype.code, len(shape), offset, storage, low, *shape, *strides
    return struct.pack(f"{len(words)}q", *words)


def create(records: bytes, count: int, is_list: bool) -> Any:
    """Returns a handle, which `ffi.release` or the loss of its last reference destroys."""
    members = ffi.new("aclTensor*[]", count)
    if _walker.create_tensors(records, address(members), _CREATE_TENSOR):
        if not is_list:
            return ffi.gc(members[0], lib.aclDestroyTensor)
        if handle := lib.aclCreateTensorList(members, count):
            return ffi.gc(handle, lib.aclDestroyTensorList)  # and with it the members
    for member in filter(None, members):
        lib.aclDestroyTensor(member)
    raise AclMemoryError(take_message() or "out of memory", _abi.ACLNN_ERR_INNER)


def shared_list(records: bytes, count: int) -> Any:
    """Like `create`, but the caller must not release the handle.

    A training loop passes the same lists at every step, and for small tensors making descriptors
    is most of a call. Equal records give equal descriptors, so a match cannot be stale.
    """
    for known, handle in _recent.copy():
        if known == records:
            return handle
    handle = create(records, count, is_list=True)
    _recent.append((records, handle))
    return handle

"""Turns statuses into exceptions."""

import re

from . import _abi
from ._library import lib, text


class AclError(RuntimeError):
    """A call was refused or failed.

    Where a built-in exception fits, the error is one of those too: `IndexError`, `TypeError`,
    `ValueError`, `OverflowError` or `MemoryError`.

    Attributes:
        status: The code of the C API, such as 161002.
    """

    __module__ = "openaclnn"

    def __init__(self, message: str, status: int = _abi.ACLNN_ERR_PARAM_INVALID) -> None:
        super().__init__(message)
        self.status = status

    def __str__(self) -> str:
        return f"{super().__str__()} ({text(lib.openaclnnGetStatusName(self.status))})"


class AclIndexError(AclError, IndexError):
    pass


class AclTypeError(AclError, TypeError):
    pass


class AclValueError(AclError, ValueError):
    pass


class AclOverflowError(AclError, OverflowError):
    pass


class AclMemoryError(AclError, MemoryError):
    pass


_OUT_OF_MEMORY = {_abi.ACLNN_ERR_INNER, _abi.ACL_ERROR_RT_MEMORY_ALLOCATION}
_BAD_ARGUMENT = {
    _abi.ACL_ERROR_INVALID_PARAM,
    _abi.ACLNN_ERR_PARAM_NULLPTR,
    _abi.ACLNN_ERR_PARAM_INVALID,
    _abi.ACLNN_ERR_INNER_TILING_ERROR,
}


def _class_of(status: int, message: str) -> type[AclError]:
    if status in _OUT_OF_MEMORY:
        return AclMemoryError
    if status not in _BAD_ARGUMENT:
        return AclError
    # One status covers bad indices, types and shapes, so only the wording tells them apart.
    if re.search(r"\b(index\[\d+\]|dim) is ", message):
        return AclIndexError
    return AclTypeError if "dtype" in message else AclValueError


def take_message() -> str:
    """Returns and clears what this thread's refused calls have left."""
    return text(lib.aclGetRecentErrMsg()).strip()


def check(status: int) -> None:
    if status != _abi.ACL_SUCCESS:
        message = take_message() or f"the call failed with status {status}"
        raise _class_of(status, message)(message, status)

"""Turns statuses into exceptions."""

from . import _abi
from ._library import lib, text


class AclError(RuntimeError):
    """A call was refused or failed.

    Where a built-in exception fits, the error is one of those too: `IndexError`, `TypeError`,
    `ValueError`, `OverflowError`, `MemoryError` or `NotImplementedError`.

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


class AclNotImplementedError(AclError, NotImplementedError):
    pass


_CLASSES: dict[int, type[AclError]] = {
    _abi.OPENACLNN_ERROR_VALUE: AclValueError,
    _abi.OPENACLNN_ERROR_TYPE: AclTypeError,
    _abi.OPENACLNN_ERROR_INDEX: AclIndexError,
    _abi.OPENACLNN_ERROR_MEMORY: AclMemoryError,
    _abi.OPENACLNN_ERROR_UNIMPLEMENTED: AclNotImplementedError,
}


def take_message() -> str:
    """Returns the message of this thread's last refused call, and clears those left unread."""
    unread = text(lib.aclGetRecentErrMsg()).strip()
    # Each of our messages is one line. The vendor's have several, with no mark where one starts.
    return unread if text(lib.openaclnnGetBackend()) == "npu" else unread.rpartition("\n")[2]


def check(status: int) -> None:
    if status != _abi.ACL_SUCCESS:
        error = _CLASSES.get(lib.openaclnnGetLastErrorKind(), AclError)
        raise error(take_message() or f"the call failed with status {status}", status)

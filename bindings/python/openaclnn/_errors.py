"""Turns statuses into exceptions."""

import os

from . import _abi
from ._library import text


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
        return f"{super().__str__()} ({text('openaclnnGetStatusName', self.status)})"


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


def as_error(kind: int, status: int, message: bytes | str) -> AclError:
    """Takes the fields of an openaclnnError."""
    return _CLASSES.get(kind, AclError)(os.fsdecode(message), status)


def wrong_type(name: str, value: object, needed: str) -> AclTypeError:
    return AclTypeError(f"{name} is of type {type(value).__name__}, not {needed}")

"""A build of libopenaclnn.so."""

import ctypes
from ctypes import c_char_p, c_void_p
from pathlib import Path

from .driver import Driver

ACL_DATA_TYPES = {
    "float32": 0,
    "float16": 1,
    "int8": 2,
    "int32": 3,
    "uint8": 4,
    "int64": 9,
    "float64": 11,
    "bool": 12,
    "complex64": 16,
    "bfloat16": 27,
}


class Library:
    def __init__(self, library: Path, driver: Path) -> None:
        self.api = api = ctypes.CDLL(str(library.resolve()))
        self.driver = Driver(driver)
        api.aclGetRecentErrMsg.restype = api.openaclnnGetInstructionSet.restype = c_char_p

    @property
    def threads(self) -> int:
        return int(self.api.openaclnnGetThreadCount())

    @property
    def instruction_set(self) -> str:
        return str(self.api.openaclnnGetInstructionSet().decode())

    @instruction_set.setter
    def instruction_set(self, name: str) -> None:
        if self.api.openaclnnSetInstructionSet(name.encode()):
            raise RuntimeError(self.last_message())

    def last_message(self) -> str:
        return str((self.api.aclGetRecentErrMsg() or b"").decode())

    def address(self, function: str) -> c_void_p:
        return ctypes.cast(self.api[function], c_void_p)

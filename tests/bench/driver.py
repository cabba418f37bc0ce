"""The functions of native/, as built-in functions of Python that take no arguments."""

import ctypes
from ctypes import c_void_p, py_object
from pathlib import Path

from .timing import Action


class BoundCall(ctypes.Structure):
    _fields_ = (("function", c_void_p), ("argument", c_void_p))


class _Address(int):
    """The built-in function owns this, and so keeps alive what it points to."""

    referents: object


class Driver:
    def __init__(self, path: Path) -> None:
        self._module = ctypes.PyDLL(str(path))
        self._module.bench_builtin.argtypes = (py_object,)
        self._module.bench_builtin.restype = py_object

    def bind(self, name: str, argument: ctypes.Structure) -> Action:
        """Calls `name(&argument)`, and raises RuntimeError if that returns a status."""
        call = BoundCall(ctypes.cast(self._module[name], c_void_p), ctypes.addressof(argument))
        address = _Address(ctypes.addressof(call))
        address.referents = (call, argument)
        builtin: Action = self._module.bench_builtin(address)
        return builtin

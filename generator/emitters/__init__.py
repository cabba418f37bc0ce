"""One module to a kind of output. Its `emit` maps paths in the checkout to their text."""

from collections.abc import Sequence
from pathlib import Path

from .. import headers
from ..spec import Operator, read_headers
from . import c_headers, docs, exports, julia, kernels, python, rust, signatures, standin

_FROM_SPEC = (exports.emit, kernels.emit, signatures.emit, standin.emit, docs.emit)
_FROM_HEADERS = (python.emit, rust.emit, julia.emit)


def emit(root: Path, operators: Sequence[Operator]) -> dict[str, str]:
    """The bindings come from the headers as they will be, so that they also cover the runtime."""
    outputs = {path: text for emitter in _FROM_SPEC for path, text in emitter(operators).items()}
    outputs |= c_headers.emit(operators, read_headers(root / "spec"))
    planned = {root / path: text for path, text in outputs.items() if path.startswith("include/")}
    api = headers.parse(root / "include", operators, planned)
    return outputs | {path: text for each in _FROM_HEADERS for path, text in each(api).items()}

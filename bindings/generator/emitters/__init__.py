"""One module to a language. Its `emit` maps paths, relative to the checkout, to their text."""

from collections.abc import Callable

from ..model import Api
from . import julia, python, rust

EMITTERS: tuple[Callable[[Api], dict[str, str]], ...] = (python.emit, rust.emit, julia.emit)


def emit(api: Api) -> dict[str, str]:
    return {path: text for emitter in EMITTERS for path, text in emitter(api).items()}

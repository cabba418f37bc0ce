"""Writes the generated files, or checks that they are current."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path

from . import emitters, spec
from .model import HeaderError
from .text import is_generated


def _orphans(root: Path, names: Iterable[str]) -> list[Path]:
    """The generated files that lie beside these, and are no longer among them."""
    paths = {root / name for name in names}
    neighbours = (each for folder in {path.parent for path in paths} for each in folder.glob("*"))
    return sorted(path for path in neighbours if path not in paths and is_generated(path))


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="scripts/generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any is stale")
    parser.add_argument(
        "--root", type=Path, default=Path(__file__).resolve().parents[1], help="the checkout"
    )
    options = parser.parse_args(arguments)
    root = options.root.resolve()
    try:
        outputs = emitters.emit(root, spec.read(root / "spec"))
    except (HeaderError, spec.SpecError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1

    changes: dict[Path, str | None] = dict.fromkeys(_orphans(root, outputs))
    for name, text in outputs.items():
        path = root / name
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            changes[path] = text
    for path, content in changes.items():
        shown = path.relative_to(root)
        if options.check:
            print(f"error: {shown} is stale; run scripts/generate", file=sys.stderr)
        elif content is None:
            path.unlink()
            print(f"removed {shown}")
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(content, encoding="utf-8")
            print(f"wrote {shown}")
    return int(options.check and bool(changes))


if __name__ == "__main__":
    sys.exit(main())

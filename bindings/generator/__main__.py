"""Writes the generated files, or checks that they are current."""

import argparse
import sys
from pathlib import Path

from . import emitters, headers
from .model import HeaderError


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="scripts/generate", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing; fail if any is stale")
    parser.add_argument(
        "--root", type=Path, default=Path(__file__).resolve().parents[2], help="the checkout"
    )
    options = parser.parse_args(arguments)
    try:
        outputs = emitters.emit(headers.parse(options.root / "include"))
    except HeaderError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1

    stale = False
    for name, text in outputs.items():
        path = options.root / name
        if path.exists() and path.read_text(encoding="utf-8") == text:
            continue
        if options.check:
            print(f"error: {name} is stale; run scripts/generate", file=sys.stderr)
            stale = True
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
            print(f"wrote {name}")
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())

"""Reads the Doxygen commands that the headers use, and refuses all others."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .model import Direction, HeaderError, Outcome

_PARAMETER = re.compile(r"@param\[(in|out|in,out)\] (\w+) (.+)")


@dataclass
class Comment:
    paragraphs: list[str] = field(default_factory=list)
    parameters: dict[str, tuple[Direction, str]] = field(default_factory=dict)
    returns: str = ""
    outcomes: list[Outcome] = field(default_factory=list)
    copy_of: str = ""

    @property
    def text(self) -> str:
        return " ".join(self.paragraphs)


def _blocks(raw: str) -> list[str]:
    """Splits at blank lines and at commands, and joins the lines of each block."""
    body = re.sub(r"^/\*\*<?|\*/$", "", raw)
    body = re.sub(r"^[ \t]*\*(?= |$)", "", body, flags=re.MULTILINE)
    blocks = re.split(r"\n\s*\n|\n\s*(?=@)", body)
    return [" ".join(block.split()) for block in blocks if block.strip()]


def parse(raw: str | None) -> Comment:
    if not raw or not raw.startswith("/**"):
        raise HeaderError("it has no Doxygen comment")
    comment = Comment()
    for marked_up in _blocks(raw):
        block = re.sub(r"(?<!\w)(?:#|::)(\w+)", r"`\1`", marked_up)
        command, _, rest = block.partition(" ")
        if re.search(r"(?<!\w)[@\\]\w", rest):
            raise HeaderError(f"a Doxygen command stands inside this text: {block}")
        if parameter := _PARAMETER.fullmatch(block):
            comment.parameters[parameter[2]] = Direction(parameter[1]), parameter[3]
        elif command == "@brief":
            comment.paragraphs.insert(0, rest)
        elif command == "@return":
            comment.returns = rest
        elif command == "@retval":
            status, _, when = rest.partition(" ")
            comment.outcomes.append(Outcome(status, when))
        elif command == "@copydoc":
            comment.copy_of = rest
        elif command.startswith(("@", "\\")):
            raise HeaderError(f"this Doxygen command is not understood: {block}")
        else:
            comment.paragraphs.append(block)
    return comment

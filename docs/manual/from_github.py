"""Doxygen's input filter for Markdown that is written for GitHub. Usage: from_github.py PAGE

Doxygen gives headings no anchors that a link could name, and cannot link to a file that it does
not show. A link that leads nowhere becomes a reference that Doxygen warns of.
"""

import re
import sys
from pathlib import Path

HEADING = re.compile(r"(#+) (.*)")
LINK = re.compile(r"(?<!!)\[([^]]+)\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)")
MANUAL = re.compile(r"README\.md|docs/.*\.md|include/.*\.h")


def label(page: Path, anchor: str | None = None) -> str:
    return "-".join(filter(None, (page.stem, anchor)))


def convert_heading(page: Path, marks: str, title: str) -> str:
    title = title.replace("`", "")  # Doxygen would show them as tags in its index.
    if marks == "#":
        return f"# {title} {{#{'mainpage' if page.stem == 'README' else label(page)}}}"
    anchor = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
    # The title of a page is no section, so the sections start one level higher.
    return f"{marks[1:]} {title} {{#{label(page, anchor)}}}"


def convert_link(page: Path, text: str, path: str, anchor: str | None) -> str:
    target = (page.parent / path).resolve() if path else page
    name = target.relative_to(Path.cwd()).as_posix()
    if target.exists() and not MANUAL.fullmatch(name):
        return text
    if name == "README.md" and not anchor:
        reference = "index"
    else:
        reference = label(target, anchor) if target.suffix == ".md" else target.name
    return f"[{text.replace('`', '')}](@ref {reference})"


def main() -> None:
    page = Path(sys.argv[1]).resolve()
    in_code = False
    for line in page.read_text(encoding="utf-8").splitlines():
        if line.lstrip().startswith("```"):
            in_code = not in_code
        if in_code:
            print(line)
        elif heading := HEADING.fullmatch(line):
            print(convert_heading(page, heading[1], heading[2]))
        else:
            print(LINK.sub(lambda link: convert_link(page, link[1], link[2], link[3]), line))


if __name__ == "__main__":
    main()

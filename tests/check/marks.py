"""The test programs beside this file, and the lines that their comments mark."""

import re
from pathlib import Path

from harness import ENGINES, Folder, require

HERE = Path(__file__).resolve().parent


def build(folder: Folder, name: str, *options: str) -> None:
    """Makes ./program of a copy of the source."""
    require("simd" in ENGINES, "this cushim was built without LLVM")
    source = Path(name).name
    folder.write(source, (HERE / name).read_bytes())
    folder.run("cushim-cc", *options, source, "-o", "program")


def comments(name: str) -> dict[int, str]:
    """The comments that follow code, by line."""
    found = (re.search(r"\S\s+// (.*)", line) for line in (HERE / name).read_text().split("\n"))
    return {number: match[1] for number, match in enumerate(found, 1) if match}


def line_of(name: str, comment: str) -> int:
    (number,) = (number for number, text in comments(name).items() if text == comment)
    return number

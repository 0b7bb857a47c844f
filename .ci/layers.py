"""Checks that the files named use only what uses.txt allows. Run it from the top of the tree.

Usage: layers.py includes|symbols FILE...

An #include line shows most uses. The symbols of the objects in build/ also show those that go through a declaration
in a lower header, an `extern` of the file's own, or a weak reference.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

TABLE = Path(__file__).with_name("uses.txt")
BUILD = Path("build")


@dataclass
class Layers:
    uses: dict[str, list[str]] = field(default_factory=dict)
    symbols: dict[str, list[str]] = field(default_factory=dict)  # the patterns of each outside interface
    layered: list[str] = field(default_factory=list)  # folders whose files may form no circle

    def part_of(self, path: str | Path) -> str:
        return max((part for part in self.uses if f"{path}/".startswith(f"{part}/")), key=len, default="")

    def interfaces_of(self, symbol: str) -> set[str]:
        return {part for part, patterns in self.symbols.items() if any(fnmatchcase(symbol, p) for p in patterns)}

    def allows(self, part: str, used: str) -> bool:
        return used == part or any(fnmatchcase(used, pattern) for pattern in self.uses[part])


def read_layers() -> Layers:
    layers = Layers()
    text = re.sub(r"#.*", "", TABLE.read_text())
    for name, *words in filter(None, map(str.split, re.split(r"\n(?! )", text))):
        if name == "layered:":
            layers.layered += words
        elif words[:1] == ["="]:
            layers.uses[name], layers.symbols[name] = [], words[1:]
        else:
            layers.uses[name] = words
    return layers


def table_faults(layers: Layers, sources: list[Path]) -> Iterator[str]:
    parts = list(layers.uses)
    for index, part in enumerate(parts):
        for pattern in layers.uses[part]:
            matches = [other for other in parts if fnmatchcase(other, pattern)]
            if not matches or not set(matches) <= set(parts[:index]):
                yield f"{TABLE.name}: {part} uses {pattern}, which is not above it"
    yield from (f"{source}: give its folder a row in {TABLE.name}" for source in sources if not layers.part_of(source))


def resolve(source: Path, header: str) -> str:
    """A header that the project lacks keeps its name."""
    found = (folder / header for folder in (source.parent, Path(), Path("emu/include"), Path("runtime/compat")))
    return next((os.path.normpath(path) for path in found if path.is_file()), header)


def include_faults(layers: Layers, sources: list[Path]) -> Iterator[str]:
    for source in sources:
        part = layers.part_of(source)
        for number, line in enumerate(source.read_text().splitlines(), 1):
            match = re.match(r'#\s*include\s*["<](.*?)[">]', line)
            used = layers.part_of(resolve(source, match[1])) if match else ""
            if used and not layers.allows(part, used):
                yield f"{source}:{number}: {part} may not use {used}"


@cache
def symbols_of(source: Path) -> tuple[set[str], set[str]]:
    """Those that its object defines, and those that it uses."""
    # Automake prefixes an object's name with its program's, if that has flags of its own.
    folder = BUILD / source.parent
    objects = [*folder.glob(f"{source.stem}.o"), *folder.glob(f"*-{source.stem}.o")]
    if not objects:
        return set(), set()
    newest = max(objects, key=lambda path: path.stat().st_mtime)
    rows = [row.split() for row in subprocess.check_output(["nm", "-gP", newest], text=True).splitlines()]
    used = {name for name, kind, *_ in rows if kind in "Uvw"}
    return {name for name, *_ in rows} - used, used


def symbol_faults(layers: Layers, sources: list[Path]) -> Iterator[str]:
    definers = defaultdict(set)
    for source in sources:
        for symbol in symbols_of(source)[0]:
            definers[symbol].add(source)
    if not definers:
        yield f"no objects in {BUILD}/: run make first"

    calls: dict[Path, set[Path]] = defaultdict(set)
    for source in sources:
        part = layers.part_of(source)
        for symbol in sorted(symbols_of(source)[1]):
            calls[source] |= definers[symbol]
            owners = {layers.part_of(definer) for definer in definers[symbol]} | layers.interfaces_of(symbol)
            if owners and not any(layers.allows(part, owner) for owner in owners):
                yield f"{source}: {part} may not use {symbol}, of {' or '.join(sorted(owners))}"

    for folder in layers.layered:
        try:
            TopologicalSorter({file: used for file, used in calls.items() if file.is_relative_to(folder)}).prepare()
        except CycleError as error:
            yield f"{folder} has a circle: {' uses '.join(map(str, reversed(error.args[1])))}"


if __name__ == "__main__":
    check = {"includes": include_faults, "symbols": symbol_faults}[sys.argv[1]]
    table, files = read_layers(), [Path(name) for name in sys.argv[2:]]
    sys.exit("\n".join(list(table_faults(table, files)) or check(table, files)) or None)

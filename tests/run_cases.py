#!/usr/bin/env python3
"""Build each case on each engine, and compare its output with what a GPU printed.

A case is NAME.cu beside NAME.expected. In it, a line `// flags: ...` adds compiler options, and
`// engines: ...` names the only engines that can run it. `// matrix: full` keeps a costly one out of the quick matrix.
Folders named `parts` hold no cases.

Compiling is nearly all of the cost, so the quick matrix saves builds in two ways. A simd build holds the fiber engine's
code too, and stands in for a build of that. And the portable engine builds only the groups that test code of its own,
and the first case of each other group.
"""

import argparse
import difflib
import os
import re
import shlex
from functools import partial
from pathlib import Path

from harness import CPUS, ENGINES, MISSING_LIBRARIES, PROJECT, Folder, SkipError, main, require, test

SHOWN_LINES = 20
CASES = PROJECT / "tests" / "cases"
PORTABLE_GROUPS = {"barrier", "compat", "language", "lenient", "warp"}
PORTABLE_REFUSAL = re.compile(r"error: .*(the portable engine lacks .*)")


def directive(source: Path, name: str) -> list[str]:
    match = re.search(rf"^// {name}:(.*)$", source.read_text("latin-1"), re.MULTILINE)
    return shlex.split(match[1]) if match else []


def find_sources(paths: list[Path]) -> list[Path]:
    places = (path if path.exists() else CASES / path for path in paths)
    files = (file for place in places for file in (sorted(place.rglob("*.cu")) if place.is_dir() else [place]))
    return [file.resolve() for file in files if file.parent.name != "parts"]


def plan_builds(source: Path, engines: list[str], is_quick: bool) -> list[tuple[str, ...]]:
    """For each build, the engines that it runs on."""
    if is_quick and directive(source, "matrix") == ["full"]:
        return []
    usable = [engine for engine in engines if engine in (directive(source, "engines") or engines)]
    if not is_quick or not {"simd", "fiber"} <= set(usable):
        return [(engine,) for engine in usable]
    builds: list[tuple[str, ...]] = [("simd", "fiber")]
    if "portable" in usable and (source.parent.name in PORTABLE_GROUPS or source == min(source.parent.glob("*.cu"))):
        builds.append(("portable",))
    return builds


def try_case(options: argparse.Namespace, source: Path, engines: tuple[str, ...], folder: Folder) -> None:
    flags, program = directive(source, "flags"), str(folder.path / source.stem)
    require(MISSING_LIBRARIES.isdisjoint(flags), "configure found no library for it")
    require(source.parent.name != "thrust" or os.environ.get("CCCL_VERSION", "3") >= "3", "configure found no CCCL 3")
    command = [*options.cc, f"--engine={engines[0]}", "-arch=sm_90", source.name, *flags, "-o", program]
    build = folder.attempt(*command, cwd=source.parent)
    if build.returncode != 0 and (refusal := PORTABLE_REFUSAL.search(build.stderr)):
        raise SkipError(refusal[1])
    assert build.returncode == 0, f"does not build\n{build.stderr}"
    expected = source.with_suffix(".expected").read_text("utf-8", "backslashreplace")
    for engine in engines:
        if engine != engines[0]:
            folder.environment["CUSHIM_FIBERS"] = "1"
        output = folder.run(*options.runner, program, cwd=source.parent).stdout
        lines = difflib.unified_diff(expected.split("\n"), output.split("\n"), "gpu", engine, n=0, lineterm="")
        assert output == expected, "\n".join(["the output differs", *lines][:SHOWN_LINES])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    chosen = [Path(name) for name in os.environ.get("CASES", "").split()]
    parser.add_argument("paths", nargs="*", type=Path, default=chosen or [CASES], help="files, folders or groups")
    parser.add_argument("--matrix", choices=["quick", "full"], default=os.environ.get("MATRIX") or "quick")
    parser.add_argument("--cc", type=shlex.split, default="cushim-cc", help="the compiler, with any options")
    parser.add_argument("--runner", type=shlex.split, default=[], help="what runs each program, such as qemu-aarch64")
    parser.add_argument("--engines", type=str.split, default=ENGINES)
    parser.add_argument("--jobs", "-j", type=int, default=CPUS)
    return parser.parse_args()


def run_cases(options: argparse.Namespace) -> None:
    if "/" in options.cc[0]:
        options.cc[0] = os.path.abspath(options.cc[0])
    for source in dict.fromkeys(find_sources(options.paths)):
        for engines in plan_builds(source, options.engines, options.matrix == "quick"):
            name = f"{source.parent.name}/{source.stem} on {' and '.join(engines)}"
            test(partial(try_case, options, source, engines), name)
    main([], options.jobs)


run_cases(parse_options())

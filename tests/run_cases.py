#!/usr/bin/env python3
"""Build each case with each front end and on each engine, and compare its output with what a GPU printed.

A case is NAME.cu beside NAME.expected. In it, a line `// flags: ...` adds compiler options, and
`// engines: ...` names the only engines that can run it. `// matrix: full` keeps a costly one out of the quick matrix.
Folders named `parts` hold no cases. cases/exceptions.ini lists every fallback, refusal and finding.

Compiling is nearly all of the cost, so the quick matrix saves builds in four ways. A simd build holds the fiber
engine's code too, and stands in for a build of that. The portable engine builds only the groups that test code of its
own, and the first case of each other group. Thrust's cases take as long as all others, so they get no --check, and only
the first goes through nvcc.
"""

import argparse
import configparser
import difflib
import os
import re
import shlex
from functools import partial
from pathlib import Path

from harness import (
    CPUS,
    ENGINES,
    FRONTENDS,
    MISSING_LIBRARIES,
    PROJECT,
    Folder,
    KnownFaultError,
    Result,
    SkipError,
    main,
    require,
    test,
)

SHOWN_LINES = 20
CASES = PROJECT / "tests" / "cases"
ALL_ENGINES = ("simd", "fiber", "portable")
PORTABLE_GROUPS = {"barrier", "compat", "language", "lenient", "warp"}
PORTABLE_REFUSAL = re.compile(r"error: .*the portable engine lacks (.*?);")
# The kernel's name, without its result, template arguments or parameters.
FALLBACK = re.compile(r"run on fibers, in kernel (?:void )?((?:\(anonymous namespace\))?(?:\w|::)+)")
FINDING = re.compile(r"^\S+?:\d+: error: ([a-z-]+): ", re.MULTILINE)
FINDING_STATUS = 66

EXCEPTIONS = configparser.ConfigParser(delimiters="=", interpolation=None)
EXCEPTIONS.read_string((CASES / "exceptions.ini").read_text())


def name_of(source: Path) -> str:
    return f"{source.parent.name}/{source.stem}"


def listed(section: str, source: Path) -> str:
    return EXCEPTIONS.get(section, name_of(source), fallback="")


def directive(source: Path, name: str) -> list[str]:
    match = re.search(rf"^// {name}:(.*)$", source.read_text("latin-1"), re.MULTILINE)
    return shlex.split(match[1]) if match else []


def find_sources(paths: list[Path]) -> list[Path]:
    places = (path if path.exists() else CASES / path for path in paths)
    files = (file for place in places for file in (sorted(place.rglob("*.cu")) if place.is_dir() else [place]))
    return [file.resolve() for file in files if file.parent.name != "parts"]


def is_first_of_group(source: Path) -> bool:
    return source == min(source.parent.glob("*.cu"))


def needs_nvcc(source: Path) -> bool:
    return "--exact-math" in directive(source, "flags") or bool(listed("needs nvcc", source))


def usable_engines(source: Path, engines: list[str]) -> list[str]:
    usable = directive(source, "engines") or ALL_ENGINES
    # That group is about the front ends.
    return [
        engine for engine in engines if engine in usable and (engine, source.parent.name) != ("portable", "dialect")
    ]


def plan_nvcc_builds(source: Path, engines: list[str], is_quick: bool) -> list[tuple[str, ...]]:
    """The PTX is the same for both engines, so one build serves in any matrix."""
    usable = tuple(engine for engine in ("simd", "fiber") if engine in usable_engines(source, engines))
    is_spared = is_quick and source.parent.name == "thrust" and not is_first_of_group(source)
    return [usable] if usable and not is_spared else []


def plan_builds(source: Path, engines: list[str], is_quick: bool) -> list[tuple[str, ...]]:
    """For each build without nvcc, the engines that it runs on."""
    usable = usable_engines(source, engines)
    if not is_quick or not {"simd", "fiber"} <= set(usable):
        return [(engine,) for engine in usable]
    builds: list[tuple[str, ...]] = [("simd", "fiber")]
    if "portable" in usable and (source.parent.name in PORTABLE_GROUPS or is_first_of_group(source)):
        builds.append(("portable",))
    return builds


def build(options: argparse.Namespace, source: Path, folder: Folder, *choices: str) -> list[str]:
    """Returns the command that runs the case."""
    flags, program = directive(source, "flags"), str(folder.path / source.stem)
    require(MISSING_LIBRARIES.isdisjoint(flags), "configure found no library for it")
    require(source.parent.name != "thrust" or os.environ.get("CCCL_VERSION", "3") >= "3", "configure found no CCCL 3")
    result = folder.attempt(*options.cc, *choices, "-arch=sm_90", source.name, *flags, "-o", program, cwd=source.parent)
    if "--engine=portable" in choices and (lack := listed("refusals", source)):
        assert result.returncode != 0, f"builds, but is listed as refused for {lack}"
        assert lack in PORTABLE_REFUSAL.findall(result.stderr), f"is not refused for {lack}\n{result.stderr}"
        raise SkipError(f"the portable engine lacks {lack}")
    assert result.returncode == 0, f"does not build\n{result.stderr}"
    return [*options.runner, program]


def recorded_output(source: Path) -> str:
    return source.with_suffix(".expected").read_text("utf-8", "backslashreplace")


def compare_output(source: Path, setting: str, result: Result) -> None:
    expected = recorded_output(source)
    lines = difflib.unified_diff(expected.split("\n"), result.stdout.split("\n"), "gpu", setting, n=0, lineterm="")
    assert result.stdout == expected, "\n".join(["the output differs", *lines][:SHOWN_LINES])


def fallbacks(source: Path, frontend: str) -> set[str]:
    return set(f"{listed('fallbacks', source)} {listed(f'fallbacks with {frontend}', source)}".split())


def try_on_engines(
    options: argparse.Namespace, source: Path, frontend: str, engines: tuple[str, ...], folder: Folder
) -> None:
    command = build(options, source, folder, f"--frontend={frontend}", f"--engine={engines[0]}")
    for engine in engines:
        folder.environment["CUSHIM_FIBERS"] = str(int(engine != engines[0]))
        folder.environment["CUSHIM_WARN_FIBERS"] = str(int(engine == "simd"))
        result = folder.run(*command, cwd=source.parent)
        compare_output(source, engine, result)
        if engine == "simd":
            found, allowed = set(FALLBACK.findall(result.stderr)), fallbacks(source, frontend)
            assert found == allowed, f"{sorted(found)} ran on fibers, but {sorted(allowed)} are listed"


def try_refusal(options: argparse.Namespace, source: Path, folder: Folder) -> None:
    require(os.environ.get("LLVM_VERSION", "19").startswith("19"), "later clangs take more, or use other words")
    choices = "--frontend=clang", "--engine=fiber", "-arch=sm_90", *directive(source, "flags")
    result = folder.attempt(*options.cc, *choices, "-c", str(source))
    words = listed("needs nvcc", source).removeprefix("error: ")
    assert result.returncode == 1 and words in result.stderr, f"is not refused with '{words}'\n{result.stderr}"


def try_under_check(options: argparse.Namespace, source: Path, folder: Folder) -> None:
    result = folder.attempt(*build(options, source, folder, "--check"), cwd=source.parent)
    found = set(FINDING.findall(result.stderr))
    real, false = (set(listed(section, source).split()) for section in ("findings", "false alarms"))
    assert found == real | false, f"finds {sorted(found)}, but {sorted(real | false)} are listed\n{result.stderr}"
    # Some cases have their bugs in child processes.
    assert result.returncode in (0, FINDING_STATUS * bool(found)), f"status {result.returncode}\n{result.stderr}"
    if listed("other output", source):
        assert result.stdout != recorded_output(source), "prints what the GPU did, but is listed as not doing so"
    elif not real:
        compare_output(source, "--check", result)
    if false:
        raise KnownFaultError(f"false alarms: {' '.join(sorted(false))}")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    chosen = [Path(name) for name in os.environ.get("CASES", "").split()]
    parser.add_argument("paths", nargs="*", type=Path, default=chosen or [CASES], help="files, folders or groups")
    parser.add_argument("--matrix", choices=["quick", "full"], default=os.environ.get("MATRIX") or "quick")
    parser.add_argument("--cc", type=shlex.split, default="cushim-cc", help="the compiler, with any options")
    parser.add_argument("--runner", type=shlex.split, default=[], help="what runs each program, such as qemu-aarch64")
    everything = ENGINES + ["check"] * ("fiber" in ENGINES)
    parser.add_argument("--engines", type=str.split, default=everything, help="and `check`, for a build with --check")
    parser.add_argument("--frontends", type=str.split, default=FRONTENDS, help="`clang` covers `portable` and `check`")
    parser.add_argument("--jobs", "-j", type=int, default=CPUS)
    return parser.parse_args()


def add_tests(options: argparse.Namespace, source: Path) -> None:
    is_quick, name = options.matrix == "quick", name_of(source)
    if is_quick and directive(source, "matrix") == ["full"]:
        return
    if "nvcc" in options.frontends:
        for engines in plan_nvcc_builds(source, options.engines, is_quick):
            test(
                partial(try_on_engines, options, source, "nvcc", engines),
                f"{name} on {' and '.join(engines)} with nvcc",
            )
    if options.frontends == ["nvcc"]:
        return
    if needs_nvcc(source):
        if listed("needs nvcc", source).startswith("error: ") and "fiber" in options.engines:
            test(partial(try_refusal, options, source), f"{name} is refused by clang")
        elif "nvcc" not in options.frontends:
            test(lambda _: require(False, "needs nvcc"), name)
        return
    for engines in plan_builds(source, options.engines, is_quick):
        test(partial(try_on_engines, options, source, "clang", engines), f"{name} on {' and '.join(engines)}")
    is_spared = source.parent.name == "dialect" or (is_quick and source.parent.name == "thrust")
    if "check" in options.engines and not is_spared:
        test(partial(try_under_check, options, source), f"{name} under --check")


def run_cases(options: argparse.Namespace) -> None:
    if "/" in options.cc[0]:
        options.cc[0] = os.path.abspath(options.cc[0])
    strays = [name for section in EXCEPTIONS.values() for name in section if not (CASES / f"{name}.cu").exists()]
    assert not strays, f"exceptions.ini lists {strays}, which are no cases"
    for source in dict.fromkeys(find_sources(options.paths)):
        add_tests(options, source)
    main([], options.jobs)


run_cases(parse_options())

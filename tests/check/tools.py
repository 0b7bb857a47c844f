#!/usr/bin/env python3
"""-G under gdb and --coverage under gcovr, through the real tools."""

import json
import re
import shutil
from pathlib import Path

from harness import Folder, main, require, test
from marks import build, line_of

SOURCE = "stepped.cu"
THREADS = 64 * 512


def place(comment: str) -> str:
    return f"{SOURCE}:{line_of(SOURCE, comment)}"


def debug(folder: Folder, *commands: str) -> str:
    require(shutil.which("gdb"), "gdb is not installed")
    folder.environment["CUSHIM_THREADS"] = "1"
    result = folder.attempt("gdb", "-batch", "-nx", *(f"-ex={command}" for command in commands), "./program")
    require("ptrace" not in result.stderr, "this system does not let gdb trace a process")
    return result.stdout + result.stderr


def assert_values(transcript: str, *expected: str) -> None:
    assert tuple(re.findall(r"^\$\d+ = (.*)", transcript, re.MULTILINE)) == expected, transcript


@test
def gdb_breaks_steps_and_prints(folder: Folder) -> None:
    build(folder, SOURCE, "-G", "-g")
    transcript = debug(
        folder,
        *("break mirror if threadIdx.x == 5 && blockIdx.x == 2", "run", "delete"),
        *("print threadIdx", "print blockIdx.x", "print blockDim", "print gridDim.x"),
        *("next", "print mine", "step", "print value", "print threadIdx.x", "backtrace 2", "finish"),
        *(f"break {place('barrier')} if threadIdx.x == 7", "continue", "delete"),
        *("next", "print threadIdx.x", "print tile[63]", "print sizeof tile", "print halves[3]", "print factor"),
        # gdb 13 sometimes loses track of a process whose threads exit together, so the program ends without it.
        *("set var tile[56] = 12", "next", "print seen", "detach"),
    )
    assert_values(
        transcript,
        *("{x = 5, y = 0, z = 0}", "2", "{x = 64, y = 1, z = 1}", "512"),
        *("5", "5", "5"),
        *("7", "189", "256", "1.5", "3"),
        "12",
    )
    assert re.search(rf"^#0  scaled .* at {place('scale')}\n#1 .* mirror .* at {place('call')}", transcript, re.M)
    assert "1189\n" in transcript and "detached" in transcript, transcript


def build_counting(folder: Folder, name: str, *options: str) -> None:
    probe = folder.attempt("cushim-cc", "--coverage", "--dryrun", "/dev/null", "-x", "c")
    require("libclang-rt" not in probe.stderr, "LLVM's profile runtime is not installed")
    build(folder, name, "--coverage", *options)


@test
def gcovr_counts_each_thread(folder: Folder) -> None:
    llvm_cov = shutil.which("llvm-cov-19") or shutil.which("llvm-cov")
    require(llvm_cov and shutil.which("gcovr"), "gcovr or llvm-cov is not installed")
    expected = {"start": THREADS, "read": THREADS, "few": 5 * 512, "never": 0, "scale": THREADS + 1, "launch": 1}
    folder.environment["CUSHIM_THREADS"] = "8"
    for options in (["--engine=simd", "-O2"], ["--check", "-G"]):
        for counts in folder.path.glob("*.gcda"):
            counts.unlink()
        build_counting(folder, SOURCE, *options)
        assert not folder.prints("1189\n", "./program").stderr
        report = json.loads(folder.run("gcovr", f"--gcov-executable={llvm_cov} gcov", "--json").stdout)
        (file,) = report["files"]
        assert Path(file["file"]).name == SOURCE, file["file"]
        by_line = {line["line_number"]: line["count"] for line in file["lines"]}
        counted = {comment: by_line.get(line_of(SOURCE, comment)) for comment in expected}
        assert counted == expected, f"with {options}: {counted}"


@test
def a_failed_check_keeps_its_counts(folder: Folder) -> None:
    build_counting(folder, "tickets.cu", "--check")
    folder.refuses("error: race", "./program")
    assert "tickets.cu.device.gcda" in folder.files()


@test
def coverage_notes_lie_beside_the_objects(folder: Folder) -> None:
    build_counting(folder, SOURCE, "-c", "-Xcompiler=--coverage")
    folder.write("objects/plain.cpp", "int plain() { return 1; }\n")
    folder.run("cushim-cc", "--coverage", "-c", "objects/plain.cpp", "-o", "objects/plain.o")
    (folder.path / "program").rename(folder.path / "program.o")
    folder.run("cushim-cc", "-Xcompiler=--coverage", "program.o", "objects/plain.o", "-o", "linked")
    folder.prints("1189\n", "./linked")
    for stem in ("program", "program.device", "objects/plain"):
        assert all((folder.path / f"{stem}.{extension}").exists() for extension in ("gcno", "gcda")), stem


if __name__ == "__main__":
    main()

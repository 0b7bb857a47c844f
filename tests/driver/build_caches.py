"""ccache, sccache, Ninja and Make never keep an object that a fresh build would make differently."""

import json
import shutil
import subprocess
from functools import partial
from pathlib import Path

from harness import ENGINES, Folder, main, require, sccache_server, test, test_each_frontend

SOURCE = """\
#include <cstdio>
#ifdef __CUDA_ARCH__
#include "device.h"
#else
#include "host.h"
#endif
__global__ void show(int *total) { *total += 1; if (threadIdx.x == 0) printf("%d ", SIDE); }
int main() { int *total; cudaMallocManaged(&total, 4); show<<<1, 64>>>(total); cudaFree(total); printf("%d", SIDE); }
"""
PROJECT = """\
cmake_minimum_required(VERSION 3.18)
project(sides LANGUAGES CUDA)
add_executable(program main.cu)
"""
EXEC = ("cushim", "exec", "--")
CHECKED = ("cushim", "exec", "--check", "--")
COMPILE = ("nvcc", "-arch", "sm_80", "-MD", "-MT", "main.o", "-MF", "main.d", "-c", "main.cu", "-o", "main.o")
CCACHE_MODES = {"direct": "CCACHE_DIRECT", "preprocessor": "CCACHE_NODIRECT", "depend": "CCACHE_DEPEND"}


def set_side(folder: Folder, side: str, value: int) -> None:
    folder.write(f"{side}.h", f"#define SIDE {value}\n")


def start(folder: Folder, *programs: str) -> None:
    require("simd" in ENGINES, "needs LLVM")
    for program in programs:
        require(shutil.which(program), f"needs {program}")
    folder.write("main.cu", SOURCE)
    set_side(folder, "device", 1)
    set_side(folder, "host", 2)
    folder.environment = {name: value for name, value in folder.environment.items() if "CCACHE_" not in name}
    # Or ccache would distrust the headers for being new, and never use its list of them.
    folder.environment["CCACHE_SLOPPINESS"] = "include_file_mtime,include_file_ctime"
    folder.environment["CCACHE_DIR"] = str(folder.path / "cache")


def run_object(folder: Folder) -> subprocess.CompletedProcess[str]:
    folder.run("cushim-cc", "main.o")
    return folder.attempt("./a.out")


def ccache_hits(folder: Folder) -> int:
    counts = dict(line.split() for line in folder.run("ccache", "--print-stats").stdout.splitlines())
    return int(counts["direct_cache_hit"]) + int(counts["preprocessed_cache_hit"])


def follow_changes(folder: Folder, *launcher: str) -> None:
    """Builds twice, and then after each kind of change. Only the second build may come from the cache."""
    for _ in range(2):
        folder.run(*EXEC, *launcher, *COMPILE)
        assert run_object(folder).stdout == "1 2" and "device.h" in folder.read("main.d")
    plain = (folder.path / "main.o").read_bytes()
    folder.run(*CHECKED, *launcher, *COMPILE)
    assert "error: race" in run_object(folder).stderr
    folder.run(*EXEC, "env", "NVCC_PREPEND_FLAGS=--engine=fiber", *launcher, *COMPILE)
    assert (folder.path / "main.o").read_bytes() != plain
    for side, expected in (("device", "3 2"), ("host", "3 3")):
        set_side(folder, side, 3)
        folder.run(*EXEC, *launcher, *COMPILE)
        assert run_object(folder).stdout == expected


def ccache_follows_changes(mode: str, folder: Folder) -> None:
    start(folder, "ccache")
    folder.environment[CCACHE_MODES[mode]] = "1"
    follow_changes(folder, "ccache")
    assert ccache_hits(folder) == 1


for name in CCACHE_MODES:
    test(partial(ccache_follows_changes, name), f"ccache_follows_changes_in_{name}_mode")


@test_each_frontend
def ccache_sees_the_environment_without_cushim_exec(folder: Folder) -> None:
    start(folder, "ccache")
    for mode in ("direct", "depend"):
        for flags in ("-w", "-w", "--check"):
            folder.run(
                "env", f"{CCACHE_MODES[mode]}=1", f"NVCC_APPEND_FLAGS={flags}", "ccache", "cushim-cc", *COMPILE[1:]
            )
        assert "error: race" in run_object(folder).stderr
    assert ccache_hits(folder) == 1


@test
def ccache_does_not_lose_the_notes_of_coverage(folder: Folder) -> None:
    start(folder, "ccache")
    for _ in range(2):
        folder.run(*EXEC, "env", "NVCC_APPEND_FLAGS=--coverage", "ccache", *COMPILE)
        notes = list(folder.path.glob("*.gcno"))
        assert notes
        for path in notes:
            path.unlink()


@test
def another_build_of_cushim_has_another_identity(folder: Folder) -> None:
    start(folder)
    toolkit = Path(folder.run(*EXEC, "printenv", "CUDA_HOME").stdout.strip())
    shutil.copytree(toolkit / "libexec", folder.path / "lib/cushim/libexec")
    (folder.path / "bin").mkdir()
    shutil.copy(toolkit / "bin/nvcc", folder.path / "bin/cushim-cc")
    original = folder.run("cushim-cc", "--identify", "main.cu").stdout
    folder.prints(original, "bin/cushim-cc", "--identify", "main.cu")
    with (folder.path / "lib/cushim/libexec/cushim-lower").open("ab") as lower:
        lower.write(b"later")
    assert folder.run("bin/cushim-cc", "--identify", "main.cu").stdout != original


@test_each_frontend
def sccache_follows_changes(folder: Folder) -> None:
    start(folder, "sccache")
    with sccache_server(folder):
        follow_changes(folder, "sccache")
        counts = json.loads(folder.run("sccache", "--show-stats", "--stats-format=json").stdout)
        assert sum(counts["stats"]["cache_hits"]["counts"].values()) == 1, counts
        folder.run(*EXEC, "sccache", "nvcc", "main.cu", "-o", "linked")
        folder.prints("3 3", "./linked")


@test
def a_dry_run_that_keeps_its_files_can_be_replayed(folder: Folder) -> None:
    """Debian's sccache is too old to ask for this."""
    start(folder)
    before = folder.files()
    listing = folder.run("cushim-cc", "-DUNUSED=a b", "-c", "main.cu", "-o", "main.o", "--dryrun", "--keep").stderr
    assert folder.files() == before
    folder.run("sh", "-ec", listing.replace("#$ ", "").splitlines()[-1])
    assert run_object(folder).stdout == "1 2"


def cmake_follows_changes(generator: str, program: str, folder: Folder) -> None:
    start(folder, "cmake", "ccache", program)
    folder.write("CMakeLists.txt", PROJECT)
    options = ("-G", generator, "-DCMAKE_CUDA_COMPILER_LAUNCHER=ccache")
    folder.run(*EXEC, "cmake", *options, "-B", "build")
    folder.run(*EXEC, "cmake", "--build", "build")
    assert "Building" not in folder.run(*EXEC, "cmake", "--build", "build").stdout
    set_side(folder, "device", 3)
    folder.run(*EXEC, "cmake", "--build", "build")
    folder.prints("3 2", "build/program")
    folder.run(*CHECKED, "cmake", "--build", "build", "--clean-first")
    folder.refuses("error: race", "build/program")


test(partial(cmake_follows_changes, "Ninja", "ninja"), "cmake_follows_changes_with_ninja")
test(partial(cmake_follows_changes, "Unix Makefiles", "make"), "cmake_follows_changes_with_make")


@test
def every_form_of_dependencies_covers_both_sides(folder: Folder) -> None:
    start(folder)
    folder.run("cushim-cc", "-MMD", "-MP", "-c", "main.cu")
    expected = "main.o: main.cu \\\n  host.h \\\n  device.h\n"
    assert folder.read("main.d") == expected + "host.h:\ndevice.h:\n"
    folder.prints(expected, "cushim-cc", "-MM", "main.cu")
    assert {"host.h", "device.h"} < set(folder.run("cushim-cc", "-M", "main.cu").stdout.split())


main()

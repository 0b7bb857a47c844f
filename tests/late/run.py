#!/usr/bin/env python3
"""Kernels that nvcc compiled are lowered once, at their first launch, whatever the program and the cache do."""

import functools
import os
import re
import shlex
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import PROJECT, SCRATCH, Folder, Result, main, require, test

HERE = Path(__file__).resolve().parent
TOOLKIT = Path(shutil.which("cushim-cc") or "").resolve().parent.parent / "lib" / "cushim"
COUNT = "kernel count()"
building = threading.RLock()


@functools.cache
def build_once(name: str, *arguments: str) -> str:
    path = str(SCRATCH / name)
    subprocess.run(["cushim-cc", "--frontend=nvcc", "-arch=sm_90", *arguments, "-o", path], cwd=HERE, check=True)
    return path


def build(name: str, *arguments: str) -> str:
    with building:
        return build_once(name, *arguments)


def main_object() -> str:
    return build("launches.o", "-c", "launches.cu")


def program() -> str:
    return build("launches", main_object(), "other.cu")


def launch(folder: Folder, expected: str, *words: str, built: str = "", **settings: str) -> Result:
    """Runs with the folder's own cache. Settings are named without CUSHIM_."""
    settings = {"CACHE": str(folder.path / "cache"), "SHOW_LOWERING": "1"} | settings
    assignments = [f"CUSHIM_{name}={value}" for name, value in settings.items()]
    return folder.prints(expected, "env", *assignments, built or program(), *words)


def lowered(result: Result) -> list[str]:
    return re.findall(r"^cushim: note: lowering (.*)$", result.stderr, re.M)


def spared(result: Result) -> list[str]:
    return re.findall(r"^cushim: note: the cache spares lowering (.*)$", result.stderr, re.M)


def toolkit_with(folder: Folder, script: str) -> str:
    """A toolkit whose cushim-lower runs this first, with the slice in $slice."""
    tool = folder.path / "toolkit" / "libexec" / "cushim-lower"
    folder.write(str(tool), f'#!/bin/sh\nslice=/proc/self/fd/0\n{script}\nexec "$(dirname "$0")/real" "$@"\n')
    tool.chmod(0o700)
    (tool.parent / "real").symlink_to(TOOLKIT / "libexec" / "cushim-lower")
    (tool.parent / "device.bc").symlink_to(TOOLKIT / "libexec" / "device.bc")
    return str(tool.parent.parent)


@test
def only_what_is_launched_is_lowered_and_only_once(folder: Folder) -> None:
    assert not launch(folder, "").stderr
    assert not (folder.path / "cache").exists()
    versions = [f"{COUNT} for blocks of 32,1,1", f"{COUNT} for blocks of 5,1,1"]
    assert lowered(launch(folder, "32\n64\n69\n", "32", "32", "5")) == versions
    again = launch(folder, "32\n37\n", "32", "5")
    assert (lowered(again), spared(again)) == ([], versions)


@test
def many_sizes_share_one_version(folder: Folder) -> None:
    sizes = range(1, 21)
    expected = "".join(f"{size * (size + 1) // 2}\n" for size in sizes)
    result = launch(folder, expected, *map(str, sizes), WARN_FIBERS="1")
    assert lowered(result)[6:] == [f"{COUNT} for any block"]
    assert "fibers" not in result.stderr


@test
def the_engine_is_chosen_at_run_time(folder: Folder) -> None:
    assert lowered(launch(folder, "32\n37\n", "32", "5", FIBERS="1")) == [f"{COUNT} for fibers"]
    teams = launch(folder, "cudaSuccess cudaSuccess\n", "teams", WARN_FIBERS="1")
    assert len(lowered(teams)) == 1
    assert "on fibers" not in teams.stderr


@test
def two_modules_share_an_entry_but_not_variables(folder: Folder) -> None:
    result = launch(folder, "32\n32\n64\n64\n", "32", "elsewhere", "32", "elsewhere")
    assert (len(lowered(result)), len(spared(result))) == (1, 1)


@test
def threads_and_processes_may_race(folder: Folder) -> None:
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: launch(folder, "288\n", "threads"), range(3)))
    assert [len(lowered(result) + spared(result)) for result in results] == [1, 1, 1]
    assert len(list((folder.path / "cache").glob("*.so*"))) == 1


@test
def a_damaged_entry_is_made_again(folder: Folder) -> None:
    launch(folder, "32\n", "32")
    (entry,) = (folder.path / "cache").glob("*.so")
    assert entry.stat().st_mode & 0o077 == 0
    whole = entry.read_bytes()
    for damaged in b"", whole[:-1], whole[:999] + bytes([whole[999] ^ 1]) + whole[1000:]:
        entry.write_bytes(damaged)
        assert len(lowered(launch(folder, "32\n", "32"))) == 1
    assert not lowered(launch(folder, "32\n", "32"))


@test
def another_build_has_its_own_entries(folder: Folder) -> None:
    toolkit = toolkit_with(folder, "")
    launch(folder, "32\n", "32", TOOLKIT=toolkit)
    os.utime(f"{toolkit}/libexec/cushim-lower", (0, 0))
    assert len(lowered(launch(folder, "32\n", "32", TOOLKIT=toolkit))) == 1


@test
def it_works_without_a_cache(folder: Folder) -> None:
    folder.write("file", "")
    (folder.path / "open").mkdir()
    (folder.path / "open").chmod(0o777)
    for cache in "off", "file/cache", "open":
        assert len(lowered(launch(folder, "32\n", "32", CACHE=cache))) == 1
    assert not list((folder.path / "open").iterdir())


@test
def the_program_may_be_rude(folder: Folder) -> None:
    assert len(lowered(launch(folder, "32 96\n", "rudely"))) == 2


@test
def a_failure_is_told_once_and_spares_other_kernels(folder: Folder) -> None:
    result = launch(folder, "cudaErrorInvalidPtx cudaSuccess\n" * 2 + "32\n", "lacked", "lacked", "32")
    assert len(re.findall(r"launches.cu:\d+: error: .*multimem", result.stderr)) == 1
    assert result.stderr.count("cannot lower kernel lacked()") == 1


@test
def a_missing_or_dying_tool_is_a_failure(folder: Folder) -> None:
    failed = "cudaErrorInvalidPtx cudaSuccess\n"
    assert "cannot find cushim-lower" in launch(folder, failed, "teams", TOOLKIT="absent").stderr
    dying = toolkit_with(folder, '"$(dirname "$0")/real" "$@" | head -c 2000; kill -9 $$')
    assert "cannot lower kernel in_teams()" in launch(folder, failed, "teams", TOOLKIT=dying).stderr
    assert not list((folder.path / "cache").glob("*.so*"))


@test
def a_long_lowering_is_named_and_is_no_timeout(folder: Folder) -> None:
    slow = toolkit_with(folder, 'grep -q announce "$slice" && sleep 6')
    result = launch(folder, "cudaSuccess cudaSuccess\n", "waiting", TOOLKIT=slow, TIMEOUT="4s")
    assert "warning: still lowering kernel announce(int*)" in result.stderr


@test
def a_function_has_one_address_within_its_module(folder: Folder) -> None:
    launch(folder, "-7, same address 1\ncudaSuccess cudaSuccess\n", "pointer")
    lines = (HERE / "launches.cu").read_text().split("\n")
    line = next(number for number, text in enumerate(lines, 1) if text.endswith("// the call"))
    for cache in "cache", "off":
        result = launch(folder, "cudaSuccess cudaErrorIllegalInstruction\n", "foreign", CACHE=cache)
        assert f"launches.cu:{line}: error: call through a pointer to no function" in result.stderr


@test
def each_device_has_its_own_variables(folder: Folder) -> None:
    assert len(lowered(launch(folder, "32\n32\n64\n", "devices", DEVICES="2"))) == 1


@test
def a_library_is_unloaded_and_keeps_its_options(folder: Folder) -> None:
    options = "--engine=fiber", "-rdc=true", "-shared", "-Xcompiler=-fPIC"
    shutil.copy(build("library.so", *options, "other.cu"), folder.path)
    result = launch(folder, "32\n32\n32\n", "library", "32")
    assert lowered(result) == [f"{COUNT} for fibers", f"{COUNT} for blocks of 32,1,1"]


@test
def a_constructor_may_launch_while_others_load(folder: Folder) -> None:
    built = build("constructor", "-rdc=true", "-Xlinker=--export-dynamic", "constructor.cu")
    folder.write("library.c", "void construct(void);\n__attribute__((constructor)) void start(void) { construct(); }\n")
    folder.run("cc", "-shared", "-fPIC", "library.c", "-o", "library.so")
    for way in "child", "start", "module", "kernel", "graph":
        launch(folder, "2\n", "60", built, way, built="timeout")


@test
def both_front_ends_share_a_device(folder: Folder) -> None:
    mixed = build("mixed", main_object(), build("other.o", "--frontend=clang", "-c", "other.cu"))
    expected = "32\n32\ncudaSuccess cudaErrorIllegalInstruction\n"
    assert len(lowered(launch(folder, expected, "32", "elsewhere", "foreign", built=mixed))) == 2


@test
def the_launch_layer_finds_kernels_and_the_toolkit(folder: Folder) -> None:
    require(shutil.which("pkg-config"), "needs pkg-config")
    library, layer = TOOLKIT.parent, HERE.parent / "layer"
    description = str(library.parent / "runtime" / "cushim.pc")
    flags = folder.run("pkg-config", f"--define-variable=libdir={library}", "--libs", description).stdout
    kernels = build("layer.o", "--backend=emu", "-c", str(layer / "api_kernels.cu"))
    folder.run("cc", f"-I{PROJECT}", str(layer / "api.c"), kernels, *shlex.split(flags), "-o", "api")
    result = folder.run("env", "CUSHIM_CACHE=off", "CUSHIM_FIBERS=1", "CUSHIM_SHOW_LOWERING=1", "./api")
    assert "kernel add for fibers" in lowered(result)


@test
def registers_limit_blocks_and_are_counted_once(folder: Folder) -> None:
    def in_units(text: str) -> str:
        """Another ptxas may take a few more or less."""
        return re.sub(r"^\d+", lambda count: str(-int(count[0]) // 8), text, flags=re.M)

    folder.environment |= {"CUSHIM_CACHE": "cache", "CUSHIM_SHOW_LOWERING": "1", "CUSHIM_FIBERS": "1"}
    for counted in 4, 0:
        result = folder.run(build("registers", "registers.cu"))
        assert in_units(result.stdout) == in_units((HERE / "registers.expected").read_text())
        assert result.stderr.count("note: counting the registers") == counted
    assert "registers" not in launch(folder, "1024\n", "1024").stderr


@test
def a_twin_explains_a_difference(folder: Folder) -> None:
    source = HERE.parent / "traces" / "planted.cu"
    built = build("planted", str(source))
    folder.run("cushim", "record", "-o", "planted.trace", "--", built)
    verify = "cushim", "verify", str(folder.path / "planted.trace"), "--", built
    assert folder.run(*verify).stdout.endswith("7 launches, 0 differ\n")
    folder.environment["PLANT"] = "field"
    report = folder.attempt(*verify, cwd=source.parent).stdout
    assert re.search(r"^planted.cu:\d+: error: real difference: launch 6", report, re.M), report
    assert "1 f64 element" in report


main()

"""A program that goes wrong, or meets a system that does, ends with a message and the right error, and never hangs."""

import signal
import subprocess
from pathlib import Path

from harness import COMMAND_SECONDS, ENGINES, Folder, main, require, test, test_each_frontend

SOURCE = Path(__file__).with_name("mishaps.cu").read_text()
ILLEGAL, TIMEOUT = "cudaErrorIllegalAddress\n", "cudaErrorLaunchTimeout\n"


def site_of(comment: str) -> str:
    return f"mishaps.cu:{SOURCE[: SOURCE.index(f'// {comment}')].count(chr(10)) + 1}"


def build(folder: Folder, *options: str) -> None:
    folder.write("mishaps.cu", SOURCE)
    folder.run("cushim-cc", "--backend=emu", *options, "mishaps.cu", "-o", "mishaps")


def check_faults(folder: Folder) -> None:
    for mishap, comment, error, message, timeout in (
        ("store", "stores", ILLEGAL, "illegal access to address 0x24", "0"),
        ("add", "adds", ILLEGAL, "illegal access to address 0x0", "0"),
        ("copy", "copies", ILLEGAL, "illegal access to address 0x", "0"),
        ("overflow", "recurses", ILLEGAL, "stack overflow", "0"),
        ("run_away", "loops", TIMEOUT, "CUSHIM_TIMEOUT (0.1 s) ran out", "100ms"),
        ("spin", "spins", TIMEOUT, "CUSHIM_TIMEOUT (0.1 s) ran out", "100ms"),
    ):
        said = folder.prints(error, "env", f"CUSHIM_TIMEOUT={timeout}", "./mishaps", mishap).stderr
        assert said.startswith(f"{site_of(comment)}: error: {message}") and f"in kernel {mishap}(" in said, said


def check_settings(folder: Folder) -> None:
    variables = ["CUSHIM_THREAD=1", "cushim_seed=1", "CUSHIM_ENGINE=fiber", "CUSHIM_HOME=/opt/cushim"]
    assert folder.prints("cudaSuccess\n", "env", *variables, "./mishaps", "meet").stderr.splitlines() == [
        "cushim: warning: CUSHIM_THREAD is not a setting; did you mean CUSHIM_THREADS?",
        "cushim: warning: cushim_seed is not a setting; did you mean CUSHIM_SEED?",
        "cushim: warning: CUSHIM_ENGINE is not a setting; cushim --help lists them",
    ]
    folder.refuses("CUSHIM_MEMORY is '8X', but must be a size", "env", "CUSHIM_MEMORY=8X", "./mishaps", "meet")


def check_process(folder: Folder) -> None:
    assert folder.attempt("./mishaps", "exit").returncode == 7
    forked = folder.prints("cudaErrorInitializationError\ncudaSuccess\n", "./mishaps", "fork")
    assert "a forked process cannot use the device" in forked.stderr


def check_standstill(folder: Folder) -> None:
    environment = {**folder.environment, "CUSHIM_THREADS": "1"}
    command = ["timeout", str(COMMAND_SECONDS), "./mishaps", "spin"]
    with subprocess.Popen(command, cwd=folder.path, env=environment, stderr=subprocess.PIPE, text=True) as process:
        said = process.stderr.readline() if process.stderr else ""
        process.terminate()
    assert said.startswith(f"{site_of('spins')}: warning: possible deadlock: kernel spin()"), said


def check_overtime(folder: Folder) -> None:
    environment = {**folder.environment, "CUSHIM_WARN_AFTER": "1ms"}
    for mishap, comment, kernel in ("run_away", "loops", "run_away(unsigned int*)"), ("outstay", "spins", "spin()"):
        command = ["timeout", str(COMMAND_SECONDS), "./mishaps", mishap]
        pipe = subprocess.PIPE
        with subprocess.Popen(
            command, cwd=folder.path, env=environment, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        ) as process:
            said = process.stderr.readline() if process.stderr else ""
            if mishap == "run_away":
                process.terminate()
            else:
                assert process.communicate("go on") == ("cudaSuccess\n", "")
        assert said.startswith(f"{site_of(comment)}: warning: kernel {kernel} is still running after 0.001 s"), said


@test
def mishaps_end_clearly_on_simd_and_fibers(folder: Folder) -> None:
    require("simd" in ENGINES, "needs LLVM")
    build(folder, "-rdc=true")
    check_faults(folder)
    check_standstill(folder)
    check_overtime(folder)
    folder.prints("cudaSuccess 123\n", "env", "CUSHIM_TIMEOUT=1m", "./mishaps", "parent")
    folder.environment["CUSHIM_FIBERS"] = "1"
    check_faults(folder)


@test
def mishaps_end_clearly_on_the_portable_engine(folder: Folder) -> None:
    build(folder, "--engine=portable")
    check_faults(folder)
    check_overtime(folder)
    check_settings(folder)
    check_process(folder)
    folder.run("strip", "mishaps")
    assert "at ./mishaps+0x" in folder.prints(ILLEGAL, "./mishaps", "store").stderr


@test_each_frontend
def a_block_that_leaves_before_its_grid_synchronises_is_a_deadlock(folder: Folder) -> None:
    folder.write(
        "leave.cu",
        """#include <cooperative_groups.h>
#include <cstdio>
__global__ void leave() {
    cooperative_groups::this_grid().sync();
    if (blockIdx.x != 33) cooperative_groups::this_grid().sync();
}
int main() {
    cudaLaunchCooperativeKernel((void *)leave, 50, 64, nullptr);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
}
""",
    )
    folder.run("cushim-cc", "--backend=emu", "leave.cu", "-o", "leave")
    said = folder.prints("cudaErrorLaunchFailure\n", "./leave").stderr
    assert "deadlock: the grid cannot synchronise, as one of its blocks has exited" in said, said


@test
def an_interrupt_ends_cushim_run_in_a_kernel(folder: Folder) -> None:
    folder.write("mishaps.cu", SOURCE)
    result = subprocess.run(
        ["env", "--default-signal", "cushim", "run", "--backend=emu", "mishaps.cu", "--", "interrupt"],
        cwd=folder.path,
        env=folder.environment,
        start_new_session=True,  # the program signals its whole group, as a terminal does
        timeout=COMMAND_SECONDS,
        check=False,
    )
    assert result.returncode == -signal.SIGINT


main()

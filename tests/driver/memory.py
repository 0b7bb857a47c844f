"""What tests/cases/faults cannot record on one GPU: peers, HMM, the messages, the host's memory, and Valgrind."""

import platform
import shutil
import signal
from pathlib import Path

from harness import ENGINES, Folder, main, require, test

SOURCE = Path(__file__).with_name("memory.cu").read_text()
SUCCESS, ILLEGAL = "cudaSuccess\n", "cudaErrorIllegalAddress\n"


def site_of(comment: str) -> str:
    return f"memory.cu:{SOURCE[: SOURCE.index(f'// {comment}')].count(chr(10)) + 1}: error: "


def build(folder: Folder, *options: str) -> None:
    folder.write("memory.cu", SOURCE)
    folder.run("cushim-cc", "--backend=emu", *options, "memory.cu", "-o", "memory")


def check_messages(folder: Folder) -> None:
    for use, comment, output, message in (
        ("pageable", "fills", f"0 1 0 {ILLEGAL}", "is not device, managed or pinned memory"),
        ("symbol", "fills", ILLEGAL, "is the host's name for a device variable"),
        ("overrun", "fills", ILLEGAL, "is freed or was never allocated"),
        ("misaligned", "fills", "cudaErrorMisalignedAddress\n", "misaligned access"),
        ("shared", "shares", ILLEGAL, "past the block's 0 static and 64 dynamic bytes of shared memory"),
    ):
        said = folder.prints(output, "./memory", use).stderr
        assert said.startswith(site_of(comment)) and message in said, said
    crashed = folder.attempt("./memory", "host")
    assert crashed.returncode == -signal.SIGSEGV, crashed
    assert crashed.stderr.startswith(f"{site_of('reads')}host code touches device memory"), crashed.stderr


def check_peers(folder: Folder, *settings: str) -> None:
    for memory, permission, output in (
        ("plain", "none", ILLEGAL),
        ("plain", "peer", SUCCESS),
        ("plain", "withdrawn", f"cudaSuccess {ILLEGAL}"),
        ("plain", "pool", ILLEGAL),
        ("pooled", "peer", ILLEGAL),
        ("pooled", "pool", SUCCESS),
        ("managed", "none", SUCCESS),
    ):
        said = folder.prints(
            output, "env", "CUSHIM_DEVICES=2", *settings, "./memory", "peer", memory, permission
        ).stderr
        assert ("another device's, without peer access" in said) == output.endswith(ILLEGAL), said


@test
def kernels_reach_what_they_would_on_a_gpu(folder: Folder) -> None:
    require("simd" in ENGINES, "needs LLVM")
    build(folder)
    for folder.environment["CUSHIM_FIBERS"] in "01":
        check_messages(folder)
        check_peers(folder)
        check_peers(folder, "CUSHIM_HMM=1")
        for devices in "12":
            folder.prints(
                f"1 0 7 {SUCCESS}", "env", "CUSHIM_HMM=1", f"CUSHIM_DEVICES={devices}", "./memory", "pageable"
            )
        folder.prints(ILLEGAL, "env", "CUSHIM_HMM=1", "./memory", "overrun")


@test
def device_memory_takes_little_of_the_hosts(folder: Folder) -> None:
    build(folder)
    folder.prints(f"small {SUCCESS}", "env", "CUSHIM_MEMORY=4G", "./memory", "untouched")
    folder.prints(f"small {SUCCESS}", "./memory", "pool")
    folder.prints(SUCCESS, "./memory", "churn")
    folder.prints(f"7 {SUCCESS}", "sh", "-c", "ulimit -v 2000000 && CUSHIM_THREADS=2 exec ./memory well 1000")


@test
def valgrind_finds_the_hosts_bugs_and_no_others(folder: Folder) -> None:
    require(shutil.which("valgrind"), "needs Valgrind")
    valgrind = ("valgrind", "-q", "--error-exitcode=9", "./memory")
    # Valgrind lacks AVX-512, so such code must give way to fibers.
    can_choose_cpu = "simd" in ENGINES and platform.machine() == "x86_64"
    for options in ["", "--cpu=x86-64-v4"][: 1 + can_choose_cpu]:
        build(folder, "-g", *options.split())
        said = folder.prints(f"7 {SUCCESS}", *valgrind, "well", "1").stderr
        assert "==" not in said and (not options or "so its kernels run on fibers" in said), said
    said = folder.refuses("Invalid write", *valgrind, "host_bug").stderr
    assert "main (memory.cu:" in said, said


main()

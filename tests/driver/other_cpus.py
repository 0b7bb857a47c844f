"""Programs built for another CPU print under qemu-user what they print on a GPU. .ci/run holds more cases to that."""

import platform
import shutil

from harness import ENGINES, PROJECT, Folder, main, require, test

CASE = PROJECT / "tests/cases/warp/votes.cu"
EXPECTED = CASE.with_suffix(".expected").read_text()
WITHOUT_AVX = ("qemu-x86_64", "-cpu", "qemu64")


def require_qemu(name: str) -> None:
    require("simd" in ENGINES and platform.machine() == "x86_64", "needs LLVM on x86-64")
    require(shutil.which(name), f"needs {name}")


@test
def a_program_runs_without_avx(folder: Folder) -> None:
    require_qemu("qemu-x86_64")
    folder.run("cushim-cc", "--backend=emu", "--cpu=x86-64", str(CASE))
    folder.prints(EXPECTED, *WITHOUT_AVX, "./a.out")
    folder.run("cushim-cc", "--backend=emu", "--cpu=haswell", str(CASE))
    assert "which this one lacks; rebuild it here, or with --cpu" in folder.attempt(*WITHOUT_AVX, "./a.out").stderr


@test
def a_program_runs_on_aarch64(folder: Folder) -> None:
    require_qemu("qemu-aarch64")
    build = folder.attempt("cushim-cc", "--backend=emu", "--target=aarch64-linux-gnu", str(CASE))
    require("--with-cross=aarch64-linux-gnu" not in build.stderr, "needs configure --with-cross")
    assert build.returncode == 0, build.stderr
    folder.prints(EXPECTED, "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "./a.out")
    record = ("cushim", "record", "-o", "trace", "--", "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "./a.out")
    folder.refuses("trace it with a cushim that runs on that CPU", *record)


main()

"""Mistakes and mishaps end with a message that names them, and leave no litter. The harness looks for the litter."""

import os
import re
import signal
import stat
import subprocess
import time

from harness import BACKENDS, COMMAND_SECONDS, ENGINES, FRONTENDS, PROJECT, Folder, main, require, test
from programs import printing


@test
def wrong_options_are_named_with_the_nearest_right_one(folder: Folder) -> None:
    folder.write("a.cu", "")
    folder.refuses("'--engin=simd'; did you mean '--engine'?", "cushim-cc", "--engin=simd", "a.cu")
    folder.refuses("not 'fibre'; did you mean 'fiber'?", "cushim-cc", "--engine=fibre", "a.cu")
    folder.refuses("-Xcompiler -march=native", "cushim-cc", "-march=native", "a.cu")
    folder.refuses("-o needs a value", "cushim-cc", "a.cu", "-o")
    folder.refuses("64-bit", "cushim-cc", "-m32", "a.cu")
    folder.refuses("-Ofast", "cushim-cc", "-Ofast", "a.cu")
    folder.refuses("'banana'", "cushim-cc", "-arch=banana", "a.cu")
    folder.refuses("not 'banana'", "cushim-cc", "--backend=emu", "--target=banana", "a.cu")
    folder.refuses("did you mean 'run'?", "cushim", "rnu", "a.cu")
    folder.refuses("no option '--ulps'; did you mean '--ulp'?", "cushim", "verify", "--ulps", "2", "t", "--", "a")
    folder.refuses("Usage:", "cushim", "exec", "make")


@test
def exact_math_says_what_it_lacks(folder: Folder) -> None:
    require("simd" in ENGINES, "needs LLVM")
    folder.write("a.cu", "")
    command = ["cushim-cc", "--backend=emu", "-c", "a.cu"]
    folder.refuses("the portable engine lacks --exact-math", *command, "--exact-math", "--engine=portable")
    if "nvcc" in FRONTENDS:
        folder.refuses("--exact-math needs --frontend=nvcc", *command, "--exact-math", "--frontend=clang")
        folder.refuses("but --check needs --frontend=clang", *command, "--exact-math", "--check")
    else:
        folder.refuses("./bootstrap build --with-nvcc", *command, "--exact-math")


@test
def wrong_inputs_are_named(folder: Folder) -> None:
    folder.write("a.cu", "int a;")
    folder.write("b.txt", "")
    folder.write("loop", "-optf loop")
    folder.refuses("no input files", "cushim-cc", "-O2")
    folder.refuses("cannot read missing.cu: No such file", "cushim-cc", "missing.cu")
    folder.refuses("cannot tell what b.txt is", "cushim-cc", "b.txt")
    folder.refuses("takes one source", "cushim-cc", "-c", "a.cu", "a.cu", "-o", "a.o")
    folder.refuses("option files nest", "cushim-cc", "-optf", "loop")
    folder.refuses("would overwrite the input", "cushim-cc", "a.cu", "-o", "./a.cu")
    assert folder.read("a.cu") == "int a;"
    os.truncate(folder.path / "a.cu", 2**30 + 1)
    folder.refuses("a.cu is over 1 GiB", "cushim-cc", "a.cu")


@test
def every_variable_is_in_the_table(folder: Folder) -> None:
    sources = [path for part in ("emu", "runtime", "tools") for path in (PROJECT / part).rglob("*.c")]
    read = {name for path in sources for name in re.findall(r'"CUSHIM_(\w+)"', path.read_text())}
    listed = re.findall(r"^VARIABLE\((\w+)", (PROJECT / "emu/support/environment.def").read_text(), re.MULTILINE)
    assert "THREADS" in read and read <= set(listed), read - set(listed)
    assert "CUSHIM_TIMEOUT=TIME" in folder.run("cushim", "--help").stdout


@test
def no_name_reaches_the_shell_of_a_gpus_compiler(folder: Folder) -> None:
    require(set(BACKENDS) - {"emu"}, "needs nvcc or hipcc")
    folder.write("a.cu", "")
    folder.write("$(touch x).cu", "")
    for backend in set(BACKENDS) - {"emu"}:
        for words in (["$(touch x).cu"], ["a.cu", "-o", "`touch x`"], ["a.cu", "-DA=$(touch x)"], ["a.cu", "-lm;w"]):
            folder.refuses("through a shell", "cushim-cc", f"--backend={backend}", *words)
    assert "x" not in folder.files()


@test
def what_is_absent_is_never_replaced_silently(folder: Folder) -> None:
    folder.write("a.c", "int main(void) { return 0; }")
    folder.refuses("needs --backend=cuda", "cushim-cc", "-ltoir", "a.c")
    folder.refuses("cushim lacks the library cudnn", "cushim-cc", "a.c", "-lcudnn")
    folder.refuses("cannot run no-such-compiler", "cushim-cc", "-ccbin", "no-such-compiler", "a.c")
    for backend in {"cuda", "hip"} - set(BACKENDS):
        folder.refuses(f"--with-{backend}", "cushim-cc", f"--backend={backend}", "a.c")


@test
def a_full_disk_is_reported(folder: Folder) -> None:
    require(os.access("/dev/full", os.W_OK), "needs /dev/full")
    folder.write("a.cu", printing("1"))
    (folder.path / "full.o").symlink_to("/dev/full")
    folder.refuses("No space left", "cushim-cc", "-c", "a.cu", "-o", "full.o")
    result = folder.refuses("No space left", "cushim-cc", "-MD", "-MF", "full.o", "-c", "a.cu")
    assert "bug" not in result.stderr and folder.files() == ["a.cu", "full.o"], result.stderr
    folder.refuses("cannot write the output: No space left", "sh", "-c", "cushim env >/dev/full")


@test
def a_missing_clang_is_reported_with_the_way_round(folder: Folder) -> None:
    require("simd" in ENGINES and folder.attempt("unshare", "-rm", "true").returncode == 0, "needs LLVM and unshare")
    folder.write("a.cu", printing("1"))
    clang = re.findall(r"^clang +(.*)", folder.attempt("cushim", "info").stdout, re.MULTILINE)[0]
    script = 'mount -t tmpfs none "${0%/*}" && exec cushim run --backend=emu a.cu'
    folder.refuses(
        "is missing; install it again, or use --engine=portable", "unshare", "-rm", "sh", "-c", script, clang
    )


@test
def a_crash_of_the_lowering_names_the_kernel_and_the_way_round(folder: Folder) -> None:
    require("simd" in ENGINES, "needs LLVM")
    # Only a kernel's own passes ask LLVM what an atomic does.
    folder.write("crash.c", "#include <signal.h>\nint LLVMGetAtomicRMWBinOp(void) { return raise(SIGSEGV); }\n")
    folder.write("a.cu", "__global__ void a(int *x) { *x = 1; }\n__global__ void b(int *x) { atomicAdd(x, 1); }\n")
    folder.run("cc", "-shared", "-fPIC", "crash.c", "-o", "crash.so")
    command = ("env", "LD_PRELOAD=./crash.so", "cushim-cc", "--backend=emu", "-c", "a.cu")
    said = folder.refuses("a.cu:2: error: cushim crashed on kernel b(int*)", *command).stderr
    assert "--engine=fiber or --engine=portable may get round it" in said and "a.o" not in folder.files(), said


@test
def a_missing_temporary_folder_is_reported(folder: Folder) -> None:
    folder.write("a.cu", printing("1"))
    folder.environment["TMPDIR"] = str(folder.path / "gone")
    folder.refuses("cannot make a temporary folder in", "cushim-cc", "a.cu")


@test
def an_interrupt_stops_the_compiler_and_removes_its_output(folder: Folder) -> None:
    folder.write("a.c", "")
    folder.write("slow", '#!/bin/sh\nfor output; do :; done\necho half >"$output"\ntouch started\nexec sleep 600\n')
    (folder.path / "slow").chmod(0o755)
    for goal in ("-c", "-link"):
        command = ["cushim-cc", "-ccbin", "./slow", goal, "a.c"]
        with subprocess.Popen(command, cwd=folder.path, env=folder.environment) as process:
            while "started" not in folder.files() and process.poll() is None:
                time.sleep(0.01)
            modes = [stat.S_IMODE(path.stat().st_mode) for path in folder.temporary.iterdir()]
            process.terminate()
            assert process.wait(COMMAND_SECONDS) == -signal.SIGTERM
        (folder.path / "started").unlink()
        assert set(modes) <= {0o700} and folder.files() == ["a.c", "slow"]


main()

"""Each kernel is lowered alone, once, and side by side with others. None of that shows in what is built."""

import fcntl
import os
import select
import shutil
import signal
import subprocess
import time
from pathlib import Path

from harness import COMMAND_SECONDS, CPUS, Folder, main, require, test

COMPILE = ("cushim-cc", "--backend=emu", "-c", "main.cu")


def start(folder: Folder) -> Path:
    folder.environment["CUSHIM_CACHE"] = str(folder.path / "cache")
    return folder.path / "cache"


def entries(cache: Path) -> set[tuple[str, int]]:
    """An entry that is written again has another inode."""
    return {(path.name, path.stat().st_ino) for path in cache.glob("*.unit")}


def build(folder: Folder, *options: str) -> tuple[int, bytes, list[str]]:
    """How many kernels were lowered, the object, and the notes."""
    cache = folder.path / "cache"
    before = entries(cache)
    said = folder.run(*COMPILE, "-v", *options).stderr
    notes = [line for line in said.splitlines() if ": note: kernel" in line]
    return len(entries(cache) - before), (folder.path / "main.o").read_bytes(), notes


def kernels(count: int) -> str:
    return "".join(f"__global__ void k{i}(int *x) {{ x[threadIdx.x] = {i}; }}\n" for i in range(count))


def lower_command(folder: Folder, count: int) -> list[str]:
    """Without clang, which would take longer than all the rest."""
    kernel = "define ptx_kernel void @k{0}(ptr %x) {{\n  store i32 {0}, ptr %x\n  ret void\n}}\n"
    folder.write("k.ll", 'source_filename = "k.cu"\n' + "".join(kernel.format(i) for i in range(count)))
    return [str(Path(shutil.which("cushim-cc") or "").parents[1] / "lib/cushim/libexec/cushim-lower"), "k.ll", "-o"]


# All that clang numbers through a file: lines, strings, types and inline PTX.
NUMBERED = r"""#include <cassert>
__device__ int total;
__device__ int twice(int x) { return 2 * x; }
__global__ void edited(int *x) { *x = 0; EDIT }
__global__ void prints(int *x) { struct { int a, b; } s = {*x, 2}; printf("%d\n", twice(s.a) + s.b + total); }
__global__ void shifts(int *x) { asm("shl.b32 %0, %0, 1;" : "+r"(*x)); __syncthreads(); }
__global__ void asserts(int *x) { assert(!x); }
template <typename F> __global__ void apply(F f) { f(); }
int main() { apply<<<1, 1>>>([] __device__ { total++; }); asserts<<<1, 1>>>(&total); cudaDeviceSynchronize(); }
"""
EDIT = '\n struct { char c; } s = {1}; printf("new %d", s.c);\n asm("not.b32 %0, %0;" : "+r"(*x));\n assert(x);'


@test
def editing_one_kernel_of_a_hundred_lowers_one(folder: Folder) -> None:
    start(folder)
    options = ("-g", "--extended-lambda")
    folder.write("main.cu", NUMBERED.replace("EDIT", "") + kernels(95))
    assert build(folder, *options)[0] == 100
    folder.write("main.cu", NUMBERED.replace("EDIT", EDIT) + kernels(95))
    lowered, _, notes = build(folder, *options)
    assert lowered == 1
    assert len(notes) == 100 and "main.cu:107: note: kernel k94(int*) runs as simd" in notes, notes
    folder.run("cushim-cc", "--backend=emu", "main.o", "-o", "main")
    assert "main.cu:10: void asserts" in folder.attempt("./main").stderr


MOVING = """__device__ void put(int *x, int i)
{
    x[i] = 1;
}
GAP
__global__ void stray(int *x)
{
    __syncthreads();
    put(x, 1 << 28);
}
int main() { int *x; cudaMalloc(&x, 4); stray<<<1, 1>>>(x); cudaDeviceSynchronize(); }
"""


@test
def a_cached_kernel_that_has_moved_gives_the_same_object_and_true_lines(folder: Folder) -> None:
    for options in (("--engine=simd",), ("--check",)):
        start(folder)
        folder.write("main.cu", MOVING.replace("GAP", ""))
        assert build(folder, *options)[0] == 1
        folder.write("main.cu", "\n" * 7 + MOVING.replace("GAP", "\n" * 20000))
        cached = build(folder, *options)
        folder.environment["CUSHIM_CACHE"] = "off"
        assert build(folder, *options) == cached and cached[0] == 0
        folder.run("cushim-cc", "--backend=emu", *options, "main.o", "-o", "main")
        said = folder.attempt("./main").stderr
        assert "main.cu:10" in said and ("--check" not in options or "main.cu:20016" in said), said


@test
def the_key_holds_the_options_the_shapes_the_cpu_and_the_tool(folder: Folder) -> None:
    cache = start(folder)
    folder.write("main.cu", kernels(1) + "void launch() { k0<<<1, SIZE>>>(0); }\n")
    assert [build(folder, "-DSIZE=32", *more)[0] for more in ((), ("-O2",), ("--ftz=true",))] == [1, 0, 1]
    assert build(folder, "-DSIZE=64")[0] == 1

    tool = folder.path / "lower"
    shutil.copy(lower_command(folder, 1)[0], tool)

    def lowered(*options: str) -> int:
        before = entries(cache)
        folder.run(str(tool), "k.ll", "-o", "k.o", *options)
        return len(entries(cache) - before)

    assert [lowered(), lowered(), lowered("--cpu=generic")] == [1, 0, 1]
    with tool.open("ab") as file:
        file.write(b"\0")
    assert lowered() == 1


@test
def damaged_entries_are_made_again_and_no_home_is_no_error(folder: Folder) -> None:
    cache = start(folder)
    folder.write("main.cu", kernels(5))
    _, built, notes = build(folder)
    empty, cut, flipped, swapped, sound = sorted(cache.glob("*.unit"))
    empty.write_bytes(b"")
    cut.write_bytes(cut.read_bytes()[:-1])
    flipped.write_bytes(bytes(byte ^ (at == 200) for at, byte in enumerate(flipped.read_bytes())))
    swapped.write_bytes(sound.read_bytes())
    assert build(folder) == (4, built, notes)
    assert all(not path.stat().st_mode & 0o077 for path in cache.iterdir())
    for home in (str(folder.path / "missing"), "/proc"):
        folder.environment |= {"CUSHIM_CACHE": "", "XDG_CACHE_HOME": "", "HOME": home}
        assert build(folder) == (0, built, notes)


@test
def kernels_keep_the_cache_within_its_size(folder: Folder) -> None:
    cache = start(folder)
    cache.mkdir(0o700)
    large = cache / "cushim-0123456789abcdef.pch"
    with large.open("wb") as sparse:
        sparse.truncate(300 << 20)
    folder.run(*lower_command(folder, 256), "k.o", "--engine=fiber")
    assert not large.exists() and len(entries(cache)) == 256


@test
def processes_that_share_the_cache_build_the_same(folder: Folder) -> None:
    start(folder)
    command = lower_command(folder, 10)
    processes = [subprocess.Popen([*command, f"{i}.o"], cwd=folder.path, env=folder.environment) for i in range(4)]
    assert [process.wait(COMMAND_SECONDS) for process in processes] == [0] * 4
    assert len({(folder.path / f"{i}.o").read_bytes() for i in range(4)}) == 1


@test
def it_borrows_only_makes_tokens_and_returns_them(folder: Folder) -> None:
    require(CPUS > 1, "needs two CPUs")
    folder.environment["CUSHIM_CACHE"] = "off"
    command = lower_command(folder, 20)
    os.mkfifo(folder.path / "fifo")
    fifo = os.open(folder.path / "fifo", os.O_RDWR)
    (reader, writer), (other_reader, other_writer) = os.pipe(), os.pipe()
    # A token comes back behind the others, so with more tokens than jobs their order tells whether any was taken.
    tokens = bytes(range(64))
    objects = set()
    for flags, ends, are_taken in (
        (f" -j65 --jobserver-auth={reader},{writer}", (reader, writer), True),
        (f"s -j65 --jobserver-auth=fifo:{folder.path}/fifo", (fifo, fifo), True),
        (f" -j65 --jobserver-auth={reader},{other_writer}", (reader, writer), False),
        (f" -j1 --jobserver-auth={reader},{writer}", (reader, writer), False),
    ):
        os.write(ends[1], tokens)
        environment = folder.environment | {"MAKEFLAGS": flags}
        passed = (reader, writer, other_writer)
        subprocess.run(
            [*command, "k.o"], cwd=folder.path, env=environment, pass_fds=passed, timeout=COMMAND_SECONDS, check=True
        )
        left = os.read(ends[0], 2 * len(tokens))
        assert sorted(left) == list(tokens) and (left != tokens) == are_taken, (flags, left)
        objects.add((folder.path / "k.o").read_bytes())

    # With no token to be had, it does all on the CPU that it came with.
    folder.environment["MAKEFLAGS"] = f"-j2 --jobserver-auth=fifo:{folder.path}/fifo"
    folder.run(*command, "k.o")
    assert objects == {(folder.path / "k.o").read_bytes()}
    for descriptor in (fifo, reader, writer, other_reader, other_writer):
        os.close(descriptor)


@test
def a_crash_returns_makes_tokens(folder: Folder) -> None:
    require(CPUS > 1, "needs two CPUs")
    os.mkfifo(folder.path / "fifo")
    fifo = os.open(folder.path / "fifo", os.O_RDWR)
    os.write(fifo, b"t")
    flags = f"-j2 --jobserver-auth=fifo:{folder.path}/fifo"
    environment = folder.environment | {"CUSHIM_CACHE": "off", "MAKEFLAGS": flags}
    # Nobody reads its notes, so a worker that writes one stays in its job once the pipe is full.
    reader, writer = os.pipe()
    os.write(writer, bytes(fcntl.fcntl(writer, fcntl.F_GETPIPE_SZ)))
    command = [*lower_command(folder, 20), "k.o", "--patience=0"]
    with subprocess.Popen(command, cwd=folder.path, env=environment, stderr=writer) as process:
        while select.select([fifo], [], [], 0)[0] and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(signal.SIGSEGV)
        os.close(writer)
        with open(reader, "rb") as said:
            assert b"cushim crashed" in said.read()
    assert select.select([fifo], [], [], 0)[0] and os.read(fifo, 2) == b"t"
    os.close(fifo)


@test
def a_long_lowering_reports_its_progress(folder: Folder) -> None:
    start(folder)
    folder.environment["MAKEFLAGS"] = "-j1"
    said = folder.run(*lower_command(folder, 3), "k.o", "--patience=0").stderr
    assert said == "".join(f"k.cu: note: still lowering, with {done} of 3 kernels done\n" for done in (1, 2)), said


SHARING = r"""#include <cstdio>
__device__ const int table[] = {1, 2, 3};
static __device__ int counter;
__shared__ int depth;
__device__ const char *name() { return "name"; }
__device__ int *own() { static int variable; return &variable; }
__device__ int square(int x) { return x * x; }
__device__ int descend(int n) { depth++; return n ? descend(n - 1) * 2 + descend(n - 1) : 1; }
struct Shape { __device__ virtual int sides() { return 4; } };

template <int> __global__ void variables(const void **out)
{
    out[0] = table, out[1] = &counter, out[2] = name(), out[3] = own();
    depth = 0;
    counter += descend(counter ? 2 : 1) + depth;
}
template <int> __global__ void functions(const void **out)
{
    Shape shape;
    out[4] = (void *)square, out[5] = *(void **)&shape;
}
__global__ void calls(const void **out) { counter += ((int (*)(int))out[4])(10); }
__global__ void prints() { printf("%d\n", counter + square(table[counter % 2])); }

int main()
{
    const void **out;
    cudaMallocManaged(&out, 12 * sizeof *out);
    variables<0><<<1, 1>>>(out), functions<0><<<1, 1>>>(out);
    variables<1><<<1, 1>>>(out + 6), functions<1><<<1, 1>>>(out + 6);
    calls<<<1, 1>>>(out), prints<<<1, 1>>>();
    cudaDeviceSynchronize();
    for (int i = 0; i < 6; i++)
        printf("%d", out[i] && out[i] == out[i + 6]);
}
"""


@test
def kernels_agree_on_every_address(folder: Folder) -> None:
    start(folder)
    folder.write("main.cu", SHARING)
    for options in ((), ("-rdc=true", "-Xcompiler", "-fPIC")):
        assert build(folder, *options)[0] == 3
        folder.run("cushim-cc", "--backend=emu", "-shared", "main.o", "-o", "main.so")
        folder.run("cushim-cc", "--backend=emu", "main.o", "-o", "main")
        folder.prints("123\n111111", "./main")
    exported = folder.run("nm", "-g", "main.o").stdout
    assert "thread." not in exported and "import" not in exported, exported


@test
def a_constant_that_names_a_function_ties_no_kernel_to_its_file(folder: Folder) -> None:
    start(folder)
    kernel = "__global__ void k(int *x) { constexpr auto g = f; *x = g(); }\n"
    folder.write("main.cu", "__device__ int f() { return 1; }\n" + kernel)
    assert build(folder)[0] == 1


@test
def a_fault_in_code_that_kernels_share_is_told_once_and_each_time(folder: Folder) -> None:
    start(folder)
    source = "__device__ void missing();\n__device__ void f() { missing(); }\n"
    folder.write("main.cu", source + "__global__ void a() { f(); }\n__global__ void b() { f(); }\n")
    for _ in range(2):
        assert folder.refuses("main.cu:2: error: device code uses missing()", *COMPILE).stderr.count("error:") == 1


@test
def an_object_may_have_more_sections_than_elfs_header_can_count(folder: Folder) -> None:
    filler = r'asm(".macro one\n.pushsection .filler\\@,\"a\"\n.byte 0\n.popsection\n.endm\n.rept %d\none\n.endr");'
    program = '__global__ void k() { printf("ok"); }\nint main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }\n'
    folder.write("main.cu", filler % 66000 + program)
    folder.run(*COMPILE)
    listing = folder.run("objdump", "-t", "main.o").stdout
    assert [line.split()[3] for line in listing.splitlines() if line.endswith("thread._Z1kv")] == [".text"], listing
    assert "cushim_printf" in folder.run("objdump", "-r", "-j", ".text", "main.o").stdout


main()

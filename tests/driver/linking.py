"""All parts of a program share one device, and none of them is NVIDIA's."""

from harness import BACKENDS, ENGINES, SOURCE_READERS, Folder, main, require, test, test_each_frontend
from programs import COUNT

MAKER = 'extern "C" void *make() { void *p; cudaMalloc(&p, 4); cudaMemset(p, 7, 4); return p; }'
TAKER = COUNT + 'extern "C" int take(void *p) { return cudaFree(p); }'
LOADER = """\
#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <stdio.h>
int main(int argc, char **argv)
{
    void *memory, *library = dlopen(argv[argc - 1], RTLD_NOW);
    int (*take)(void *) = dlsym(library, "take"), (*count)(int) = dlsym(library, "count");
    cudaMalloc(&memory, 4);
    printf("%d %d\\n", take(memory), count(5));
}
"""
CTYPES = """\
from ctypes import *
maker, taker = CDLL("./make.so"), CDLL("./take.so")
maker.make.restype = c_void_p
print(taker.take(c_void_p(maker.make())), taker.count(5))"""
PLUGIN = """\
static __global__ void racing(int *total) { *total += 1; }
extern "C" int use(void)
{
    int *leaked;
    cudaMalloc(&leaked, sizeof *leaked);
    cudaMemset(leaked, 0, sizeof *leaked);
    racing<<<1, 64>>>(leaked);
    cudaFuncAttributes before;
    cudaFuncGetAttributes(&before, racing);
    cudaFuncSetAttribute(racing, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
    return before.maxDynamicSharedSizeBytes;
}
"""
RELOADER = """\
#include <dlfcn.h>
#include <stdio.h>
int main(void)
{
    for (int round = 0; round < 3; round++) {
        void *library = dlopen("./plugin.so", RTLD_NOW);
        int (*use)(void) = dlsym(library, "use");
        printf("%d ", use());
        dlclose(library);
    }
}
"""
CRASH = """\
static __global__ void stray(int *p) { *p = 1; }
extern "C" void CRASH(int device) { cudaSetDevice(device); stray<<<1, 1>>>(nullptr); cudaDeviceSynchronize(); }
"""
# It has a function of libbacktrace's name, as a program with its own copy would.
CRASHER = """\
#include <dlfcn.h>
void first(int);
void backtrace_create_state(void) {}
int main(int argc, char **argv)
{
    first(0);
    if (argc > 1)
        ((void (*)(int))dlsym(dlopen(argv[1], RTLD_NOW), "second"))(1);
}
"""
CALLER = "int count(int), vendor(void);\nint main(void) { return count(1) - 1 + vendor(); }\n"
EXEC = ("cushim", "exec", "--")
STATIC_RUNTIME = ("-lcudart_static", "-lstdc++", "-lm")


def toolkit(folder: Folder) -> str:
    return folder.run(*EXEC, "printenv", "CUDA_HOME").stdout.strip()


def compile_parts(folder: Folder) -> None:
    for name, content in (("make.cu", MAKER), ("take.cu", TAKER), ("load.c", LOADER)):
        folder.write(name, content)
    folder.run("cushim-cc", "-c", "make.cu", "take.cu", "load.c")


@test_each_frontend
def libraries_loaded_at_run_time_share_one_device(folder: Folder) -> None:
    compile_parts(folder)
    # Through the driver, and then as CMake links: by the host's compiler, each part with the static runtime.
    for linker, libraries in ((["cushim-cc"], ()), ([*EXEC, "cc"], (f"-L{toolkit(folder)}/lib64", *STATIC_RUNTIME))):
        folder.run(*linker, "-shared", "make.o", *libraries, "-o", "make.so")
        folder.run(*linker, "-shared", "take.o", *libraries, "-o", "take.so")
        folder.run(*linker, "load.o", *libraries, "-ldl", "-o", "load")
        assert not folder.prints("0 5\n", "python3", "-c", CTYPES).stderr
        assert not folder.prints("0 5\n", "./load", "./take.so").stderr
    folder.run("cushim", "record", "-o", "trace", "--", "./load", "./take.so")
    assert ", 0 differ" in folder.run("cushim", "verify", "trace", "--", "./load", "./take.so").stdout

    folder.run("cc", "load.o", f"-L{toolkit(folder)}/lib64", *STATIC_RUNTIME, "-ldl", "-o", "load")
    assert "the program has a copy of the runtime to itself" in folder.run("./load", "./take.so").stderr


@test
def a_closed_library_leaves_nothing_behind(folder: Folder) -> None:
    folder.write("plugin.cu", PLUGIN)
    folder.write("reload.c", RELOADER)
    folder.run("cc", "reload.c", "-ldl", "-o", "reload")
    for engine in SOURCE_READERS:
        folder.run("cushim-cc", f"--engine={engine}", "-shared", "plugin.cu", "-o", "plugin.so")
        folder.prints("49152 " * 3, "./reload")
    if "fiber" in ENGINES:
        folder.run("cushim-cc", "--check", "-shared", "plugin.cu", "-o", "plugin.so")
        result = folder.refuses("race at plugin.cu:1", "./reload")
        assert result.stdout == "49152 " * 3 and "leak at plugin.cu:5" in result.stderr, result


@test
def crashes_have_their_lines_in_static_programs_and_in_libraries_loaded_later(folder: Folder) -> None:
    for name, content in (("first.cu", CRASH), ("second.cu", f"\n{CRASH}"), ("main.c", CRASHER)):
        folder.write(name, content)
    folder.run("cushim-cc", "--backend=emu", "-DCRASH=first", "-Xcompiler=-gdwarf-5", "-c", "first.cu", "main.c")
    folder.run("cushim-cc", "--backend=emu", "-DCRASH=second", "-shared", "second.cu", "-o", "second.so")
    for options, arguments, sites in (
        (["-Xcompiler=-static"], [], ["first.cu:1"]),
        ([], ["./second.so"], ["first.cu:1", "second.cu:2"]),
    ):
        folder.run("cushim-cc", "--backend=emu", *options, "first.o", "main.o")
        said = folder.run("env", "PATH=", "CUSHIM_DEVICES=2", "./a.out", *arguments).stderr.splitlines()
        assert [line.partition(": error: ")[0] for line in said] == sites, said
        assert all("in kernel stray(int*)" in line for line in said), said


@test
def a_program_is_never_half_nvidias(folder: Folder) -> None:
    folder.write("count.cu", COUNT)
    folder.write("main.c", CALLER)
    folder.write("nvidia/vendor.c", "int vendor(void) { return 0; }\n")
    folder.write("gpu.c", "void __cudaRegisterFatBinary(void);\nvoid vendor(void) { __cudaRegisterFatBinary(); }\n")
    folder.run("cushim-cc", "-c", "count.cu", "main.c", "gpu.c", "nvidia/vendor.c")
    for name in ("cudart", "cudnn"):
        folder.run("cc", "-shared", "vendor.o", "-o", f"nvidia/lib{name}.so")
    link = ("cc", "main.o", "count.o", "-Lnvidia", "-Wl,-rpath,$ORIGIN/nvidia")

    folder.refuses("nvidia/libcudnn.so is NVIDIA's", *EXEC, *link, "-lcudnn", "-lcudart")
    folder.refuses("nvidia/libcudart.so is NVIDIA's", *EXEC, *link, "nvidia/libcudart.so")
    folder.refuses("nvidia/libcudnn.so is NVIDIA's", "cushim-cc", "main.o", "count.o", "nvidia/libcudnn.so")
    folder.refuses("gpu.o was compiled for a GPU", "cushim-cc", "main.o", "count.o", "gpu.o")

    # A Makefile's own -L gives way to ours.
    folder.write("options", "vendor.o '-lcudart' -lstdc++")
    folder.run(*EXEC, *link, "@options")
    assert not folder.run("./a.out").stderr

    folder.run(*link, "-lcudnn", f"-L{toolkit(folder)}/lib64", *STATIC_RUNTIME)
    assert "libcudnn.so is loaded beside the emulator" in folder.run("./a.out").stderr


@test
def a_link_for_the_gpu_gets_the_taps(folder: Folder) -> None:
    require("cuda" in BACKENDS, "needs nvcc")
    folder.write("load.c", LOADER)
    command = 'cc -I"$CUDA_HOME/include" load.c -L"$(dirname "$(command -v nvcc)")/../lib64" -lcudart_static -ldl -lrt'
    folder.run("cushim", "exec", "--backend=cuda", "--", "sh", "-c", command)
    assert " T __wrap_cudaMalloc\n" in folder.run("nm", "a.out").stdout


main()

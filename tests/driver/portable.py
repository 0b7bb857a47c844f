"""The portable engine names what it lacks at the user's line, and keeps to one compiler's rules for the rest."""

import shutil

from harness import Folder, main, require, test

COMPILE = ("cushim-cc", "--engine=portable")

STEPPED_SCAN = """#include <cstdio>
__managed__ int sums[32];
__global__ void scan() {
    __shared__ int cells[48];
    volatile int *shared = cells + 16;
    int t = threadIdx.x;
    shared[t % 16 - 16] = 0;
    shared[t] = t;
    for (int step = 1; step < 32; step *= 2)
        shared[t] += shared[t - step];
    sums[t] = shared[31 - t];
}
int main() {
    scan<<<1, 32>>>();
    cudaDeviceSynchronize();
    printf("%d %d\\n", sums[0], sums[21]);
}
"""

BOTH_SIDES = """#include <cassert>
#include <cstdio>
struct Pool {
    __host__ __device__ int malloc(int bytes) { return bytes + 1; }
};
__host__ __device__ void speak(const char *side, int value) {
    int *cell = (int *)std::malloc(sizeof(int));
    *cell = Pool().malloc(value);
    ::printf("%s %d\\n", side, *cell);
    free(cell);
    assert(value < 5);
}
__global__ void kernel(int value) { speak("device", value); }
int main() {
    speak("host", 1);
    kernel<<<1, 1>>>(5);
    printf("%s\\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
"""


@test
def what_it_cannot_build_is_named(folder: Folder) -> None:
    folder.write("ptx.h", '\n__device__ void leave() {\n  asm("" ::: "memory");\n  asm volatile("exit;");\n}\n')
    folder.write(
        "a.cu", '#include "ptx.h"\n__global__ void child() {}\n__global__ void parent() { child<<<1, 1>>>(); }\n'
    )
    errors = folder.refuses("ptx.h:4: error: the portable engine lacks inline PTX", *COMPILE, "-c", "a.cu").stderr
    assert "a.cu:3: error: the portable engine lacks launches from device code" in errors
    assert errors.count("error") == 2
    assert folder.files() == ["a.cu", "ptx.h"]
    folder.refuses("lacks --target", *COMPILE, "--target=aarch64-linux-gnu", "-c", "a.cu")


@test
def a_test_of_the_architecture_is_a_warning(folder: Folder) -> None:
    folder.write("a.cu", "// __CUDA_ARCH__\n#if __CUDA_ARCH__ >= 700\n#error\n#endif\n")
    assert "a.cu:2: warning: the portable engine lacks __CUDA_ARCH__" in folder.run(*COMPILE, "-c", "a.cu").stderr
    assert not folder.run(*COMPILE, "-w", "-c", "a.cu").stderr


@test
def volatile_assignments_run_in_step_with_a_warning(folder: Folder) -> None:
    folder.write("a.cu", STEPPED_SCAN)
    assert "a.cu:10: warning: warp-synchronous volatile code" in folder.run(*COMPILE, "a.cu").stderr
    folder.prints("496 55\n", "./a.out")


@test
def the_c_library_follows_the_side_that_calls_it(folder: Folder) -> None:
    folder.write("a.cu", BOTH_SIDES)
    assert not folder.run(*COMPILE, "-Xcompiler", "-Wall,-Wextra", "a.cu").stderr
    assert "value < 5" in folder.prints("host 2\ndevice 6\ncudaErrorAssert\n", "./a.out").stderr


@test
def clang_serves_as_its_compiler_too(folder: Folder) -> None:
    compiler = shutil.which("clang++-19") or shutil.which("clang++")
    require(compiler, "no clang++")
    folder.write("a.cu", STEPPED_SCAN)
    folder.run(*COMPILE, "-ccbin", str(compiler), "a.cu")
    folder.prints("496 55\n", "./a.out")


@test
def a_kernel_called_as_a_function_stops_the_program(folder: Folder) -> None:
    folder.write("a.cu", "__global__ void kernel() {}\nint main() { kernel(); }\n")
    folder.run(*COMPILE, "a.cu")
    result = folder.attempt("./a.out")
    assert result.returncode != 0
    assert "kernel was called without a configuration" in result.stderr


@test
def broken_sources_get_the_compilers_message(folder: Folder) -> None:
    for text in (
        "__global__ void k(",
        "__global__ void k() { for (",
        "__shared__ int",
        "int a = k<<<1, 1",
        "} __device__ ]",
    ):
        folder.write("a.cu", f"\n{text}\n")
        folder.refuses("a.cu:2", *COMPILE, "-c", "a.cu")


main()

"""With clang and -rdc, the link makes the simd code of kernels that call other files, however the objects get there."""

from harness import ENGINES, Folder, main, require, test

# Each file has a variable and a function of the same name, and the callee synchronises and calls back.
LIBRARY = """\
static __device__ int count = 10;
static __device__ int twice(int x) { return 2 * x; }
__device__ int (*chosen)(int) = twice;
__device__ int back(int x);
__device__ int sum(int x) {
    __shared__ int total;
    total = 0;
    __syncthreads();
    atomicAdd(&total, back(__shfl_xor_sync(~0u, x, 1)));
    __syncthreads();
    return total + count;
}
"""
PROGRAM = """\
#include <cstdio>
static __device__ int count;
static __device__ int twice(int x) { return 3 * x; }
extern __device__ int (*chosen)(int);
__device__ int sum(int x);
__device__ int back(int x) { return chosen(x); }
__global__ void choose() { chosen = twice; }
__global__ void add() {
    __shared__ int own[64];
    own[threadIdx.x] = threadIdx.x;
    int total = sum(threadIdx.x);
    if (!threadIdx.x) printf("%s %d ", "sum", total + own[63]), count++;
}
int main() {
    add<<<1, 64>>>();
    choose<<<1, 1>>>();
    add<<<1, 64>>>();
    int launches;
    cudaMemcpyFromSymbol(&launches, count, sizeof launches);
    printf("%d", launches);
}
"""


def compile_both(folder: Folder, *library_options: str) -> None:
    require("simd" in ENGINES, "the simd engine is not built")
    folder.write("library.cu", LIBRARY)
    folder.write("main.cu", PROGRAM)
    folder.run("cushim-cc", "-dc", "-Xcompiler", "-fPIC", "library.cu", *library_options)
    folder.run("cushim-cc", "-dc", "main.cu")


def runs_as_simd(folder: Folder, *inputs: str) -> bool:
    folder.run("cushim-cc", "--backend=emu", *inputs, "-o", "main")
    folder.environment["CUSHIM_WARN_FIBERS"] = "1"
    return "run on fibers" not in folder.prints("sum 4105 sum 6121 2", "./main").stderr


@test
def objects_archives_and_an_earlier_device_link_all_serve(folder: Folder) -> None:
    compile_both(folder)
    assert runs_as_simd(folder, "main.o", "library.o")
    assert "cushim_kept_code" not in folder.run("readelf", "-SW", "main").stdout

    folder.write("unused.cu", "__device__ int sum(int) { return 0; }\n")
    folder.run("cushim-cc", "-dc", "unused.cu")
    folder.run("ar", "rcs", "libparts.a", "library.o", "unused.o")
    assert runs_as_simd(folder, "main.o", "-L.", "-lparts")

    # Passed this way, the objects are the linker's alone to see.
    assert not runs_as_simd(folder, "-Xlinker", "main.o,library.o", "libparts.a")
    folder.run("cushim-cc", "-dlink", "main.o", "library.o", "-o", "link.o")
    assert runs_as_simd(folder, "link.o", "-Xlinker", "main.o,library.o")


@test
def a_callee_without_simd_code_leaves_the_kernel_on_fibers(folder: Folder) -> None:
    compile_both(folder, "-G")
    assert not runs_as_simd(folder, "main.o", "library.o")


main()

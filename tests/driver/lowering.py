"""What the simd engine takes, what it leaves to fibers and why, and what the lowering refuses at the user's line."""

import re

from harness import ENGINES, Folder, main, require, test

CHOICES = """\
__global__ void plain(float *x, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) x[i] *= 2; }
__global__ void leaves_early(int *x, int n) { if (threadIdx.x < n) *x = __shfl_xor_sync(~0u, x[threadIdx.x], 1); }
__global__ void scattered(int *x, int n) { for (int i = threadIdx.x; i < n; i += 64) x[i]++, __syncthreads(); }
__global__ void retries(int *x) {
    int old = *x, seen;
    do seen = old, old = atomicCAS(x, seen, seen * 3); while (old != seen);
}
__global__ void draws(int *x, int n) { for (int i; (i = atomicAdd(x, 1)) < n;) x[1 + i] = i; }
__global__ void locks(int *x) { while (atomicCAS(x, 0, 1)) {} }
__global__ void meets(int *x) {
    if (x[threadIdx.x]) x[32] = __ballot_sync(~0u, x[33]);
    else atomicAdd(x, __ballot_sync(~0u, x[34]));
}
__global__ void meets_later(int *x) { if (threadIdx.x < 16) __syncwarp(); x[threadIdx.x]++; __syncwarp(); }
__device__ int descend(int n) { __syncthreads(); return n ? n * descend(n - 1) - descend(n / 2) : 1; }
__global__ void recurses(int *x) { *x = descend(*x); }
__global__ void fences(int *x) { while (!*x) __threadfence(); }
"""

# Loops that are proved to end by themselves.
NO_WAITS = """\
#include <cuda_fp16.h>
#define EACH for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
__device__ void maximum(int *cell, float value) {
    for (int old = *cell, seen; value > __int_as_float(old);)
        if (seen = old, old = atomicCAS(cell, seen, __float_as_int(value)), old == seen) break;
}
__global__ void tallies(int *x, int n) { EACH atomicAdd(&x[x[i]], 1); }
__global__ void compacts(int *x, int n) { EACH if (x[i]) x[atomicAdd(x, 1)] = i; }
__global__ void retries(int *x, int n) { EACH for (int j = x[i]; j < x[i + 1]; j++) maximum(x + j, i); }
__global__ void adds_halves(__half *x, int n) { EACH atomicAdd(x, x[i]); }
__global__ void reduces(volatile int *x, int n) { for (; n; n /= 2) x[threadIdx.x] += x[threadIdx.x + n]; }
"""

# One kernel in blocks of sizes that are known only at run time, so that each of its versions runs.
SHAPES = """\
#include <cstdio>
__global__ void mirror(int *out) {
    __shared__ int ranks[1024];
    int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int threads = blockDim.x * blockDim.y * blockDim.z;
    ranks[rank] = threadIdx.x + 1000 * threadIdx.y + 1000000 * threadIdx.z;
    __syncthreads();
    out[rank] = ranks[threads - 1 - rank];
}
int main() {
    int *out, launches = 0, wrong = 0;
    cudaMallocManaged(&out, 1024 * sizeof *out);
    for (int x = 1; x <= 96; x++)
        for (int y = 1; y <= 12; y++)
            for (int z = 1; z <= 4 && x * y * z <= 1024; z++, launches++) {
                mirror<<<1, dim3(x, y, z)>>>(out);
                cudaDeviceSynchronize();
                for (int rank = 0, last = x * y * z - 1; rank <= last; rank++)
                    wrong += out[last - rank] != rank % x + 1000 * (rank / x % y) + 1000000 * (rank / x / y);
            }
    printf("%d %d\\n", launches > 3000, wrong);
}
"""

# Lanes 16 to 31 wrap round to the start of an array with 2^32 elements.
WRAPS = """\
#include <cstdio>
__global__ void mark(char *ring, unsigned start) { ring[start + threadIdx.x] = 1 + threadIdx.x; }
int main() {
    char *ring, ends[2];
    if (cudaMalloc(&ring, (1ull << 32) + 64) != cudaSuccess) return 1;
    mark<<<1, 32>>>(ring, -16);
    cudaMemcpy(&ends[0], ring + 15, 1, cudaMemcpyDeviceToHost);
    cudaMemcpy(&ends[1], ring + (1ull << 32) + 15, 1, cudaMemcpyDeviceToHost);
    printf("%d %d\\n", ends[0], ends[1]);
}
"""

# Half of the lanes would meet the others at the second shuffle, but those stay at a vote.
CROSSES = """\
__global__ void cross(int *x) {
    if (threadIdx.x < 16) *x = __shfl_sync(~0u, threadIdx.x, 0);
    else *x = __ballot_sync(~0u, x[1]) + __shfl_sync(~0u, threadIdx.x, 1);
}
int main() {
    int *x;
    cudaMalloc(&x, 8);
    cross<<<1, 32>>>(x);
    return cudaDeviceSynchronize() == cudaSuccess;
}
"""


def require_simd() -> None:
    require("simd" in ENGINES, "built without LLVM")


@test
def loops_that_cannot_wait_do_not_yield(folder: Folder) -> None:
    require("simd" in ENGINES, "needs LLVM")
    for source, yields in (NO_WAITS, False), (CHOICES, True):
        folder.write("loops.cu", source)
        folder.run("cushim-cc", "--backend=emu", "-c", "loops.cu")
        assert ("cushim_spin" in folder.run("nm", "loops.o").stdout) == yields


@test
def verbose_names_each_kernels_engine_and_the_reason(folder: Folder) -> None:
    require_simd()
    folder.write("a.cu", CHOICES)
    said = folder.run("cushim-cc", "--backend=emu", "--verbose", "-c", "a.cu").stderr
    notes = dict(re.findall(r"^a\.cu:\d+: note: kernel (\w+)\(.*?\) runs (.*)$", said, re.MULTILINE))
    assert notes == {
        "plain": "as simd",
        "leaves_early": "as simd",
        "scattered": "as simd",
        "retries": "as simd",
        "draws": "as simd",
        "locks": "as simd",
        "fences": "as simd",
        "meets": "as simd",
        "meets_later": "as simd",
        "recurses": "as simd",
    }, said


@test
def the_compilers_own_vectors_run_as_simd(folder: Folder) -> None:
    require_simd()
    folder.write(
        "a.cu",
        """#include <cstdio>
typedef int Four __attribute__((ext_vector_type(4)));
typedef short Shorts __attribute__((vector_size(8)));
__managed__ Four values[64];
__managed__ long long sums[64];
__global__ void turn() {
    int t = threadIdx.x;
    Four v = values[t] + t;
    for (int i = 0; i < t % 3; i++) v = v.yzwx * 2;
    v[t % 4] += 1;
    __syncthreads();
    values[63 - t] = v;
    sums[t] = (long long)(__builtin_convertvector(v, Shorts) + (Shorts)sums[t]);
}
int main() {
    values[5] = Four{1, 2, 3, 4};
    sums[5] = 0x1000200030004;
    turn<<<1, 64>>>();
    cudaDeviceSynchronize();
    printf("%d %d %d %d %llx", values[58].x, values[58].y, values[58].z, values[58].w, sums[5]);
}
""",
    )
    folder.environment["CUSHIM_WARN_FIBERS"] = "1"
    assert not folder.prints("32 37 24 28 1d001a00280024", "cushim", "run", "--backend=emu", "a.cu").stderr


@test
def lanes_that_wait_at_different_warp_functions_fail_the_launch(folder: Folder) -> None:
    require_simd()
    folder.write("a.cu", CROSSES)
    said = folder.run("cushim", "run", "--backend=emu", "a.cu").stderr
    assert re.search(r"a\.cu:[23]: .*deadlock: ", said), said


@test
def every_block_shape_gets_its_indices(folder: Folder) -> None:
    require_simd()
    folder.write("a.cu", SHAPES)
    folder.prints("1 0\n", "cushim", "run", "--backend=emu", "a.cu")


@test
def an_index_may_wrap_within_a_warp(folder: Folder) -> None:
    require_simd()
    folder.write("a.cu", WRAPS)
    folder.prints("32 0\n", "cushim", "run", "--backend=emu", "a.cu")


@test
def what_no_gpu_could_build_is_refused_at_its_line(folder: Folder) -> None:
    require_simd()
    folder.write("undefined.cu", "__device__ int elsewhere(int);\n__global__ void k(int *x) { *x = elsewhere(1); }\n")
    folder.write("large.cu", "\n__global__ void k(int *x) { __shared__ int s[12289]; s[*x] = 1; *x = s[x[1]]; }\n")
    command = ("cushim-cc", "--backend=emu", "-c")
    folder.refuses("undefined.cu:2: error: device code uses elsewhere(int)", *command, "undefined.cu")
    folder.refuses("large.cu:2: error: kernel k(int*) uses 49156 bytes of static shared memory", *command, "large.cu")
    assert folder.files() == ["large.cu", "undefined.cu"]


@test
def a_file_local_kernel_keeps_its_name_under_rdc(folder: Folder) -> None:
    require_simd()
    folder.write(
        "a.cu",
        "static __global__ void k(int) { __trap(); }\nint main() { k<<<1, 1>>>(1); cudaStreamSynchronize(0); }\n",
    )
    said = folder.run("cushim", "run", "--backend=emu", "-rdc=true", "a.cu").stderr
    assert "k(int)" in said and "__intern__" not in said, said


@test
def kernels_and_later_host_code_share_a_static_variable_under_rdc(folder: Folder) -> None:
    require_simd()
    folder.write(
        "a.cu",
        """#include <cstdio>
static __constant__ int value;
__global__ void show() { printf("%d", value); }
int main() { cudaMemcpyToSymbol(value, "*\\0\\0", 4); show<<<1, 1>>>(); cudaDeviceSynchronize(); }
""",
    )
    folder.prints("42", "cushim", "run", "--backend=emu", "-rdc=true", "a.cu")


@test
def a_shuffle_may_be_given_a_variable_that_only_its_source_has_set(folder: Folder) -> None:
    require_simd()
    folder.write(
        "a.cu",
        """#include <cstdio>
__managed__ unsigned total, last;
__global__ void reserve() {
    unsigned first;
    if (threadIdx.x % 32 == 0) first = atomicAdd(&total, 32);
    atomicMax(&last, __shfl_sync(~0u, first, 0));
}
int main() { reserve<<<1, 64>>>(); cudaDeviceSynchronize(); printf("%u %u", total, last); }
""",
    )
    folder.prints("64 32", "cushim", "run", "--backend=emu", "a.cu")


@test
def math_that_only_a_builtin_names_is_found(folder: Folder) -> None:
    require_simd()
    folder.write(
        "a.cu",
        '#include <cstdio>\n__global__ void k(float x) { printf("%.4f\\n", __builtin_erfcf(x)); }\n'
        "int main() { k<<<1, 1>>>(0.5f); cudaDeviceSynchronize(); }\n",
    )
    folder.prints("0.4795\n", "cushim", "run", "--backend=emu", "a.cu")


main()

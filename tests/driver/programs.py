"""CUDA sources that several tests build."""

# A function `int count(int threads)`, which returns how many threads ran.
COUNT = """\
static __global__ void add_one(int *total) { atomicAdd(total, 1); }
extern "C" int count(int threads)
{
    int *total, result = -1;
    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    add_one<<<1, threads>>>(total);
    cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
    return result;
}
"""


def printing(expression: str, preamble: str = "") -> str:
    """A program whose kernel prints an integer expression."""
    return f"""\
#include <cstdio>
{preamble}
__global__ void show() {{ printf("%d\\n", (int)({expression})); }}
int main() {{ show<<<1, 1>>>(); return cudaDeviceSynchronize(); }}
"""

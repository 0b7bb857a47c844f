// A program to step through and to count the lines of. Tests find a line by the name in its comment.
#include <cstdio>

constexpr int threads = 64, blocks = 512;

__device__ int factor = 3;

__host__ __device__ int scaled(int value, int by)
{
    return value * by; // scale
}

__global__ void mirror(int *out)
{
    __shared__ int tile[threads];
    extern __shared__ float halves[];
    int mine = threadIdx.x;              // start
    tile[mine] = scaled(mine, factor);   // call
    halves[mine] = mine / 2.0f;          // halve
    __syncthreads();                     // barrier
    int seen = tile[threads - 1 - mine]; // read
    if (mine < 5)
        seen += 1000; // few
    if (seen < 0)
        seen = 0; // never
    out[blockIdx.x * blockDim.x + mine] = seen;
}

int main()
{
    int *out, first = 0;
    cudaMalloc(&out, blocks * threads * sizeof *out);
    mirror<<<blocks, threads, threads * sizeof(float)>>>(out); // launch
    cudaMemcpy(&first, out, sizeof first, cudaMemcpyDeviceToHost);
    printf("%d\n", scaled(first, 1));
    cudaFree(out);
}

// The rarer functions of the device runtime: boxes, launches from a buffer, and a grid as a group.
#include <cstdio>

enum { SIDE = 4, CELLS = SIDE * SIDE * SIDE };

__global__ void child(int *out, short step, long long start)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = start + step * threadIdx.x;
}

__global__ void parent(char *from, char *to, int *out)
{
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = {from, SIDE, SIDE, SIDE}, copy.dstPtr = {to, SIDE, SIDE, SIDE};
    copy.srcPos = {1, 0, 2}, copy.dstPos = {0, 1, 1}, copy.extent = {3, 2, 2};
    copy.kind = cudaMemcpyDeviceToDevice;
    int filled = cudaMemset3DAsync(copy.dstPtr, 99, {SIDE, SIDE - 1, SIDE - 1});
    int copied = cudaMemcpy3DAsync(&copy);

    struct parameters {
        int *out;
        short step;
        long long start;
    } *buffer = (parameters *)cudaGetParameterBuffer(alignof(parameters), sizeof(parameters));
    *buffer = {out, 3, 100};
    int launched = cudaLaunchDevice((void *)child, buffer, dim3(2), dim3(2), 0, nullptr);

    cudaFuncCache cache;
    int asked = cudaDeviceGetCacheConfig(&cache);
    printf("statuses %d %d %d %d, cache %d\n", filled, copied, launched, asked, cache);
}

__global__ void rotate(int *values)
{
    unsigned long long grid = cudaCGGetIntrinsicHandle(cudaCGScopeGrid);
    int count = gridDim.x * blockDim.x, rank = blockIdx.x * blockDim.x + threadIdx.x;
    values[rank] = rank;
    for (int round = 0; round < 3; round++) {
        cudaCGSynchronize(grid, 0);
        int next = values[(rank + blockDim.x) % count];
        cudaCGSynchronize(grid, 0);
        values[rank] = next;
    }
}

int main()
{
    char *from, *to;
    int *out;
    cudaMallocManaged(&from, CELLS);
    cudaMallocManaged(&to, CELLS);
    cudaMallocManaged(&out, 256 * sizeof *out);
    for (int i = 0; i < CELLS; i++)
        from[i] = 1 + i, to[i] = -1;
    parent<<<1, 1>>>(from, to, out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < CELLS; i++)
        printf("%3d%c", to[i], (i + 1) % (SIDE * SIDE) ? ' ' : '\n');
    printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);

    void *arguments[] = {&out};
    printf("%s\n", cudaGetErrorName(cudaLaunchCooperativeKernel((void *)rotate, 4, 64, arguments)));
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("%d %d %d\n", out[0], out[63], out[64]);
}

// Bugs that show only if a warp's lanes run apart, which is why --check chooses fibers.
__global__ void free_too_soon(int *out)
{
    __shared__ int *common;
    if (threadIdx.x == 0)
        common = new int(1);
    __syncthreads();
    out[threadIdx.x] = *common; // error: use-after-free
    if (threadIdx.x == 0)
        delete common;
}

int main()
{
    int *out;
    cudaMalloc(&out, 32 * sizeof *out);
    free_too_soon<<<1, 32>>>(out);
    cudaDeviceSynchronize();
    cudaFree(out);
}

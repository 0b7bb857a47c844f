// A kernel for printing_reader.c to follow.
#include <cstdio>

extern "C" void print_events(const void *base);

__global__ void spread(int *out)
{
    if (threadIdx.x % 32 < 3)
        out[2 * threadIdx.x] = 7; // store
    __threadfence();              // fence
    __syncwarp();                 // collective
    __syncthreads();              // barrier
}

int main()
{
    int *out;
    cudaMalloc(&out, 66 * sizeof *out);
    print_events(out);
    spread<<<1, 64>>>(out);
    cudaDeviceSynchronize();
    cudaFree(out);
}

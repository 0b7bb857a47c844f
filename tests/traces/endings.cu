// Two launches, and then the end that PLANT names.
#include "plant.h"

#include <signal.h>
#include <unistd.h>

__global__ void fill(int *data, int shift)
{
    (data - shift)[threadIdx.x]++;
}

int main()
{
    int *data;
    cudaMalloc(&data, 32 * sizeof *data);
    int shift = planted("stray") ? PLANT_DISTANCE : 0;
    fill<<<1, 32>>>(data + shift, shift);
    fill<<<1, 32>>>(planted("fault") ? nullptr : data, 0);
    cudaError_t error = cudaDeviceSynchronize();
    if (planted("abort"))
        abort();
    if (planted("crash"))
        raise(SIGSEGV);
    if (planted("kill"))
        raise(SIGKILL);
    if (planted("interrupt")) {
        kill(getppid(), SIGTERM);
        pause();
    }
    if (planted("_exit"))
        _exit(3);
    return planted("134") ? 134 : error;
}

// Host code crashes on device memory whenever and wherever it runs, and not on managed or pinned memory.
#include "parts/apart.h"
#include <sys/mman.h>
#include <thread>

__global__ void count(int *data) { ++*data; }

void read_it(void *data) { printf("%d ", *(volatile int *)data); }

int *counted(int rounds)
{
    int *data = on_device<int>(1);
    for (int i = 0; i < rounds; i++) {
        count<<<1, 1>>>(data);
        cudaDeviceSynchronize();
    }
    return data;
}

// As on a CPU that has none.
void use_up_protection_keys()
{
    while (pkey_alloc(0, 0) >= 0) {
    }
}

#define TRY(...) apart(#__VA_ARGS__, [] { __VA_ARGS__; })

int main()
{
    TRY(read_it(counted(0)));
    TRY(*(volatile int *)counted(100) = 1);
    TRY(read_it(on_device<int>(4 << 20) + (3 << 20)));
    TRY(std::thread(read_it, counted(1)).join());
    TRY(cudaLaunchHostFunc(0, read_it, counted(1)));
    TRY(int *data; cudaMallocAsync(&data, 4, 0); cudaStreamSynchronize(0); read_it(data));
    TRY(int ends[2]; printf("%d ", pipe(ends)); printf("%d ", (int)write(ends[1], counted(1), 4)));
    TRY(int *data; cudaMallocManaged(&data, 4); *data = 4; count<<<1, 1>>>(data); cudaDeviceSynchronize(); read_it(data));
    TRY(int *data; cudaMallocHost(&data, 4); *data = 4; count<<<1, 1>>>(data); cudaDeviceSynchronize(); read_it(data));
    TRY(use_up_protection_keys(); read_it(counted(0)));
    TRY(use_up_protection_keys(); read_it(counted(3)));
    TRY(use_up_protection_keys(); int *data = counted(3); fetch(data); read_it(data));
    TRY(use_up_protection_keys(); int *data = counted(0); cudaMemset(data, 0, 4); count<<<1, 1>>>(data); printf("%d ", fetch(data)));
}

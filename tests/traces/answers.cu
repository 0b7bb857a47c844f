// Library results that stand among sentinels, or come back in the host's own memory.
#include "plant.h"

#include <cublas_v2.h>

enum { COUNT = 64 };

static float *filled(float first, float rest)
{
    float host[COUNT], *device;
    for (int i = 0; i < COUNT; i++)
        host[i] = i ? rest : first;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    return device;
}

int main()
{
    const float factor = 3;
    float product;
    int place;
    cublasHandle_t handle;
    cublasCreate(&handle);
    cublasSscal(handle, COUNT, &factor, filled(1 + planted("cublasSscal"), 1e6f), 1);
    cublasSaxpy(handle, COUNT, &factor, filled(1 + planted("cublasSaxpy"), 1), 1, filled(0, 1e30f), 1);
    cublasSdot(handle, COUNT, filled(1 + planted("cublasSdot"), 1), 1, filled(1, 1), 1, &product);
    cublasIsamax(handle, COUNT, filled(1 + 2 * planted("cublasIsamax"), 2), 1, &place);
    return cudaDeviceSynchronize();
}

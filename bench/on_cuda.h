// The CUDA back end of bench.h.
#pragma once

#include <cuda_runtime.h>

#include <cstdio>
#include <cstdlib>

inline void check(cudaError_t status)
{
    if (status == cudaSuccess)
        return;
    std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(status));
    std::exit(1);
}

inline void *allocate(size_t bytes)
{
    void *array;
    check(cudaMalloc(&array, bytes));
    return array;
}

inline void upload(void *array, const void *from, size_t bytes)
{
    check(cudaMemcpy(array, from, bytes, cudaMemcpyHostToDevice));
}

inline void download(void *to, const void *array, size_t bytes)
{
    check(cudaMemcpy(to, array, bytes, cudaMemcpyDeviceToHost));
}

inline void clear(void *array, size_t bytes)
{
    check(cudaMemset(array, 0, bytes));
}

inline void finish()
{
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
}

#define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)

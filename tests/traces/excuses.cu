// Gross errors in places where rounding or the order of atomics might be blamed, and sums that really cancel.
#include "plant.h"

#include <cfloat>

enum { SENTINELS = 1, SCALES, SLIGHT, INDEX, NEGATIVE, BITS, MINIMUM, EXCHANGE, MIRROR, REORDERED, BESIDE };
enum { COUNT = 256, FEW = 20, TERMS = 16 };

template <class T> __global__ void relax(T *distance, T unreached, const int *plant)
{
    T step = is(plant, SENTINELS) ? 2 : is(plant, SLIGHT) ? T(1.0001) : 1;
    distance[threadIdx.x] = threadIdx.x < FEW ? T(0.1) * step * threadIdx.x : unreached;
}

__global__ void decay(float *values, const int *plant)
{
    values[threadIdx.x] = threadIdx.x == 7 ? 1e-7f * (is(plant, SCALES) ? 2 : 1) : 1.1f * threadIdx.x;
}

__global__ void pack(float *values, const int *plant)
{
    values[0] = 1.5f;
    values[1] = __int_as_float(17 + is(plant, INDEX));
    values[2] = __int_as_float(-1 - is(plant, NEGATIVE));
    reinterpret_cast<int *>(values)[3] = 1000000000 + is(plant, BITS);
}

__global__ void least(float *distance, const int *plant)
{
    int *word = reinterpret_cast<int *>(distance);
    for (float offer : {1e30f, 7.5f, is(plant, MINIMUM) ? 2.0f : 1.0f})
        atomicCAS(word, *word, __float_as_int(fminf(distance[0], offer + 0.1f)));
}

__global__ void claim(int *owner, const int *plant)
{
    for (int step = 0; step < 3; step++)
        atomicExch(owner, is(plant, EXCHANGE) ? 10 + step : is(plant, REORDERED) ? 2 - step : step);
}

__global__ void count_and_list(float *total, int *list, const int *plant)
{
    atomicAdd(total, 1.0f);
    list[is(plant, MIRROR) ? COUNT - 1 - threadIdx.x : threadIdx.x] = threadIdx.x;
}

// Every eighth sum cancels but for its rounding errors.
__global__ void waves(float *sums, const int *plant)
{
    float sum = 0;
    for (int step = 0; step < TERMS; step++) {
        int term = is(plant, REORDERED) || is(plant, BESIDE) ? TERMS - 1 - step : step;
        sum += sinf(0.37f * threadIdx.x + term * (threadIdx.x % 8 ? 0.05f : 6.2831853f / TERMS));
    }
    sums[threadIdx.x] = threadIdx.x == 8 ? 1e-7f * (is(plant, BESIDE) ? 2 : 1) : sum;
}

__global__ void saturate(const float *in, int *out)
{
    out[threadIdx.x] = in[threadIdx.x] > 0;
}

template <class T> static T *filled(T first, T rest)
{
    T host[COUNT], *device;
    for (int i = 0; i < COUNT; i++)
        host[i] = i ? rest : first;
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    return device;
}

int main()
{
    const int *plant = plant_one_of({"sentinels", "scales", "slight", "index", "negative", "bits", "minimum",
                                     "exchange", "mirror", "reordered", "beside"});
    relax<<<1, COUNT>>>(filled(0.0f, 0.0f), 1e30f, plant);
    relax<<<1, COUNT>>>(filled(0.0, 0.0), DBL_MAX, plant);
    decay<<<1, COUNT>>>(filled(0.0f, 0.0f), plant);
    pack<<<1, 1>>>(filled(0.0f, 0.0f), plant);
    least<<<1, 1>>>(filled(1e30f, 1e30f), plant);
    claim<<<1, 1>>>(filled(0, 0), plant);
    count_and_list<<<1, COUNT>>>(filled(0.0f, 0.0f), filled(0, 0), plant);
    waves<<<1, COUNT>>>(filled(0.0f, 0.0f), plant);
    saturate<<<1, COUNT>>>(filled(planted("input") ? 2.0f : 1.0f, FLT_MAX), filled(0, 0));
    return cudaDeviceSynchronize();
}

// A vector in a thread's own array must be aligned, however small the array, if that lies in local memory.
// engines: simd fiber
#include "parts/apart.h"

template <class Element, int SIZE, class Vector> __global__ void fetch_vector(Vector *out, int at)
{
    __align__(16) Element own[SIZE];
#pragma unroll 1
    for (int i = 0; i < SIZE; i++)
        own[i] = i * at;
    *out = *(Vector *)&own[at];
}

#define TRY(...) apart(#__VA_ARGS__, [] { __VA_ARGS__; })

int main()
{
    TRY(fetch_vector<float, 8><<<1, 32>>>(on_device<float4>(1), 4));
    TRY(fetch_vector<float, 8><<<1, 32>>>(on_device<float4>(1), 1));
    TRY(fetch_vector<float, 64><<<1, 32>>>(on_device<float4>(1), 2));
    TRY(fetch_vector<float, 256><<<1, 32>>>(on_device<float4>(1), 2));
    TRY(fetch_vector<float, 8><<<1, 32>>>(on_device<float2>(1), 2));
    TRY(fetch_vector<float, 8><<<1, 32>>>(on_device<float2>(1), 3));
    TRY(fetch_vector<char, 16><<<1, 32>>>(on_device<int>(1), 1));
    TRY(fetch_vector<int, 8><<<1, 32>>>(on_device<long long>(1), 1));
}

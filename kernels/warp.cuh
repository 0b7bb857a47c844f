/* warp.cuh: sums across a warp, for NVIDIA's 32 lanes and AMD's 32 or 64 alike. */
#ifndef CUSHIM_KERNELS_WARP_CUH
#define CUSHIM_KERNELS_WARP_CUH

#include "shapes.h"

#ifdef __HIP__
constexpr int WARP_LANES = warpSize;
#define shuffle_down __shfl_down
#define shuffle_up __shfl_up
#else
constexpr int WARP_LANES = 32;
#define shuffle_down(...) __shfl_down_sync(~0u, __VA_ARGS__)
#define shuffle_up(...) __shfl_up_sync(~0u, __VA_ARGS__)
#endif

constexpr int BLOCK_WARPS = BLOCK_THREADS / WARP_LANES;

/* The first of every LANES threads gets their sum. The whole warp must call it. */
template <int LANES, class T> __device__ inline T sum_of_lanes(T value)
{
    for (int distance = LANES / 2; distance > 0; distance /= 2)
        value += shuffle_down(value, distance, LANES);
    return value;
}

/* Each lane gets the sum of its own value and those of the lanes below it. */
template <class T> __device__ inline T running_sum_of_warp(T value)
{
    int lane = threadIdx.x % WARP_LANES;
    for (int distance = 1; distance < WARP_LANES; distance *= 2) {
        T below = shuffle_up(value, distance, WARP_LANES);
        if (lane >= distance)
            value += below;
    }
    return value;
}

#endif

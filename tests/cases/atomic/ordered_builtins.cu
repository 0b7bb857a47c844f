// nvcc's __nv_atomic functions, which take a memory order and a scope.
#include <cstdio>

__managed__ int cells[8] = {0, 500, -1, 0, 0, 0, 0, 0};
__managed__ unsigned message, ready, received, tickets;
__managed__ double total;

__global__ void ordered()
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    __nv_atomic_fetch_add(&cells[0], t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_sub(&cells[1], 2, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_fetch_and(&cells[2], ~(1 << t % 20), __NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_SYSTEM);
    __nv_atomic_or(&cells[3], t, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_fetch_xor(&cells[4], t * t, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_min(&cells[5], 30 - t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_fetch_max(&cells[6], t, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_exchange_n(&cells[7], 4, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    __nv_atomic_add(&total, t * 0.5, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    unsigned seen = 0;
    while (!__nv_atomic_compare_exchange_n(&tickets, &seen, seen + 1, false, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED,
                                           __NV_THREAD_SCOPE_DEVICE)) {
    }
    if (t == 0) {
        message = 42;
        __nv_atomic_thread_fence(__NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
        __nv_atomic_store_n(&ready, 1u, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    } else if (t == 99) {
        while (!__nv_atomic_load_n(&ready, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)) {
        }
        received = message;
    }
}

int main()
{
    ordered<<<2, 50>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int cell : cells)
        printf("%d ", cell);
    printf("%g %u %u\n", total, tickets, received);
}

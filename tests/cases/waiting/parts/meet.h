// Thread 0 of block 0 waits for a flag in some way, and another lane, a later warp or the last block sets it to 7.
#include <cstdio>

template <class Way> __global__ void meet(int *flags, int *seen, unsigned setter)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread == 0)
        *seen = Way::await(flags);
    else if (thread == setter)
        atomicExch(flags, 7);
}

template <class Way> void try_way(const char *name)
{
    const unsigned blocks = 40, threads = 64, words = 8;
    const unsigned setters[] = {5, 40, threads, blocks * threads - 1};
    int *state;
    cudaMalloc(&state, (words + 1) * sizeof *state);
    printf("%s:", name);
    for (unsigned setter : setters) {
        int seen = -1;
        cudaMemset(state, 0, (words + 1) * sizeof *state);
        meet<Way><<<blocks, threads>>>(state, state + words, setter);
        cudaMemcpy(&seen, state + words, sizeof seen, cudaMemcpyDeviceToHost);
        printf(" %d", seen);
    }
    printf("\n");
    cudaFree(state);
}

#define WAY(name)                                                                                                      \
    struct name {                                                                                                      \
        static __device__ int await(int *flags);                                                                       \
    };                                                                                                                 \
    __device__ int name::await(int *flags)
#define TRY(name) try_way<name>(#name)

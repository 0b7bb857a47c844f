// Each context of a device has its own default streams, and waits for no other's work.
// flags: -lcuda
#include "parts/show.h"
#include <initializer_list>

__device__ unsigned puts_so_far;
__global__ void await(volatile unsigned *flag) { while (!*flag) continue; }
__global__ void put(volatile unsigned *word, unsigned value) { *word = value + puts_so_far++; }

int main() {
    CUcontext contexts[2];
    CUstream streams[2];
    CUdeviceptr memory[2];
    CUgraph graph;
    unsigned long long ids[2][2];
    unsigned *flag;
    cuInit(0);
    for (int i = 0; i < 2; i++) {
        cuCtxCreate(&contexts[i], nullptr, 0, 0);
        if (i == 0) cuMemHostAlloc((void **)&flag, sizeof *flag, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
        cuStreamCreate(&streams[i], CU_STREAM_DEFAULT), cuMemAlloc(&memory[i], 4);
        cuStreamGetId(CU_STREAM_LEGACY, &ids[i][0]), cuStreamGetId(CU_STREAM_PER_THREAD, &ids[i][1]);
        put<<<1, 1>>>(flag, 1), await<<<1, 1>>>(flag), cuCtxSynchronize();
    }
    VALUE(ids[0][0] == ids[1][0]), VALUE(ids[0][1] == ids[1][1]);

    for (int waiter = 0; waiter < 2; waiter++)
        for (CUstream held : {CU_STREAM_LEGACY, CU_STREAM_PER_THREAD, streams[waiter]}) {
            *flag = 0;
            cuCtxSetCurrent(contexts[waiter]);
            await<<<1, 1, 0, held>>>(flag);
            cuCtxSetCurrent(contexts[!waiter]);
            for (CUstream own : {CU_STREAM_LEGACY, CU_STREAM_PER_THREAD, streams[!waiter]}) {
                printf("%d ", cuStreamQuery(own));
                put<<<1, 1, 0, own>>>((unsigned *)memory[!waiter], 7 + waiter);
                printf("%d ", cuStreamSynchronize(own));
            }
            printf("%u ", word_at(memory[!waiter]));
            SHOW(cuCtxSynchronize());
            cuCtxSetCurrent(contexts[waiter]);
            SHOW(cuStreamQuery(CU_STREAM_LEGACY));
            *flag = 1;
            cuCtxSynchronize();
        }

    cuStreamBeginCapture(streams[1], CU_STREAM_CAPTURE_MODE_RELAXED);
    cuCtxSetCurrent(contexts[0]);
    SHOW(cuMemsetD32Async(memory[0], 3, 1, CU_STREAM_LEGACY));
    SHOW(cuCtxSynchronize());
    cuCtxSetCurrent(contexts[1]);
    SHOW(cuStreamEndCapture(streams[1], &graph));
}

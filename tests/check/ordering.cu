// Pairs of accesses, with and without what orders them. Each line that must be reported says so.
#include <cstdio>

__global__ void fill(int *data)
{
    data[threadIdx.x] = threadIdx.x + 1;
}

__global__ void add_unordered(int *data)
{
    data[threadIdx.x] += 1; // error: race
}

__global__ void add_ordered(int *data)
{
    data[threadIdx.x] += 1;
}

__device__ void await(int *flag)
{
    while (atomicAdd(flag, 0) == 0) {
    }
}

__global__ void hand_over_with_fence(int *data, int *flag)
{
    if (blockIdx.x == 0) {
        data[0] = 1;
        __threadfence();
        atomicExch(flag, 1);
    } else {
        await(flag);
        data[1] = data[0];
    }
}

__global__ void hand_over_without_fence(int *data, int *flag)
{
    if (blockIdx.x == 0) {
        data[0] = 1;
        atomicExch(flag, 1);
    } else {
        await(flag);
        data[1] = data[0]; // error: race
    }
}

__global__ void block_fence_between_blocks(int *data, int *flag)
{
    if (blockIdx.x == 0) {
        data[0] = 1;
        __threadfence_block();
        atomicExch(flag, 1);
    } else {
        await(flag);
        data[1] = data[0]; // error: race
    }
}

__global__ void block_fence_between_warps(int *data, int *flag)
{
    if (threadIdx.x == 32) {
        data[0] = 1;
        __threadfence_block();
        *(volatile int *)flag = 1;
    } else if (threadIdx.x == 0) {
        await(flag);
        data[1] = data[0];
    }
}

void hand_over(void (*kernel)(int *, int *), int blocks, int threads, int *data)
{
    int *flag = data + 2;
    cudaMemset(flag, 0, sizeof *flag);
    kernel<<<blocks, threads>>>(data, flag);
}

// Makes the later access the one that is reported. The checker does not see the host wait on a variable of its own.
void let_finish(volatile int *done, cudaStream_t stream)
{
    *done = 0;
    cudaLaunchHostFunc(stream, [](void *flag) { *(volatile int *)flag = 1; }, (void *)done);
    while (!*done) {
    }
}

int main()
{
    int *data, *host, done;
    cudaStream_t first, second;
    cudaEvent_t filled;
    cudaMalloc(&data, 32 * sizeof *data);
    cudaMallocHost(&host, 32 * sizeof *host);
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaEventCreate(&filled);

    fill<<<1, 32, 0, first>>>(data);
    cudaEventRecord(filled, first);
    cudaStreamWaitEvent(second, filled);
    add_ordered<<<1, 32, 0, second>>>(data);
    cudaStreamSynchronize(second);
    cudaMemcpyAsync(host, data, 32 * sizeof *data, cudaMemcpyDeviceToHost, first);
    cudaDeviceSynchronize();

    hand_over(hand_over_with_fence, 2, 1, data);
    hand_over(hand_over_without_fence, 2, 1, data);
    hand_over(block_fence_between_blocks, 2, 1, data);
    hand_over(block_fence_between_warps, 1, 64, data);
    cudaDeviceSynchronize();

    fill<<<1, 32, 0, first>>>(data);
    let_finish(&done, first);
    add_unordered<<<1, 32, 0, second>>>(data);
    cudaDeviceSynchronize();

    fill<<<1, 32, 0, first>>>(data);
    let_finish(&done, first);
    cudaMemcpyAsync(host, data, 32 * sizeof *data, cudaMemcpyDeviceToHost, second); // error: race
    cudaDeviceSynchronize();

    cudaFree(data);
    cudaFreeHost(host);
}

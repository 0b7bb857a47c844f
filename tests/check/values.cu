// The device heap, unwritten bytes, textures and shuffles. Each line that must be reported says so.
#include <cstdio>

struct padded {
    char tag;
    double value;
};

struct small {
    char tag;
    int value;
};

__global__ void use_heap(int *out)
{
    int *numbers = new int[4]; // heap
    numbers[0] = 1;
    numbers[4] = 2;          // error: out-of-bounds
    out[0] = numbers[1] + 1; // error: uninitialized
    delete[] numbers;
    out[1] = numbers[0]; // error: use-after-free
    delete[] numbers;    // error: use-after-free
}

template <typename T> __global__ void copy_with_padding(T *items, int *out)
{
    __shared__ T staged;
    items[0].tag = 1;
    items[0].value = 2;
    staged = items[0];
    T copy = staged;
    items[1] = copy;
    out[0] = items[1].tag + (int)items[1].value;
}

__global__ void copy_unwritten_member(padded *items, int *out)
{
    items[2].tag = 1;
    items[3] = items[2];
    out[0] = items[3].tag + 1;
    out[1] = items[3].value > 0; // error: uninitialized
}

__global__ void read_unwritten_shared(int *out)
{
    __shared__ int bins[8];
    out[0] = bins[3] + 1; // error: uninitialized
}

__global__ void fetch(cudaTextureObject_t texture, int *out)
{
    out[2] = tex1Dfetch<int>(texture, 0) + tex1Dfetch<int>(texture, -1);
    out[3] = tex1Dfetch<int>(texture, 9) + 1; // error: uninitialized
}

cudaTextureObject_t texture_over(int *numbers, size_t count)
{
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {numbers, cudaCreateChannelDesc<int>(), count * sizeof *numbers};
    cudaTextureDesc settings = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &settings, nullptr);
    return texture;
}

__global__ void shuffle_wide(double *out)
{
    if (threadIdx.x >= 16)
        return;
    double guarded = __shfl_down_sync(0xffff, (double)threadIdx.x, 8);
    if (threadIdx.x < 8)
        out[threadIdx.x] = guarded + 1;
    long long whole = __shfl_down_sync(0xffff, (long long)threadIdx.x, 8); // error: warp-mask
    double real = __shfl_down_sync(0xffff, (double)threadIdx.x, 8);        // error: warp-mask
    out[threadIdx.x] = (double)(whole + 1) + real;
}

// One bug. What the threads that skip the barrier go on to read is not written yet, but that is not news.
__global__ void diverge(int *out)
{
    __shared__ int early[64], late[64];
    early[threadIdx.x] = 1;
    if (threadIdx.x >= 32)
        __syncthreads();
    int sum = early[63 - threadIdx.x] + 1;
    late[threadIdx.x] = sum;
    __syncthreads(); // error: barrier-divergence
    out[threadIdx.x] = sum + late[63 - threadIdx.x];
}

int main()
{
    int *out;
    padded *wide;
    small *narrow;
    cudaMalloc(&out, 64 * sizeof *out);
    cudaMalloc(&wide, 4 * sizeof *wide);     // wide
    cudaMalloc(&narrow, 2 * sizeof *narrow); // warning: leak
    use_heap<<<1, 1>>>(out);
    copy_with_padding<<<1, 1>>>(wide, out);
    copy_with_padding<<<1, 1>>>(narrow, out);
    copy_unwritten_member<<<1, 1>>>(wide, out);
    read_unwritten_shared<<<1, 1>>>(out);
    fetch<<<1, 1>>>(texture_over(out, 64), out);
    shuffle_wide<<<1, 32>>>((double *)out);
    diverge<<<1, 64>>>(out);
    cudaFree(out);
    cudaFree(wide);
}

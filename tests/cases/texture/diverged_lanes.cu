// The lanes of a warp hold different texture objects, read in different rounds of a loop, and keep texels across a
// barrier.
#include <cstdio>

constexpr int SIDE = 32, OBJECTS = 4, THREADS = 96;

__host__ __device__ unsigned mix(unsigned x)
{
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return (x ^ x >> 13) * 0x9e3779b1u + 1;
}

__device__ unsigned hash_of(float2 texel)
{
    return mix(__float_as_uint(texel.x)) + __float_as_uint(texel.y);
}

__global__ void sample(const cudaTextureObject_t *objects, unsigned *sums)
{
    unsigned noise = mix(blockIdx.x * THREADS + threadIdx.x), hash = 0;
    float x = noise % 8192 / 128.0f - 16, y = noise / 8192 % 8192 / 128.0f - 16;
    float2 own = tex2D<float2>(objects[noise >> 30], x, y);
    __syncthreads();
    for (unsigned round = 0; round < threadIdx.x % 32; round++) {
        float2 texel = noise >> round & 1 ? tex2D<float2>(objects[round % OBJECTS], x + round, y)
                                          : tex2D<float2>(objects[blockIdx.x], threadIdx.x / 8.0f + 1.3f, round + 0.7f);
        hash = mix(hash + hash_of(texel));
    }
    atomicAdd(&sums[0], mix(hash_of(own) + noise));
    atomicAdd(&sums[1], mix(hash + noise));
}

int main()
{
    float floats[2 * SIDE * SIDE];
    unsigned char bytes[2 * SIDE * SIDE];
    for (int i = 0; i < 2 * SIDE * SIDE; i++) {
        floats[i] = int(mix(i)) / 1000.0f;
        bytes[i] = mix(i) >> 24;
    }
    cudaTextureObject_t *objects;
    unsigned *sums;
    cudaMallocManaged(&objects, OBJECTS * sizeof *objects);
    cudaMallocManaged(&sums, 2 * sizeof *sums);
    sums[0] = sums[1] = 0;
    for (int i = 0; i < OBJECTS; i++) {
        bool has_bytes = i % 2;
        cudaChannelFormatDesc format = has_bytes ? cudaCreateChannelDesc<uchar2>() : cudaCreateChannelDesc<float2>();
        cudaResourceDesc resource = {};
        cudaMallocArray(&resource.res.array.array, &format, SIDE, SIDE);
        size_t row = SIDE * (has_bytes ? sizeof(uchar2) : sizeof(float2));
        cudaMemcpy2DToArray(resource.res.array.array, 0, 0, has_bytes ? static_cast<void *>(bytes) : floats, row, row,
                            SIDE, cudaMemcpyHostToDevice);
        cudaTextureDesc sampling = {};
        sampling.addressMode[0] = sampling.addressMode[1] = i == 1 ? cudaAddressModeBorder : cudaAddressModeClamp;
        sampling.filterMode = i < 2 ? cudaFilterModeLinear : cudaFilterModePoint;
        sampling.readMode = has_bytes ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
        cudaCreateTextureObject(&objects[i], &resource, &sampling, nullptr);
    }
    sample<<<OBJECTS, THREADS>>>(objects, sums);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("own objects: %08x\nin a loop: %08x\n", sums[0], sums[1]);
}

// Every half goes through chains of operations, in loops and branches, beside NaNs, subnormals and ties.
#include <cuda_bf16.h>

#include <cstdio>
#include <cstring>

constexpr int HALVES = 1 << 16, SUMS = 6;

template <class To, class From> __device__ To same_bits(From from)
{
    To to;
    memcpy(static_cast<void *>(&to), &from, sizeof to);
    return to;
}

__device__ unsigned mix(unsigned x)
{
    x = (x ^ x >> 15) * 0x85ebca6bu;
    return (x ^ x >> 13) * 0x9e3779b1u + 1;
}

__global__ void chains(unsigned *sums, int rounds)
{
    unsigned bits = blockIdx.x * blockDim.x + threadIdx.x, hashes[SUMS] = {};
    half x = __ushort_as_half(bits);
    half2 kept = same_bits<half2>(mix(bits) & 0xbfffbfff), total = kept;
    for (int round = 0; round < rounds + bits % 3; round++) {
        unsigned noise = mix(bits * 64 + round);
        half y = __ushort_as_half(noise >> 16 & ~0u << noise % 8);
        if (noise & 64)
            kept = __hfma2(kept, __lowhigh2highlow(kept), __halves2half2(x, y));
        else if (noise & 128)
            kept = same_bits<half2>(noise & 0xb7ffb7ff);
        total = noise & 256 ? __hadd2_rn(total, kept) : __hmul2_rn(kept, kept);
        if (noise & 512)
            hashes[0] = mix(hashes[0] + __float_as_uint(__high2float(total)));
        hashes[1] = mix(hashes[1] + __half_as_ushort(__hfma(x, y, __ushort_as_half(noise & 0x87ff))));

        nv_bfloat16 a = __ushort_as_bfloat16(bits), b = __ushort_as_bfloat16(__half_as_ushort(y));
        hashes[2] = mix(hashes[2] + __bfloat16_as_ushort(__hfma(a, b, __ushort_as_bfloat16(noise))));

        int word = int(mix(noise)) >> noise % 32 & ~0u << noise / 32 % 16;
        hashes[3] = mix(hashes[3] + __half_as_ushort(__int2half_rn(word)) + 3 * __half_as_ushort(__uint2half_rz(word)));
        hashes[4] = mix(hashes[4] + __bfloat16_as_ushort(__int2bfloat16_rn(word)) +
                        3 * __bfloat16_as_ushort(__uint2bfloat16_ru(word)));
    }
    hashes[5] = mix(same_bits<unsigned>(kept)) + same_bits<unsigned>(total);
    for (int i = 0; i < SUMS; i++)
        atomicAdd(&sums[i], mix(hashes[i] + bits));
}

int main()
{
    const char *names[SUMS] = {"widened", "half fma", "bfloat16 fma", "words to halves", "words to bfloat16", "carried"};
    unsigned *sums;
    cudaMallocManaged(&sums, SUMS * sizeof *sums);
    cudaMemset(sums, 0, SUMS * sizeof *sums);
    chains<<<HALVES / 256, 256>>>(sums, 8);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    for (int i = 0; i < SUMS; i++)
        printf("%s: %08x\n", names[i], sums[i]);
}

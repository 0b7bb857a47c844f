// ptxas fuses the products and sums of half and bfloat16, alone and in pairs, as it does those of floats.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

enum { THREADS = 128 };

#define FORMULAS(X)                                                                                                    \
    X(sum, a * b + c)                                                                                                  \
    X(difference, a * b - c)                                                                                           \
    X(taken_away, c - a * b)                                                                                           \
    X(negated, -(a * b) + c)                                                                                           \
    X(two_products, a * b + c * d)                                                                                     \
    X(two_products_apart, a * b - c * d)                                                                               \
    X(shared, (e = a * b, (e + c) * (d - e)))                                                                          \
    X(also_a_factor, (e = a * b, (e + c) * e))                                                                         \
    X(chain, ((a * b + c) * d + a) * b + c)                                                                            \
    X(rounded_product, product_rn(a, b) + c)

__device__ __half product_rn(__half a, __half b) { return __hmul_rn(a, b); }
__device__ __half2 product_rn(__half2 a, __half2 b) { return __hmul2_rn(a, b); }
__device__ __nv_bfloat16 product_rn(__nv_bfloat16 a, __nv_bfloat16 b) { return __hmul_rn(a, b); }
__device__ __nv_bfloat162 product_rn(__nv_bfloat162 a, __nv_bfloat162 b) { return __hmul2_rn(a, b); }

// Each formula loads operands of its own, so that no two share a product.
#define COMPUTE(name, ...)                                                                                             \
    {                                                                                                                  \
        T a = in[0], b = in[THREADS], c = in[2 * THREADS], d = in[3 * THREADS], e;                                     \
        *out = __VA_ARGS__;                                                                                            \
        in++, out += THREADS;                                                                                          \
    }

template <class T> __global__ void compute(const T *in, T *out)
{
    in += threadIdx.x, out += threadIdx.x;
    FORMULAS(COMPUTE)
}

template <class T> static void run(const char *type)
{
    enum { LENGTH = 32 * THREADS };
    unsigned short *in, *out;
    cudaMallocManaged(&in, LENGTH * sizeof *in);
    cudaMallocManaged(&out, LENGTH * sizeof *out);
    for (unsigned i = 0, bits = 1; i < LENGTH; i++)
        in[i] = (bits = bits * 1664525 + 1013904223) >> 16 & 0x81ff | 0x3e00;
    compute<<<1, THREADS>>>((const T *)in, (T *)out);
    printf("%s: %s\n", type, cudaGetErrorName(cudaDeviceSynchronize()));
#define SHOW(name, ...)                                                                                                \
    {                                                                                                                  \
        unsigned hash = 0;                                                                                             \
        for (size_t i = 0; i < THREADS * sizeof(T) / sizeof *out; i++)                                                 \
            hash = (hash ^ hash >> 15 ^ *out++) * 0x9e3779b1 + 1;                                                      \
        printf("    %s %08x\n", #name, hash);                                                                          \
    }
    FORMULAS(SHOW)
}

int main()
{
    run<__half>("half");
    run<__half2>("half2");
    run<__nv_bfloat16>("bfloat16");
    run<__nv_bfloat162>("bfloat162");
}

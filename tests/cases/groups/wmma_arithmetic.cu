// Tensor-core products of arbitrary bits: how they align, truncate, round, overflow and saturate, for each type.
#include "parts/digest.h"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

enum { WARPS = 4, WORDS = WARPS * 512 };
__managed__ uint4 storage[4][WORDS / 4 + 2];

// The bits of each word that are random, and those that are set.
struct Pattern {
    unsigned random, set;
};

template <class T> __host__ __device__ T *matrix(int which, int warp = 0)
{
    return reinterpret_cast<T *>((reinterpret_cast<size_t>(storage[which]) + 31) / 32 * 32 + warp * 2048);
}

template <class... Operands> __device__ void multiply_add(std::integral_constant<int, 0>, Operands &...operands)
{
    mma_sync(operands...);
}

template <class... Operands> __device__ void multiply_add(std::integral_constant<int, 1>, Operands &...operands)
{
    mma_sync(operands..., true);
}

template <class... Operands> __device__ void multiply_add(std::integral_constant<int, 2>, Operands &...operands)
{
    bmma_sync(operands...);
}

template <class... Operands> __device__ void multiply_add(std::integral_constant<int, 3>, Operands &...operands)
{
    bmma_sync(operands..., experimental::bmmaBitOpAND);
}

enum Operation { PLAIN, SATURATING, XOR_BITS, AND_BITS };

template <int M, int N, int K, class Element, class C, class D, int Operation> __global__ void multiply()
{
    int warp = threadIdx.x / 32;
    fragment<matrix_a, M, N, K, Element, row_major> a;
    fragment<matrix_b, M, N, K, Element, col_major> b;
    fragment<accumulator, M, N, K, C> c;
    fragment<accumulator, M, N, K, D> d;
    using Stored = typename decltype(a)::storage_element_type;
    load_matrix_sync(a, matrix<Stored>(0, warp), K);
    load_matrix_sync(b, matrix<Stored>(1, warp), K);
    load_matrix_sync(c, matrix<C>(2, warp), N, mem_row_major);
    multiply_add(std::integral_constant<int, Operation>(), d, a, b, c);
    store_matrix_sync(matrix<D>(3, warp), d, N, mem_row_major);
}

template <int M, int N, int K, class Element, class C, class D = C, int Operation = PLAIN>
void report(const char *name, Pattern factors, Pattern addends)
{
    for (int which = 0; which < 4; which++) {
        Pattern pattern = which < 2 ? factors : which == 2 ? addends : Pattern{0, 0};
        for (int i = 0; i < WORDS; i++)
            matrix<unsigned>(which)[i] = (scramble(which * WORDS + i) & pattern.random) | pattern.set;
    }
    multiply<M, N, K, Element, C, D, Operation><<<1, WARPS * 32>>>();
    cudaDeviceSynchronize();
    show(name, matrix<D>(3), WORDS * 4);
}

int main()
{
    const Pattern any = {~0u, 0}, floats = {0x83ffffff, 0x3c000000}, tiny_floats = {0x81ffffff, 0};
    const Pattern halves = {0x8fff8fff, 0x30003000}, tiny_halves = {0x87ff87ff, 0}, zeros = {0x80008000, 0};
    report<16, 16, 16, half, float>("half", halves, floats);
    report<32, 8, 16, half, float>("half, tall", halves, floats);
    report<8, 32, 16, half, float>("half, wide", halves, floats);
    report<16, 16, 16, half, float>("half, any bits", any, any);
    report<16, 16, 16, half, float>("half, subnormal", tiny_halves, tiny_floats);
    report<16, 16, 16, half, float>("half, zeros", zeros, {0x80000000, 0});
    report<16, 16, 16, half, half>("half to half", halves, halves);
    report<16, 16, 16, half, half>("half to half, any bits", any, any);
    report<16, 16, 16, half, half>("half to half, subnormal", {0x8fff8fff, 0}, tiny_halves);
    report<16, 16, 16, half, half, float>("half to half to float", halves, halves);
    report<16, 16, 16, half, float, half>("half to float to half", halves, floats);
    report<16, 16, 16, __nv_bfloat16, float>("bfloat16", {0x83ff83ff, 0x3c003c00}, floats);
    report<32, 8, 16, __nv_bfloat16, float>("bfloat16, tall", {0x83ff83ff, 0x3c003c00}, floats);
    report<8, 32, 16, __nv_bfloat16, float>("bfloat16, any bits", any, any);
    report<16, 16, 16, __nv_bfloat16, float>("bfloat16, subnormal", {0x83ff83ff, 0x1c001c00}, {0x800000ff, 0});
    report<16, 16, 8, precision::tf32, float>("tf32", floats, floats);
    report<16, 16, 8, precision::tf32, float>("tf32, any bits", any, any);
    report<8, 8, 4, double, double>("double", {0x803fffff, 0x3fc00000}, {0x803fffff, 0x3fc00000});
    report<16, 16, 16, signed char, int>("signed char", any, {0x80000fff, 0x7ffff000});
    report<32, 8, 16, signed char, int, int, SATURATING>("signed char, saturating", any, {0x80000fff, 0x7ffff000});
    report<8, 32, 16, unsigned char, int, int, SATURATING>("unsigned char, saturating", any, {0x7ffff, 0x7ff80000});
    report<8, 8, 32, experimental::precision::s4, int>("s4", any, any);
    report<8, 8, 32, experimental::precision::u4, int>("u4", any, any);
    report<8, 8, 128, experimental::precision::b1, int, int, XOR_BITS>("b1 xor", any, any);
    report<8, 8, 128, experimental::precision::b1, int, int, AND_BITS>("b1 and", any, any);
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

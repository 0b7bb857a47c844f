// Which element of its matrix each place of a wmma fragment holds, for every shape, type and memory layout.
#include "parts/digest.h"

#include <cuda_bf16.h>
#include <mma.h>

using namespace nvcuda::wmma;

__managed__ unsigned held[32][16];

// An element's value is its position in memory: the low six bits in one round, the others in a second.
template <class Fragment, class T, class... Layout> __global__ void load(int stride, Layout... layout)
{
    __shared__ alignas(32) T matrix[32 * 32];
    for (int i = 0; i < 16; i++)
        held[threadIdx.x][i] = 0;
    for (int shift = 0; shift <= 6; shift += 6) {
        for (int i = threadIdx.x; i < 32 * 32; i += 32)
            matrix[i] = T(float(i >> shift & 63));
        __syncwarp();
        Fragment tile;
        load_matrix_sync(tile, matrix, stride, layout...);
        for (int i = 0; i < tile.num_elements; i++)
            held[threadIdx.x][i] += unsigned(float(tile.x[i])) << shift;
        __syncwarp();
    }
}

template <class Fragment, class T, class... Layout> void report(const char *name, Layout... layout)
{
    load<Fragment, T><<<1, 32>>>(32, layout...);
    cudaDeviceSynchronize();
    printf("  %2d of ", int(Fragment::num_elements));
    show(name, held, sizeof held);
}

template <int M, int N, int K, class Element, class Sum, class T = Element> void report_shape(const char *type)
{
    printf("%dx%dx%d %s\n", M, N, K, type);
    report<fragment<matrix_a, M, N, K, Element, row_major>, T>("a by rows");
    report<fragment<matrix_a, M, N, K, Element, col_major>, T>("a by columns");
    report<fragment<matrix_b, M, N, K, Element, row_major>, T>("b by rows");
    report<fragment<matrix_b, M, N, K, Element, col_major>, T>("b by columns");
    report<fragment<accumulator, M, N, K, Sum>, Sum>("sum by rows", mem_row_major);
    report<fragment<accumulator, M, N, K, Sum>, Sum>("sum by columns", mem_col_major);
}

template <class Element, class Sum> void report_shapes(const char *type)
{
    report_shape<16, 16, 16, Element, Sum>(type);
    report_shape<32, 8, 16, Element, Sum>(type);
    report_shape<8, 32, 16, Element, Sum>(type);
}

int main()
{
    report_shapes<half, half>("half");
    report_shapes<__nv_bfloat16, float>("bfloat16");
    report_shapes<signed char, int>("signed char");
    report_shape<16, 16, 8, precision::tf32, float, float>("tf32");
    report_shape<8, 8, 4, double, double>("double");
    printf("%s\n", cudaGetErrorName(cudaGetLastError()));
}

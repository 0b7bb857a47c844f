/* matrix_layout.h: the element types of wmma fragments, and which element of its matrix each lane holds. */
#ifndef CUSHIM_MATRIX_LAYOUT_H
#define CUSHIM_MATRIX_LAYOUT_H

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cushim/warp.h>

#include <type_traits>

namespace nvcuda
{
namespace wmma
{

struct row_major;
struct col_major;
struct matrix_a;
struct matrix_b;
struct accumulator;

enum layout_t { mem_row_major, mem_col_major };

namespace precision
{
struct tf32;
} // namespace precision

namespace experimental
{
namespace precision
{
struct u4;
struct s4;
struct b1;
} // namespace precision
enum bmmaBitOp { bmmaBitOpXOR = 1, bmmaBitOpAND = 2 };
enum bmmaAccumulateOp { bmmaAccumulateOpPOPC = 1 };
} // namespace experimental

} // namespace wmma
} // namespace nvcuda

namespace cushim
{

/* An element that is stored as a Stored, and multiplies in shapes with a k of Depth. */
template <class Stored, cushim_matrix_element Type, int Depth> struct whole_element {
    using storage_element_type = Stored;
    using fill_argument_type = Stored;
    using memory_type = Stored;
    static constexpr cushim_matrix_element type = Type;
    static constexpr int depth = Depth, packed = 1;

    static CUSHIM_DEVICE_INLINE Stored repeat(Stored value)
    {
        return value;
    }
};

/* An element of a few bits, several to a word. */
template <class Word, cushim_matrix_element Type, int Bits>
struct packed_element : whole_element<Word, Type, 128 / Bits> {
    using memory_type = void;
    static constexpr int packed = 32 / Bits;

    static CUSHIM_DEVICE_INLINE Word repeat(Word value)
    {
        constexpr uint32_t mask = (1U << Bits) - 1;
        return static_cast<Word>((static_cast<uint32_t>(value) & mask) * (0xffffffff / mask));
    }
};

} // namespace cushim

namespace nvcuda
{
namespace wmma
{

template <class T> struct helper_traits;

#define CUSHIM_ELEMENT(T, ...)                                                                                         \
    template <> struct helper_traits<T> : cushim::__VA_ARGS__ {                                                        \
        using element_type = T;                                                                                        \
    };
CUSHIM_ELEMENT(__half, whole_element<__half, CUSHIM_MATRIX_HALF, 16>)
CUSHIM_ELEMENT(__nv_bfloat16, whole_element<__nv_bfloat16, CUSHIM_MATRIX_BFLOAT16, 16>)
CUSHIM_ELEMENT(precision::tf32, whole_element<float, CUSHIM_MATRIX_TF32, 8>)
CUSHIM_ELEMENT(float, whole_element<float, CUSHIM_MATRIX_FLOAT, 0>)
CUSHIM_ELEMENT(double, whole_element<double, CUSHIM_MATRIX_DOUBLE, 4>)
CUSHIM_ELEMENT(int, whole_element<int, CUSHIM_MATRIX_INT32, 0>)
CUSHIM_ELEMENT(signed char, whole_element<signed char, CUSHIM_MATRIX_INT8, 16>)
CUSHIM_ELEMENT(unsigned char, whole_element<unsigned char, CUSHIM_MATRIX_UINT8, 16>)
CUSHIM_ELEMENT(experimental::precision::s4, packed_element<int, CUSHIM_MATRIX_INT4, 4>)
CUSHIM_ELEMENT(experimental::precision::u4, packed_element<unsigned int, CUSHIM_MATRIX_UINT4, 4>)
CUSHIM_ELEMENT(experimental::precision::b1, packed_element<unsigned int, CUSHIM_MATRIX_BIT, 1>)
#undef CUSHIM_ELEMENT

} // namespace wmma
} // namespace nvcuda

namespace cushim
{

using nvcuda::wmma::helper_traits;

constexpr bool is_matrix_shape(int m, int n, int k)
{
    return k == 16  ? m * n == 256 && (m == 8 || m == 16 || m == 32)
           : k == 8 ? m == 16 && n == 16
                    : m == 8 && n == 8 && (k == 4 || k == 32 || k == 128);
}

/* A matrix is cut into tiles of 8 lines. Four neighbouring lanes share a line of a tile, each holding a short run of
 * stored elements. A layout gives the `line` of a lane's i-th element, and its `place` within that line. */

/* The lines of matrix_a are its rows and those of matrix_b its columns; a run fills a word. */
template <class Use, int M, int N, int K, class T> struct fragment_layout {
    static constexpr bool exists = is_matrix_shape(M, N, K) && K == helper_traits<T>::depth;
    static constexpr bool is_a = std::is_same<Use, nvcuda::wmma::matrix_a>::value;
    static constexpr bool is_transposed = false;
    static constexpr int lines = is_a ? M : N, length = K / helper_traits<T>::packed;
    static constexpr int bytes = sizeof(typename helper_traits<T>::storage_element_type);
    static constexpr int run = bytes < 4 ? 4 / bytes : 1, across = length / (4 * run), distinct = lines * length / 32;
    /* Fragments of halves have kept the size they had on Volta, and repeat their elements to fill it. */
    static constexpr int count = std::is_same<T, __half>::value ? 16 : distinct;
    /* The left operand of the hardware's instruction takes its tiles in pairs, one above the other. */
    static constexpr int stacked = lines == 32 || (is_a && lines == 16) ? 2 : 1;

    static CUSHIM_DEVICE_INLINE uint32_t line(int i)
    {
        int tile = i % distinct / run;
        return lane() / 4 + 8 * (tile % stacked + tile / (stacked * across) * stacked);
    }

    static CUSHIM_DEVICE_INLINE uint32_t place(int i)
    {
        return lane() % 4 * run + i % run + 4 * run * (i / run / stacked % across);
    }
};

/* An accumulator's lines are its rows, and a run has two elements. The hardware computes the 8 by 32 shape transposed.
 */
template <int M, int N, int K, class T> struct fragment_layout<nvcuda::wmma::accumulator, M, N, K, T> {
    static constexpr bool exists = is_matrix_shape(M, N, K), is_transposed = N > M;
    static constexpr int distinct = M * N / 32, count = distinct, stacked = (N > M ? N : M) / 8;

    static CUSHIM_DEVICE_INLINE uint32_t down(int i)
    {
        return lane() / 4 + 8 * (i / 2 % stacked);
    }

    static CUSHIM_DEVICE_INLINE uint32_t along(int i)
    {
        return lane() % 4 * 2 + i % 2 + 8 * (i / 2 / stacked);
    }

    static CUSHIM_DEVICE_INLINE uint32_t line(int i)
    {
        return is_transposed ? along(i) : down(i);
    }

    static CUSHIM_DEVICE_INLINE uint32_t place(int i)
    {
        return is_transposed ? down(i) : along(i);
    }
};

template <class Layout> CUSHIM_DEVICE_INLINE size_t matrix_index(int i, size_t stride, bool by_lines)
{
    return by_lines ? Layout::line(i) * stride + Layout::place(i) : Layout::place(i) * stride + Layout::line(i);
}

/* A register holds a double, or a word of smaller elements. */
template <class T> struct in_register : std::integral_constant<int, sizeof(T) < 4 ? 4 / sizeof(T) : 1> {
};
template <class T> using register_for = typename word_of_size<in_register<T>::value * sizeof(T)>::type;

template <class Layout, class T>
CUSHIM_DEVICE_INLINE void gather(T *elements, const void *matrix, size_t stride, bool by_lines)
{
    for (int i = 0; i < Layout::count; i += in_register<T>::value) {
        const T *first = static_cast<const T *>(matrix) + matrix_index<Layout>(i, stride, by_lines);
        if (in_register<T>::value > 1 && by_lines != Layout::is_transposed)
            __builtin_memcpy(static_cast<void *>(&elements[i]), first, sizeof(register_for<T>));
        else
            for (int j = 0; j < in_register<T>::value; j++)
                elements[i + j] = first[j * stride];
    }
}

template <class Layout, class T>
CUSHIM_DEVICE_INLINE void scatter(void *matrix, const T *elements, size_t stride, bool by_lines)
{
    for (int i = 0; i < Layout::distinct; i++)
        static_cast<T *>(matrix)[matrix_index<Layout>(i, stride, by_lines)] = elements[i];
}

/* Between a fragment and an operand of cushim_fragments. */
template <class Layout, class T> CUSHIM_DEVICE_INLINE void put_registers(void *operand, const T *elements)
{
    for (int i = 0; i < Layout::distinct / in_register<T>::value; i++)
        __builtin_memcpy(static_cast<register_for<T> *>(operand) + i * CUSHIM_WARP_SIZE + lane(),
                         &elements[i * in_register<T>::value], sizeof(register_for<T>));
}

template <class Layout, class T> CUSHIM_DEVICE_INLINE void take_registers(T *elements, const void *operand)
{
    for (int i = 0; i < Layout::distinct / in_register<T>::value; i++)
        __builtin_memcpy(static_cast<void *>(&elements[i * in_register<T>::value]),
                         static_cast<const register_for<T> *>(operand) + i * CUSHIM_WARP_SIZE + lane(),
                         sizeof(register_for<T>));
}

constexpr bool accumulates(cushim_matrix_element factor, cushim_matrix_element sum)
{
    return factor > CUSHIM_MATRIX_INT32 ? sum == CUSHIM_MATRIX_INT32
           : factor == CUSHIM_MATRIX_DOUBLE
               ? sum == factor
               : sum == CUSHIM_MATRIX_FLOAT || (sum == CUSHIM_MATRIX_HALF && sum == factor);
}

template <int M, int N, int K, class T, class Stored, class C, class D>
CUSHIM_DEVICE_INLINE void multiply(D *d, const Stored *a, const Stored *b, const C *c, uint32_t flags)
{
    using namespace nvcuda::wmma;
    constexpr cushim_matrix_element factor = helper_traits<T>::type;
    static_assert(accumulates(factor, helper_traits<C>::type) && accumulates(factor, helper_traits<D>::type),
                  "wmma has no product of these types");
    cushim_fragments &fragments = scratch_of_warp().fragments;
    put_registers<fragment_layout<matrix_a, M, N, K, T>>(fragments.a, a);
    put_registers<fragment_layout<matrix_b, M, N, K, T>>(fragments.b, b);
    put_registers<fragment_layout<accumulator, M, N, K, C>>(fragments.c, c);
    __syncwarp();
    if (lane() == 0)
        cushim_multiply_fragments(&fragments, M, N, K, factor, factor, helper_traits<C>::type, helper_traits<D>::type,
                                  flags);
    __syncwarp();
    take_registers<fragment_layout<accumulator, M, N, K, D>>(d, fragments.d);
}

} // namespace cushim

#endif

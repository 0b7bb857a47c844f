/* mma.h: nvcuda::wmma, the warp's matrix operations.
 *
 * A fragment's elements lie in the lanes where an H100 keeps them. For a product the lanes put their registers
 * in the warp's scratch memory, and one of them computes it. */
#ifndef __CUDA_MMA_H__
#define __CUDA_MMA_H__

#ifdef __CUDACC__

#include <cuda_fp16.h>
#include <cushim/matrix_layout.h>

namespace nvcuda
{
namespace wmma
{

template <class Use, int M, int N, int K, class T, class Layout = void> class __align__(8) fragment
{
    using traits = helper_traits<T>;
    using layout = cushim::fragment_layout<Use, M, N, K, T>;
    static_assert(layout::exists, "wmma has no fragment of this shape and type");
    static_assert(std::is_same<Use, accumulator>::value == std::is_void<Layout>::value,
                  "matrix_a and matrix_b need a layout, and an accumulator has none");

  public:
    using element_type = T;
    using storage_element_type = typename traits::storage_element_type;
    enum { num_elements = layout::count * traits::packed };
    enum { num_storage_elements = layout::count };

    storage_element_type x[num_storage_elements];
};

/* Rounds to the nearest, ties away from zero. */
CUSHIM_DEVICE_INLINE float __float_to_tf32(float value)
{
    uint32_t bits = cushim::bit_cast<uint32_t>(value);
    return cushim::bit_cast<float>((value == value ? bits + 0x1000 : 0x7fffffff) & 0xffffe000);
}

template <class Use, int M, int N, int K, class T, class Layout>
CUSHIM_DEVICE_INLINE void fill_fragment(fragment<Use, M, N, K, T, Layout> &tile,
                                        const typename helper_traits<T>::fill_argument_type &value)
{
    for (auto &element : tile.x)
        element = helper_traits<T>::repeat(value);
}

template <class Use, int M, int N, int K, class T, class Layout>
CUSHIM_DEVICE_INLINE void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &tile,
                                           const typename helper_traits<T>::memory_type *matrix, unsigned int stride)
{
    static_assert(!std::is_void<Layout>::value, "loading an accumulator takes mem_row_major or mem_col_major");
    bool along_k = std::is_same<Use, matrix_a>::value == std::is_same<Layout, row_major>::value;
    __syncwarp();
    cushim::gather<cushim::fragment_layout<Use, M, N, K, T>>(tile.x, matrix, stride / helper_traits<T>::packed,
                                                             along_k);
    __syncwarp();
}

template <int M, int N, int K, class T>
CUSHIM_DEVICE_INLINE void load_matrix_sync(fragment<accumulator, M, N, K, T> &tile, const cushim::same<T> *matrix,
                                           unsigned int stride, layout_t layout)
{
    __syncwarp();
    cushim::gather<cushim::fragment_layout<accumulator, M, N, K, T>>(tile.x, matrix, stride, layout == mem_row_major);
    __syncwarp();
}

template <int M, int N, int K, class T>
CUSHIM_DEVICE_INLINE void store_matrix_sync(cushim::same<T> *matrix, const fragment<accumulator, M, N, K, T> &tile,
                                            unsigned int stride, layout_t layout)
{
    __syncwarp();
    cushim::scatter<cushim::fragment_layout<accumulator, M, N, K, T>>(matrix, tile.x, stride, layout == mem_row_major);
    __syncwarp();
}

#define CUSHIM_PRODUCT(name, ...)                                                                                      \
    template <int M, int N, int K, class T, class LayoutA, class LayoutB, class C, class D>                            \
    CUSHIM_DEVICE_INLINE void name(                                                                                    \
        fragment<accumulator, M, N, K, D> &d, const fragment<matrix_a, M, N, K, T, LayoutA> &a,                        \
        const fragment<matrix_b, M, N, K, T, LayoutB> &b, const fragment<accumulator, M, N, K, C> &c, __VA_ARGS__)

CUSHIM_PRODUCT(mma_sync, bool saturate = false)
{
    cushim::multiply<M, N, K, T>(d.x, a.x, b.x, c.x, saturate ? CUSHIM_MATRIX_SATURATE : 0);
}

CUSHIM_PRODUCT(bmma_sync, experimental::bmmaBitOp operation = experimental::bmmaBitOpXOR,
               experimental::bmmaAccumulateOp = experimental::bmmaAccumulateOpPOPC)
{
    static_assert(std::is_same<T, experimental::precision::b1>::value, "bmma_sync takes fragments of b1");
    cushim::multiply<M, N, K, T>(d.x, a.x, b.x, c.x, operation == experimental::bmmaBitOpXOR ? CUSHIM_MATRIX_XOR : 0);
}

#undef CUSHIM_PRODUCT

} // namespace wmma
} // namespace nvcuda

#endif
#endif

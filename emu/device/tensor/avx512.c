/* avx512.c: the products in vectors of four quads. */
#define WIDTH 16
#define TARGET __attribute__((target("avx512f,avx512bw,fma")))
#define MULTIPLY cushim_tensor_multiply_avx512

#ifdef __x86_64__
#include "emu/device/tensor/vectors.h"

#include <immintrin.h>

INLINE words across_quads(words lines, unsigned p)
{
    __m512i v = (__m512i)lines;
    return (words)(p == 0   ? _mm512_shuffle_epi32(v, _MM_PERM_AAAA)
                   : p == 1 ? _mm512_shuffle_epi32(v, _MM_PERM_BBBB)
                   : p == 2 ? _mm512_shuffle_epi32(v, _MM_PERM_CCCC)
                            : _mm512_shuffle_epi32(v, _MM_PERM_DDDD));
}

INLINE words repeat_quad(const void *quad)
{
    return (words)_mm512_broadcast_i32x4(_mm_loadu_si128(quad));
}

INLINE void transpose_tile(words to[TILE_VECTORS], const void *tile)
{
    const __m512i *lines = tile;
    const words places = {0, 8, 16, 24, 4, 12, 20, 28, 1, 9, 17, 25, 5, 13, 21, 29};
    __m512i first = _mm512_loadu_si512(&lines[0]), second = _mm512_loadu_si512(&lines[1]);
    to[0] = (words)_mm512_permutex2var_epi32(first, (__m512i)places, second);
    to[1] = (words)_mm512_permutex2var_epi32(first, (__m512i)(places + 2), second);
}

INLINE bool any_is_negative(words vector)
{
    return _mm512_cmplt_epi32_mask((__m512i)vector, _mm512_setzero_si512());
}

INLINE void add_to_doubles(doubles *sums, double factor, const doubles *others)
{
    *sums = _mm256_fmadd_pd(_mm256_set1_pd(factor), *others, *sums);
}

INLINE words larger_of(words a, words b)
{
    return (words)_mm512_max_epi16((__m512i)a, (__m512i)b);
}

INLINE words dot_pairs(words a, words b)
{
    return (words)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

INLINE void widen_halves(words floats[2], words pairs)
{
    floats[0] = (words)_mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)pairs));
    floats[1] = (words)_mm512_cvtph_ps(_mm512_cvtepi32_epi16((__m512i)(pairs >> 16)));
}

INLINE words round_to_halves(const words floats[2])
{
    __m512i low = _mm512_cvtepu16_epi32(_mm512_cvtps_ph((__m512)floats[0], _MM_FROUND_TO_NEAREST_INT));
    __m512i high = _mm512_cvtepu16_epi32(_mm512_cvtps_ph((__m512)floats[1], _MM_FROUND_TO_NEAREST_INT));
    return (words)(low | _mm512_slli_epi32(high, 16));
}

#include "emu/device/tensor/products.inc"
#endif

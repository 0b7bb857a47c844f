/* avx2.c: the products in vectors of two quads. */
#define WIDTH 8
#define TARGET __attribute__((target("avx2,fma,f16c")))
#define MULTIPLY cushim_tensor_multiply_avx2

#ifdef __x86_64__
#include "emu/device/tensor/vectors.h"

#include <immintrin.h>

INLINE words across_quads(words lines, unsigned p)
{
    __m256i v = (__m256i)lines;
    return (words)(p == 0   ? _mm256_shuffle_epi32(v, 0x00)
                   : p == 1 ? _mm256_shuffle_epi32(v, 0x55)
                   : p == 2 ? _mm256_shuffle_epi32(v, 0xaa)
                            : _mm256_shuffle_epi32(v, 0xff));
}

INLINE words repeat_quad(const void *quad)
{
    return (words)_mm256_broadcastsi128_si256(_mm_loadu_si128(quad));
}

INLINE void transpose_tile(words to[TILE_VECTORS], const void *tile)
{
    const __m256i *lines = tile;
    __m256i low[2], high[2];
    UNROLLED
    for (unsigned i = 0; i < 2; i++) {
        __m256i first = _mm256_loadu_si256(&lines[2 * i]), second = _mm256_loadu_si256(&lines[2 * i + 1]);
        low[i] = _mm256_unpacklo_epi32(first, second);
        high[i] = _mm256_unpackhi_epi32(first, second);
    }
    to[0] = (words)_mm256_unpacklo_epi64(low[0], low[1]);
    to[1] = (words)_mm256_unpackhi_epi64(low[0], low[1]);
    to[2] = (words)_mm256_unpacklo_epi64(high[0], high[1]);
    to[3] = (words)_mm256_unpackhi_epi64(high[0], high[1]);
}

INLINE bool any_is_negative(words vector)
{
    return _mm256_movemask_ps((__m256)vector);
}

INLINE void add_to_doubles(doubles *sums, double factor, const doubles *others)
{
    *sums = _mm256_fmadd_pd(_mm256_set1_pd(factor), *others, *sums);
}

INLINE words larger_of(words a, words b)
{
    return (words)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

INLINE words dot_pairs(words a, words b)
{
    return (words)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

INLINE void widen_halves(words floats[2], words pairs)
{
    __m256i lower_first =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11, 14, 15));
    __m256i sorted = _mm256_permute4x64_epi64(_mm256_shuffle_epi8((__m256i)pairs, lower_first), 0xd8);
    floats[0] = (words)_mm256_cvtph_ps(_mm256_castsi256_si128(sorted));
    floats[1] = (words)_mm256_cvtph_ps(_mm256_extracti128_si256(sorted, 1));
}

INLINE words round_to_halves(const words floats[2])
{
    __m256i low = _mm256_cvtepu16_epi32(_mm256_cvtps_ph((__m256)floats[0], _MM_FROUND_TO_NEAREST_INT));
    __m256i high = _mm256_cvtepu16_epi32(_mm256_cvtps_ph((__m256)floats[1], _MM_FROUND_TO_NEAREST_INT));
    return (words)(low | _mm256_slli_epi32(high, 16));
}

#include "emu/device/tensor/products.inc"
#endif

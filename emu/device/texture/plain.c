/* plain.c: PTX's accesses of surfaces, and of texels that need no conversion, for inlining.
 *
 * The instruction does not tell the format, so it is tested at run time; the loads of unused channels are dead code. */
#include "emu/include/cushim/texture_instructions.h"
#include "emu/support/arithmetic.h"

#include <texture_types.h>

#define INLINE static inline __attribute__((always_inline))

INLINE uint32_t bytes_in(uint32_t tag)
{
    return tag / CUSHIM_TEXEL_TAG(1, 0);
}

INLINE uint32_t read_channel(const struct cushim_plain_texture *plain, uint32_t tag, const void *texel, uint32_t i)
{
    uint32_t channels = tag % CUSHIM_TEXEL_TAG(1, 0);
    if (i >= channels)
        return 0;
    if (bytes_in(tag) == 4 * channels)
        return ((const uint32_t *)texel)[i];
    if (bytes_in(tag) == 2 * channels)
        return plain->is_signed ? (uint32_t)((const int16_t *)texel)[i] : ((const uint16_t *)texel)[i];
    return plain->is_signed ? (uint32_t)((const int8_t *)texel)[i] : ((const uint8_t *)texel)[i];
}

INLINE union cushim_texel read_texel(const struct cushim_plain_texture *plain, uint32_t tag, const char *row, int32_t x)
{
    /* Spelt apart, so that neighbouring lanes are seen to read neighbouring words. */
    if (tag == CUSHIM_TEXEL_TAG(4, 1))
        return (union cushim_texel){.bits = {((const uint32_t *)row)[x]}};
    const char *texel = row + (int64_t)x * bytes_in(tag);
    return (union cushim_texel){.bits = {read_channel(plain, tag, texel, 0), read_channel(plain, tag, texel, 1),
                                         read_channel(plain, tag, texel, 2), read_channel(plain, tag, texel, 3)}};
}

/* The texel that covers a coordinate, or the nearest one. NaN counts as 0. */
INLINE int32_t clamped_texel(float coordinate, uint32_t size)
{
    float last = (float)(size - 1), above_zero = coordinate > 0 ? coordinate : 0;
    return (int32_t)(above_zero < last ? above_zero : last);
}

void cushim_texture_fetch_inline(union cushim_texel *result, uint64_t object, int32_t index)
{
    const struct cushim_plain_texture *plain = cushim_texture_record(object);
    union cushim_texel converted; /* so that `result` does not escape */
    if (!plain->fetch_tag) {
        cushim_texture_read(&converted, object, CUSHIM_TEXTURE_FETCH, cudaTextureType1D, (uint32_t)index, 0, 0, 0, 0,
                            0);
        *result = converted;
    } else if ((uint32_t)index < plain->width) {
        *result = read_texel(plain, plain->fetch_tag, plain->texels, index);
    } else {
        *result = (union cushim_texel){0};
    }
}

void cushim_texture_sample_inline(union cushim_texel *result, uint64_t object, float x, float y, float level)
{
    const struct cushim_plain_texture *plain = cushim_texture_record(object);
    union cushim_texel converted;
    if (plain->point_tag) {
        const char *row = plain->texels + (size_t)clamped_texel(y, plain->height) * plain->row_bytes;
        *result = read_texel(plain, plain->point_tag, row, clamped_texel(x, plain->width));
    } else {
        cushim_texture_read(&converted, object, CUSHIM_TEXTURE_SAMPLE, cudaTextureType2D, BIT_CAST(uint32_t, x),
                            BIT_CAST(uint32_t, y), 0, 0, BIT_CAST(uint32_t, level), 0);
        *result = converted;
    }
}

uint32_t cushim_surface_holds_inline(uint64_t object, uint32_t bytes, int32_t x, int32_t y, int32_t z)
{
    return (uint32_t)cushim_surface_holds(cushim_texture_record(object), bytes, x, y, z);
}

void *cushim_surface_place_inline(uint64_t object, int32_t x, int32_t y, int32_t z)
{
    return cushim_surface_place(cushim_texture_record(object), x, y, z);
}

/* texture_instructions.h: what PTX's texture and surface instructions call, beyond sampler.h. */
#ifndef CUSHIM_TEXTURE_INSTRUCTIONS_H
#define CUSHIM_TEXTURE_INSTRUCTIONS_H

#include "sampler.h"

/* `offsets` moves a read by whole texels, with a signed number of four bits for each axis. */
enum { CUSHIM_OFFSET_BITS = 4, CUSHIM_FARTHEST_OFFSET = 8 };

static inline int8_t cushim_texture_offset(uint32_t offsets, int axis)
{
    int field = (int)(offsets >> CUSHIM_OFFSET_BITS * axis) & (2 * CUSHIM_FARTHEST_OFFSET - 1);
    return (int8_t)((field ^ CUSHIM_FARTHEST_OFFSET) - CUSHIM_FARTHEST_OFFSET);
}

void cushim_texture_sample_moved(union cushim_texel *result, uint64_t object, uint32_t shape, float x, float y, float z,
                                 int32_t layer, float level, uint32_t offsets);
void cushim_texture_gather_moved(union cushim_texel *result, uint64_t object, uint32_t shape, float x, float y, float z,
                                 int32_t layer, uint32_t channel, uint32_t offsets);
/* One texel, unfiltered, whatever the address mode. Outside the texture the first gives zeros, and the second the
 * nearest texel of its level. */
void cushim_texture_load(union cushim_texel *result, uint64_t object, int32_t x, int32_t y, int32_t slice);
void cushim_texture_load_level(union cushim_texel *result, uint64_t object, int32_t x, int32_t y, int32_t slice,
                               uint32_t level);

/* cushim_texture_fetch, and cushim_texture_sample in two dimensions. These are inlined, and make no call for texels
 * that need no conversion. */
void cushim_texture_fetch_inline(union cushim_texel *result, uint64_t object, int32_t index);
void cushim_texture_sample_inline(union cushim_texel *result, uint64_t object, float x, float y, float level);

/* The width, height or depth as txq and suq give it: layers count along the first axis that is free. */
uint32_t cushim_texture_size(uint64_t object, uint32_t axis, uint32_t level);
uint32_t cushim_surface_size(uint64_t object, uint32_t axis);
uint32_t cushim_surface_is_signed(uint64_t object);

/* sust.p: x counts texels, and each channel is converted to the surface's format. */
void cushim_surface_store_texel(uint64_t object, const union cushim_texel *value, int32_t x, int32_t y, int32_t z,
                                uint32_t boundary);

#endif

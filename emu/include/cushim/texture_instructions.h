/* texture_instructions.h: what PTX's texture and surface instructions call, beyond sampler.h. */
#ifndef CUSHIM_TEXTURE_INSTRUCTIONS_H
#define CUSHIM_TEXTURE_INSTRUCTIONS_H

#include "sampler.h"

enum { CUSHIM_OFFSET_BITS = 4, CUSHIM_FARTHEST_OFFSET = 8 };

/* A fetch, and a sample in two dimensions. These are inlined, and make no call for texels that need no conversion. */
void cushim_texture_fetch_inline(union cushim_texel *result, uint64_t object, int32_t index);
void cushim_texture_sample_inline(union cushim_texel *result, uint64_t object, float x, float y, float level);

/* cushim_surface_holds and cushim_surface_place, for an object. These are inlined too. */
uint32_t cushim_surface_holds_inline(uint64_t object, uint32_t bytes, int32_t x, int32_t y, int32_t z);
void *cushim_surface_place_inline(uint64_t object, int32_t x, int32_t y, int32_t z);

/* The width, height or depth as txq and suq give it: layers count along the first axis that is free. */
uint32_t cushim_texture_size(uint64_t object, uint32_t axis, uint32_t level);
uint32_t cushim_surface_size(uint64_t object, uint32_t axis);
uint32_t cushim_surface_is_signed(uint64_t object);

/* sust.p: x counts texels, and each channel is converted to the surface's format. */
void cushim_surface_store_texel(uint64_t object, const union cushim_texel *value, int32_t x, int32_t y, int32_t z,
                                uint32_t boundary);

#endif

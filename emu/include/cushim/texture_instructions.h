/* texture_instructions.h: what PTX's texture and surface instructions and the simd engine call, beyond sampler.h. */
#ifndef CUSHIM_TEXTURE_INSTRUCTIONS_H
#define CUSHIM_TEXTURE_INSTRUCTIONS_H

#include "sampler.h"

enum { CUSHIM_OFFSET_BITS = 4, CUSHIM_FARTHEST_OFFSET = 8, CUSHIM_TEXEL_CHANNELS = 4, CUSHIM_TEXTURE_ALIGNMENT = 64 };

/* The last arguments of cushim_texture_read. */
enum cushim_texture_operand {
    CUSHIM_TEXTURE_X,
    CUSHIM_TEXTURE_Y,
    CUSHIM_TEXTURE_Z,
    CUSHIM_TEXTURE_LAYER,
    CUSHIM_TEXTURE_LEVEL,
    CUSHIM_TEXTURE_OFFSETS,
    CUSHIM_TEXTURE_OPERANDS
};

enum { CUSHIM_TEXTURE_GIVES_OBJECTS = 1 << CUSHIM_TEXTURE_OPERANDS };

struct __attribute__((aligned(CUSHIM_TEXTURE_ALIGNMENT))) cushim_texture_warp {
    uint32_t operands[CUSHIM_TEXTURE_OPERANDS][CUSHIM_WARP_SIZE];
    uint32_t results[CUSHIM_TEXEL_CHANNELS][CUSHIM_WARP_SIZE];
    uint64_t objects[CUSHIM_WARP_SIZE];
};

/* cushim_texture_read for some lanes, and for the first few channels. `given` has a bit for each operand that is set;
 * the others are 0. Without CUSHIM_TEXTURE_GIVES_OBJECTS, all lanes read the first object. */
void cushim_texture_read_warp(struct cushim_texture_warp *warp, uint32_t lanes, uint32_t given, uint32_t operation,
                              uint32_t shape, uint32_t channels);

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

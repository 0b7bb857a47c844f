/* textures.h: how simd code reads a texture. One thread calls cushim_texture_read, of cushim/sampler.h. */
#ifndef CUSHIM_ABI_TEXTURES_H
#define CUSHIM_ABI_TEXTURES_H

#include "emu/abi/abi.h"

enum { CUSHIM_TEXEL_CHANNELS = 4, CUSHIM_TEXTURE_ALIGNMENT = 64 };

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

#endif

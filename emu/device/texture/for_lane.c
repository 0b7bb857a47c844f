/* for_lane.c: the sampler for one thread, which takes an image of any size. */
#define LANES 1
#define WIDTH 1
#include "emu/device/texture/reads.h"

__attribute__((flatten)) void cushim_texture_read(union cushim_texel *result, uint64_t object, uint32_t operation,
                                                  uint32_t shape, uint32_t x, uint32_t y, uint32_t z, uint32_t layer,
                                                  uint32_t level, uint32_t offsets)
{
    serve(&(struct cushim_texture_request){
        .sampler = (const void *)(uintptr_t)object,
        .operation = operation,
        .shape = shape,
        .channels = CUSHIM_TEXEL_CHANNELS,
        .lanes = 1,
        .given = low_bits(offsets ? CUSHIM_TEXTURE_OPERANDS : CUSHIM_TEXTURE_OFFSETS),
        .operands = (uint32_t[]){x, y, z, layer, level, offsets},
        .results = result->bits,
    });
}

/* request.h: reads of one texture, as they are handed to a sampler. */
#ifndef CUSHIM_DEVICE_TEXTURE_REQUEST_H
#define CUSHIM_DEVICE_TEXTURE_REQUEST_H

#include "emu/abi/textures.h"
#include "emu/device/texture/texture.h"
#include "emu/include/cushim/texture_instructions.h"

/* Each operand, and each channel of the results, has a word for each of the sampler's lanes. They follow one another,
 * aligned for its registers. */
struct cushim_texture_request {
    const struct cushim_sampler *sampler;
    enum cushim_texture_operation operation;
    uint32_t shape;
    uint32_t channels; /* how many are wanted */
    uint32_t lanes;    /* those that count, of which there is one at least; the others' results mean nothing */
    uint32_t given;    /* a bit for each operand that is set; the others are 0 */
    const uint32_t *operands;
    uint32_t *results;
};

extern const uint32_t cushim_texture_zeros[CUSHIM_WARP_SIZE];

/* These have a warp's lanes, and take an image below 2 GiB. */
cushim_sample_function cushim_sample_warp, cushim_sample_warp_avx2, cushim_sample_warp_avx512;

#endif

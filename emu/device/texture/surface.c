/* surface.c: finds the bytes that a surface access moves, and applies its boundary mode. */
#include "emu/core/exec/runner.h"
#include "emu/device/texture/texture.h"
#include "emu/include/cushim/math_library.h"
#include "emu/include/cushim/texture_instructions.h"

#include <string.h>

static int64_t clamp(int64_t value, int64_t last)
{
    return value < 0 ? 0 : value < last ? value : last;
}

void *cushim_surface_address(uint64_t object, uint32_t bytes, int32_t x, int32_t y, int32_t z, uint32_t boundary)
{
    const struct cushim_texture_image *image = (const void *)(uintptr_t)object;
    if ((uint32_t)x % bytes)
        cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_MISALIGNED, NULL,
                           "a surface access of %u bytes is at x = %d; x counts bytes", bytes, x);
    if (bytes > image->row_bytes && boundary != cudaBoundaryModeTrap)
        return NULL;

    int64_t slice = cushim_is_volume(image) ? z : (int64_t)(uint32_t)z; /* a negative layer lies past the last */
    int64_t last_x = ((int64_t)(image->row_bytes / bytes) - 1) * bytes;
    int64_t inside[3] = {clamp(x, last_x), clamp(y, image->size[1] - 1), clamp(slice, image->size[2] - 1)};
    if (inside[0] != x || inside[1] != y || inside[2] != slice) {
        if (boundary == cudaBoundaryModeZero)
            return NULL;
        if (boundary == cudaBoundaryModeTrap)
            cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_ADDRESS, NULL,
                               "(%d, %d, %d) is outside a surface of %zu bytes by %u by %u", x, y, z, image->row_bytes,
                               image->size[1], image->size[2]);
    }
    return cushim_surface_place(image, (int32_t)inside[0], (int32_t)inside[1], (int32_t)inside[2]);
}

static uint32_t formatted(const struct cushim_texture_image *image, const union cushim_texel *value, uint32_t channel)
{
    uint32_t bits = value->bits[channel], most = UINT32_MAX >> (32 - 8 * image->channel_bytes);
    if (image->kind == cudaChannelFormatKindFloat)
        return image->channel_bytes == 2 ? cushim_f32_to_f16(value->real[channel], CUSHIM_ROUND_ZERO) : bits;
    if (image->kind == cudaChannelFormatKindUnsigned)
        return bits < most ? bits : most;
    int64_t least = -(int64_t)(most / 2) - 1;
    return (uint32_t)(least + clamp((int32_t)bits - least, most));
}

void cushim_surface_store_texel(uint64_t object, const union cushim_texel *value, int32_t x, int32_t y, int32_t z,
                                uint32_t boundary)
{
    const struct cushim_texture_image *image = (const void *)(uintptr_t)object;
    int32_t near = (int32_t)clamp((int64_t)x + 1, (int64_t)image->size[0] + 1) - 1; /* lest the product overflow */
    char *texel =
        cushim_surface_address(object, image->texel_bytes, near * (int32_t)image->texel_bytes, y, z, boundary);
    for (uint32_t channel = 0; texel && channel < image->texel_bytes / image->channel_bytes; channel++) {
        uint32_t stored = formatted(image, value, channel);
        memcpy(texel + (size_t)channel * image->channel_bytes, &stored, image->channel_bytes);
    }
}

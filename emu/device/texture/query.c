/* query.c: what instructions ask of a texture or a surface. */
#include "emu/core/exec/runner.h"
#include "emu/device/texture/texture.h"
#include "emu/include/cushim/texture_instructions.h"

#include <math.h>

static uint32_t size_along(const struct cushim_texture_image *image, uint32_t axis)
{
    switch (image->shape) {
    case 0:
        return axis == 0 || (axis == 1 && image->row_bytes) ? image->size[axis] : 0;
    case cudaTextureType1DLayered:
        return axis == 2 ? 0 : image->size[axis ? 2 : 0];
    case cudaTextureTypeCubemapLayered:
        return axis == 2 ? image->size[axis] / CUSHIM_CUBE_FACES : image->size[axis];
    case cudaTextureType2DLayered:
    case cudaTextureType3D:
        return image->size[axis];
    default:
        return axis == 2 ? 0 : image->size[axis];
    }
}

uint32_t cushim_texture_size(uint64_t object, uint32_t axis, uint32_t level)
{
    const struct cushim_sampler *sampler = (const void *)(uintptr_t)object;
    return level < sampler->level_count ? size_along(&sampler->levels[level], axis) : 0;
}

uint32_t cushim_surface_size(uint64_t object, uint32_t axis)
{
    const struct cushim_texture_image *image = (const void *)(uintptr_t)object;
    return axis && image->shape == cudaTextureType1D ? 0 : size_along(image, axis);
}

uint32_t cushim_surface_is_signed(uint64_t object)
{
    const struct cushim_texture_image *image = (const void *)(uintptr_t)object;
    return image->kind == cudaChannelFormatKindSigned;
}

float cushim_texture_log2(float length)
{
    return log2f(length);
}

void cushim_texture_refuse_anisotropy(void)
{
    cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_INSTRUCTION, NULL,
                       "cushim lacks anisotropic filtering; set maxAnisotropy to 1");
}

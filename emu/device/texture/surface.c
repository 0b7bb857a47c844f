/* surface.c: finds the bytes that a surface access moves, and applies its boundary mode. */
#include "emu/core/exec/runner.h"
#include "emu/device/texture/texture.h"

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

    int64_t slice = image->is_volume ? z : (int64_t)(uint32_t)z; /* a negative layer lies past the last */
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
    return image->texels + inside[2] * image->slice_bytes + inside[1] * image->row_bytes + inside[0];
}

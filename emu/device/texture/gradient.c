/* gradient.c: the mipmap level that suits a pixel, from how far its neighbours lie in the texture. For inlining.
 *
 * The GPU estimates lengths without a square root, and also looks along the pixel's diagonals. */
#include "emu/device/texture/cube.h"
#include "emu/device/texture/texture.h"

#include <math.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

INLINE float estimated_length(float x, float y, float z)
{
    float a = fabsf(x), b = fabsf(y), c = fabsf(z);
    float longest = fmaxf(a, fmaxf(b, c)), shortest = fminf(a, fminf(b, c)), middle = a + b + c - longest - shortest;
    return longest + middle * 11 / 32 + shortest / 4;
}

INLINE void step_in_texels(float step[3], const struct cushim_sampler *sampler, uint32_t shape, const float position[3],
                           const float change[3])
{
    for (int axis = 0; axis < 3; axis++)
        step[axis] = change[axis];
    if (shape == cudaTextureTypeCubemap || shape == cudaTextureTypeCubemapLayered) {
        float on_cube[3]; /* these are copies, so that no other shape's arrays escape */
        cushim_cube_step(on_cube, (float[]){position[0], position[1], position[2]},
                         (float[]){change[0], change[1], change[2]});
        memcpy(step, on_cube, sizeof on_cube);
    }
    for (int axis = 0; axis < 3; axis++)
        step[axis] *= (float)sampler->levels[0].size[axis];
}

float cushim_texture_level(uint64_t object, uint32_t shape, const float *position, const float *across,
                           const float *down)
{
    const struct cushim_sampler *sampler = cushim_texture_record(object);
    if (sampler->is_anisotropic && shape != cudaTextureType3D)
        cushim_texture_refuse_anisotropy();
    float a[3], d[3];
    step_in_texels(a, sampler, shape, position, across);
    step_in_texels(d, sampler, shape, position, down);
    float side = fmaxf(estimated_length(a[0], a[1], a[2]), estimated_length(d[0], d[1], d[2]));
    float diagonal = fmaxf(estimated_length(a[0] + d[0], a[1] + d[1], a[2] + d[2]),
                           estimated_length(a[0] - d[0], a[1] - d[1], a[2] - d[2]));
    return roundf(cushim_texture_log2(fmaxf(side, diagonal * 11 / 16)) * CUSHIM_WHOLE) / CUSHIM_WHOLE;
}

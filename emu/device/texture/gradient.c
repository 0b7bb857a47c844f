/* gradient.c: the mipmap level that suits a pixel, from how far its neighbours lie in the texture.
 *
 * The GPU estimates lengths without a square root, and also looks along the pixel's diagonals. */
#include "emu/device/texture/cube.h"
#include "emu/device/texture/texture.h"

#include "emu/core/exec/runner.h"

#include <math.h>

static float estimated_length(float x, float y, float z)
{
    float a = fabsf(x), b = fabsf(y), c = fabsf(z);
    float longest = fmaxf(a, fmaxf(b, c)), shortest = fminf(a, fminf(b, c)), middle = a + b + c - longest - shortest;
    return longest + middle * 11 / 32 + shortest / 4;
}

/* The way across a cube's surface to where a changed direction points, in faces. Past an edge it goes on straight. */
static void step_on_cube(float step[3], const float direction[3], const float change[3])
{
    float moved[3] = {direction[0] + change[0], direction[1] + change[1], direction[2] + change[2]}, from[3], to[3];
    uint32_t face = cushim_cube_face(direction);
    float reach = fabsf(moved[cushim_cube_face(moved) / 2]);
    cushim_cube_to_face(from, direction, face);
    cushim_cube_to_face(to, moved, face);
    int crossed = fabsf(to[1]) > fabsf(to[0]);
    for (int axis = 0; axis < 2; axis++) {
        float beyond = axis == crossed ? copysignf(1 - to[2] / reach, to[axis]) : 0;
        step[axis] = (to[axis] / reach + beyond - from[axis] / from[2]) / 2;
    }
    step[2] = 0;
}

static void step_in_texels(float step[3], const struct cushim_sampler *sampler, uint32_t shape, const float position[3],
                           const float change[3])
{
    for (int axis = 0; axis < 3; axis++)
        step[axis] = change[axis];
    if (shape == cudaTextureTypeCubemap || shape == cudaTextureTypeCubemapLayered)
        step_on_cube(step, position, change);
    for (int axis = 0; axis < 3; axis++)
        step[axis] *= (float)sampler->levels[0].size[axis];
}

float cushim_texture_level(uint64_t object, uint32_t shape, const float *position, const float *across,
                           const float *down)
{
    const struct cushim_sampler *sampler = (const void *)(uintptr_t)object;
    if (sampler->is_anisotropic && shape != cudaTextureType3D)
        cushim_runner_fail(cushim_current_runner(), CUSHIM_FAULT_INSTRUCTION, NULL,
                           "cushim lacks anisotropic filtering; set maxAnisotropy to 1");
    float a[3], d[3];
    step_in_texels(a, sampler, shape, position, across);
    step_in_texels(d, sampler, shape, position, down);
    float side = fmaxf(estimated_length(a[0], a[1], a[2]), estimated_length(d[0], d[1], d[2]));
    float diagonal = fmaxf(estimated_length(a[0] + d[0], a[1] + d[1], a[2] + d[2]),
                           estimated_length(a[0] - d[0], a[1] - d[1], a[2] - d[2]));
    return roundf(log2f(fmaxf(side, diagonal * 11 / 16)) * CUSHIM_WHOLE) / CUSHIM_WHOLE;
}

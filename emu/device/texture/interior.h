/* interior.h: a short way for the usual sample, of a texture with one level, where no lane comes near an edge.
 *
 * There the address modes do not matter, and all of a lane's texels lie at fixed distances from its first. */
#ifndef CUSHIM_DEVICE_TEXTURE_INTERIOR_H
#define CUSHIM_DEVICE_TEXTURE_INTERIOR_H

#include "emu/device/texture/filter.h"

struct interior {
    distances at[VECTORS];
    ints weights[3][VECTORS]; /* along each axis */
    ints is_outside;
};

/* Taken as unsigned bits, a negative coordinate and NaN lie beyond the end. */
INLINE floats at_most(floats coordinate, float end)
{
    return from_bits(least_unsigned(bits_of(coordinate), bits_of(all_floats(end))));
}

/* A lane that is not active reads the first texels. */
INLINE void enter_axis(struct interior *interior, const struct cushim_sampler *sampler, const struct place *place,
                       const ints *active, int axis, bool is_linear)
{
    const struct cushim_texture_image *image = sampler->levels;
    const floats *coordinates = place->coordinates[axis];
    uint32_t size = image->size[axis];
    ints fixed[VECTORS];
    int bits = normalized_bits(size);
    if (!place->is_normalized)
        IN_EVERY_VECTOR (v)
            fixed[v] = CONVERT(ints, at_most(coordinates[v], (float)size) * (float)(1 << FIXED_BITS));
    else if (sampler->modes[axis] == cudaAddressModeWrap && !place->is_seamless)
        IN_EVERY_VECTOR (v)
            fixed[v] =
                scale_to_size(repeat_to_fixed(coordinates[v], bits) & ((1 << bits) - 1), size, bits - FIXED_BITS);
    else
        IN_EVERY_VECTOR (v)
            fixed[v] =
                scale_to_size(CONVERT(ints, at_most(coordinates[v], 1) * (float)(1 << bits)), size, bits - FIXED_BITS);

    ints farthest = all(0);
    IN_EVERY_VECTOR (v) {
        ints from_centre = (fixed[v] + (is_linear ? 1 - CUSHIM_WHOLE : 0)) & active[v];
        ints first = shifted_right(from_centre, FIXED_BITS);
        farthest = greatest(farthest, first);
        interior->weights[axis][v] = from_centre >> 1 & (CUSHIM_WHOLE - 1);
        interior->at[v] = advance(interior->at[v], first, stride_along(image, axis));
    }
    /* A pair of bytes is loaded with the next two. */
    int32_t spare = !is_linear ? 0 : axis == 0 && image->texel_bytes == 1 ? 3 : 1;
    interior->is_outside |= WHERE(farthest >= (int32_t)size - spare);
}

INLINE bool find_interior(struct interior *interior, const struct cushim_sampler *sampler, const struct place *place,
                          const ints *active, int axes, bool is_linear)
{
    interior->is_outside = all(0);
    IN_EVERY_VECTOR (v)
        interior->at[v] = (distances){0};
    if (place->slices && axes < 3)
        IN_EVERY_VECTOR (v)
            interior->at[v] = (place->slices[v] & active[v]) * stride_along(sampler->levels, 2);
    UNROLLED
    for (int axis = 0; axis < axes; axis++)
        enter_axis(interior, sampler, place, active, axis, is_linear);
    return !any(interior->is_outside);
}

INLINE void load_rows_of(struct blend *restrict blend, const struct cushim_texture_image *image, const distances *at,
                         int axes, uint32_t bytes)
{
    UNROLLED
    for (int row = 0; row < 1 << (axes - 1); row++) {
        struct texels *pair = &blend->quads[row / 2].texels[row % 2 * 2];
        const char *base = image->texels + row % 2 * image->row_bytes + row / 2 * image->slice_bytes;
        if (2 * bytes <= LONGEST_PAIR) {
            load_pairs_of(pair, base, at, bytes);
        } else {
            load_texels_of(&pair[0], base, at, bytes);
            load_texels_of(&pair[1], base + bytes, at, bytes);
        }
    }
}

/* Sets a blend's weights and texels, unless it returns false. */
INLINE bool weigh_interior(struct blend *restrict blend, const struct cushim_sampler *sampler,
                           const struct place *place, const ints *active, int axes)
{
    const struct cushim_texture_image *image = sampler->levels;
    struct interior interior;
    if (!find_interior(&interior, sampler, place, active, axes, true))
        return false;
    if (image->texel_bytes == 4)
        load_rows_of(blend, image, interior.at, axes, 4);
    else if (image->texel_bytes == 16)
        load_rows_of(blend, image, interior.at, axes, 16);
    else if (image->texel_bytes == 8)
        load_rows_of(blend, image, interior.at, axes, 8);
    else
        load_rows_of(blend, image, interior.at, axes, image->texel_bytes == 2 ? 2 : 1);
    IN_EVERY_VECTOR (v) {
        ints x = interior.weights[0][v], y = axes > 1 ? interior.weights[1][v] : all(0);
        if (axes < 3) {
            share_whole(blend->quads, v, x, y);
        } else {
            share_weight(&blend->quads[0], v, CUSHIM_WHOLE - interior.weights[2][v], x, y);
            share_weight(&blend->quads[1], v, interior.weights[2][v], x, y);
        }
    }
    return true;
}

#endif

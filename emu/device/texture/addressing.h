/* addressing.h: from a read's coordinates to the texels that it takes, as on an sm_90 GPU.
 *
 *     x = 2.75, linear     2.25 from the first texel's centre: texel 2, and texel 3 with a weight of 64 in 256
 *
 * A texture of one dimension is one of two with a single row, read at y = 0; so a border in y shows in it, unless it
 * is layered. */
#ifndef CUSHIM_DEVICE_TEXTURE_ADDRESSING_H
#define CUSHIM_DEVICE_TEXTURE_ADDRESSING_H

#include "emu/device/texture/request.h"
#include "emu/device/texture/vectors.h"

#include <float.h>

enum {
    HALF = CUSHIM_WHOLE / 2,
    LONGEST_ARRAY = 1 << 17, /* along any axis; only linear memory has more texels */
};

/* Where a read lies, whatever its level. */
struct place {
    const floats *coordinates[3];
    const ints *offsets; /* or null */
    const ints *slices;  /* null for the first, or in a volume */
    bool is_normalized, is_volume, is_seamless;
    /* What those point to, unless it is an operand. */
    floats own_coordinates[2][VECTORS];
    ints own_slices[VECTORS];
};

/* One texel along an axis, or two neighbours. */
struct span {
    ints first[VECTORS];      /* before any address mode */
    ints weight[VECTORS];     /* the second one's */
    distances at[2][VECTORS]; /* negative for the border */
};

INLINE const ints *operand(const struct cushim_texture_request *request, enum cushim_texture_operand which)
{
    return (const ints *)(request->given >> which & 1 ? request->operands + (size_t)which * LANES
                                                      : cushim_texture_zeros);
}

/* Places */

/* Returns the face that each direction points at, and gives the place on it; as cube.c does for one. */
INLINE ints project_on_cube(floats *across, floats *down, floats x, floats y, floats z)
{
    ints is_y = WHERE(magnitude_of(y) > magnitude_of(z));
    floats major = choose_floats(is_y, y, z);
    ints is_x = WHERE(magnitude_of(x) > magnitude_of(major));
    major = choose_floats(is_x, x, major);
    is_y &= ~is_x;
    ints is_back = WHERE(major < 0), flip = is_back & INT32_MIN;
    floats out = from_bits(bits_of(major) ^ flip);
    floats scale = from_bits(bits_of(0.5F / out) & WHERE(out != 0));
    *across = from_bits(choose(is_x, bits_of(-z), bits_of(x)) ^ (flip & ~is_y)) * scale + 0.5F;
    *down = from_bits(choose(is_y, bits_of(z) ^ flip, bits_of(-y))) * scale + 0.5F;
    return choose(is_x, all(0), choose(is_y, all(2), all(4))) - is_back;
}

INLINE void find_place(struct place *place, const struct cushim_texture_request *request)
{
    const struct cushim_sampler *sampler = request->sampler;
    uint32_t shape = request->shape, slices = sampler->levels[0].size[2];
    bool is_cube =
        (shape == cudaTextureTypeCubemap || shape == cudaTextureTypeCubemapLayered) && slices >= CUSHIM_CUBE_FACES;
    const ints *layers = operand(request, CUSHIM_TEXTURE_LAYER);
    for (int axis = 0; axis < 3; axis++)
        place->coordinates[axis] = (const floats *)operand(request, CUSHIM_TEXTURE_X + axis);
    place->offsets = request->given >> CUSHIM_TEXTURE_OFFSETS & 1 ? operand(request, CUSHIM_TEXTURE_OFFSETS) : NULL;
    place->slices = place->own_slices;
    place->is_normalized = is_cube || sampler->is_normalized;
    place->is_volume = shape == cudaTextureType3D;
    place->is_seamless = is_cube && sampler->is_seamless && !cushim_is_volume(sampler->levels);

    if (is_cube) {
        FOR_EACH_VECTOR (v)
            place->own_slices[v] =
                CUSHIM_CUBE_FACES * least_unsigned(layers[v], all((int32_t)(slices / CUSHIM_CUBE_FACES) - 1)) +
                project_on_cube(&place->own_coordinates[0][v], &place->own_coordinates[1][v], place->coordinates[0][v],
                                place->coordinates[1][v], place->coordinates[2][v]);
        place->coordinates[0] = place->own_coordinates[0];
        place->coordinates[1] = place->own_coordinates[1];
        return;
    }
    if (slices == 1 || cushim_is_volume(sampler->levels))
        place->slices = NULL;
    else
        FOR_EACH_VECTOR (v)
            place->own_slices[v] = least_unsigned(layers[v], all((int32_t)slices - 1));
    if (shape == cudaTextureType1DLayered) {
        FOR_EACH_VECTOR (v)
            place->own_coordinates[1][v] = all_floats(0.5F);
        place->coordinates[1] = place->own_coordinates[1];
    }
}

/* Coordinates, in texels with one more bit of fraction than a weight has, and within a few sizes of 0 */

enum { FIXED_BITS = CUSHIM_FRACTION_BITS + 1 };

/* A normalized coordinate is cut to this many bits of fraction before it is scaled. */
INLINE int normalized_bits(uint32_t size)
{
    return size <= 1 << 13 ? 21 : size <= 1 << 16 ? 22 : 23;
}

INLINE floats without_nan_or_subnormal(floats coordinate)
{
    return from_bits(bits_of(coordinate) & WHERE(magnitude_of(coordinate) >= FLT_MIN));
}

/* `margin` counts sizes. */
INLINE ints clamp_to_fixed(floats coordinate, float size, floats margin, int bits)
{
    const float far = 0x1p31F - 0x1p14F;
    float unit = (float)(1 << bits);
    floats low = greatest_float(margin * (-size * unit), all_floats(-far));
    floats high = least_float((margin + 1) * (size * unit), all_floats(far));
    return floor_to_ints(greatest_float(least_float(without_nan_or_subnormal(coordinate) * unit, high), low));
}

/* To a number from 0 to 2. */
INLINE ints repeat_to_fixed(floats coordinate, int bits)
{
    floats near = clamped_floats(without_nan_or_subnormal(coordinate), -0x1p30F, 0x1p30F);
    floats even = CONVERT(floats, CONVERT(ints, near * 0.5F)) * 2;
    return floor_to_ints((near - even) * (float)(1 << bits)) & ((2 << bits) - 1);
}

/* value * size >> dropped, whose product has more than 32 bits. */
INLINE ints scale_to_size(ints value, uint32_t size, int dropped)
{
    int32_t low = (1 << dropped) - 1, short_size = (int32_t)size & low;
    ints scaled = (value >> dropped) * short_size + ((value & low) * short_size >> dropped);
    return size >> dropped ? plus(scaled, times(value, all((int32_t)(size >> dropped)))) : scaled;
}

INLINE ints to_fixed(floats coordinate, ints offset, uint32_t size, bool is_normalized,
                     enum cudaTextureAddressMode mode)
{
    floats margin = magnitude_of(CONVERT(floats, offset)) + 1;
    ints moved = offset * (1 << FIXED_BITS);
    if (!is_normalized)
        return clamp_to_fixed(coordinate, (float)size, margin, FIXED_BITS) + moved;
    int bits = normalized_bits(size);
    ints fixed = mode == cudaAddressModeWrap || mode == cudaAddressModeMirror
                     ? repeat_to_fixed(coordinate, bits)
                     : clamp_to_fixed(coordinate, 1, margin, bits);
    return plus(scale_to_size(fixed, size, bits - FIXED_BITS), moved);
}

/* Address modes */

/* The texel that stands for an index, which lies within `reach` sizes of 0. A border is not for this to find. */
INLINE ints resolve(ints index, uint32_t size, enum cudaTextureAddressMode mode, uint32_t reach)
{
    if (mode == cudaAddressModeClamp)
        return clamped(index, 0, (int32_t)size - 1);
    ints phase = plus(index, all((int32_t)(reach * size)));
    UNROLLED
    for (uint32_t sizes = reach; sizes >= 2; sizes /= 2)
        phase = least_unsigned(phase, minus(phase, all((int32_t)(sizes * size))));
    return least_unsigned(phase, mode == cudaAddressModeWrap ? minus(phase, all((int32_t)size))
                                                             : minus(all((int32_t)(2 * size - 1)), phase));
}

struct axis {
    const floats *coordinates;
    uint32_t size;
    distance stride;
    bool is_linear;
    bool joins_at_edges; /* past a clamped edge both texels are one, which takes the whole weight */
    int number;
    const ints *offsets;
};

INLINE distances distance_of(ints index, struct axis axis, enum cudaTextureAddressMode mode, bool is_moved)
{
    if (mode != cudaAddressModeBorder)
        return resolve(index, axis.size, mode, is_moved ? 2 * CUSHIM_FARTHEST_OFFSET : 4) * axis.stride;
    ints is_outside = WHERE((words)index >= axis.size);
    return (index & ~is_outside) * axis.stride | is_outside;
}

INLINE void fill_span(struct span *restrict span, struct axis axis, bool is_normalized,
                      enum cudaTextureAddressMode mode, bool is_moved)
{
    FOR_EACH_VECTOR (v) {
        ints offset = all(0);
        if (is_moved)
            offset =
                shifted_left(axis.offsets[v], 32 - CUSHIM_OFFSET_BITS * (axis.number + 1)) >> (32 - CUSHIM_OFFSET_BITS);
        ints fixed = to_fixed(axis.coordinates[v], offset, axis.size, is_normalized, mode);
        if (!axis.is_linear) {
            span->at[0][v] = distance_of(fixed >> FIXED_BITS, axis, mode, is_moved);
            continue;
        }
        ints from_centre = plus(fixed, all(1 - CUSHIM_WHOLE)) >> 1, first = from_centre >> CUSHIM_FRACTION_BITS;
        ints weight = from_centre & (CUSHIM_WHOLE - 1);
        if (mode == cudaAddressModeClamp && axis.joins_at_edges)
            weight &= WHERE((words)first < axis.size - 1);
        span->at[0][v] = distance_of(first, axis, mode, is_moved);
        span->at[1][v] = distance_of(first + 1, axis, mode, is_moved);
        span->first[v] = first;
        span->weight[v] = weight;
    }
}

/* The same for the commonest reads. A coordinate between the outer texels' centres needs no address mode, and where
 * the second texel has no weight, the first may stand in for it. */
INLINE void fill_clamped_span(struct span *restrict span, struct axis axis, bool is_normalized)
{
    int32_t last = (int32_t)(axis.size - 1) * 2 * CUSHIM_WHOLE;
    IN_EVERY_VECTOR (v) {
        floats at = axis.coordinates[v];
        ints fixed;
        if (is_normalized) {
            int bits = normalized_bits(axis.size);
            at = least_float(greatest_float(at, all_floats(0)), all_floats(1)) * (float)(1 << bits);
            fixed = scale_to_size(CONVERT(ints, at), axis.size, bits - FIXED_BITS);
        } else {
            at = least_float(greatest_float(at, all_floats(0)), all_floats((float)axis.size));
            fixed = CONVERT(ints, at * (float)(1 << FIXED_BITS));
        }
        if (!axis.is_linear) {
            span->at[0][v] = (least(fixed, all(last)) >> FIXED_BITS) * axis.stride;
            continue;
        }
        ints from_centre = clamped(fixed + 1 - CUSHIM_WHOLE, 0, last) >> 1, weight = from_centre & (CUSHIM_WHOLE - 1);
        span->weight[v] = weight;
        span->at[0][v] = (from_centre >> CUSHIM_FRACTION_BITS) * axis.stride;
        span->at[1][v] = span->at[0][v] + (WHERE(weight > 0) & axis.stride);
    }
}

INLINE distance stride_along(const struct cushim_texture_image *image, int axis)
{
    return (distance)(axis == 0 ? image->texel_bytes : axis == 1 ? image->row_bytes : image->slice_bytes);
}

/* The usual cases each get a loop without the others' tests. */
STAGE void fill_any_span(struct span *restrict span, const struct axis *axis, bool is_normalized,
                         enum cudaTextureAddressMode mode)
{
    if (axis->offsets || mode == cudaAddressModeClamp)
        fill_span(span, *axis, is_normalized, mode, axis->offsets);
    else if (!is_normalized)
        fill_span(span, *axis, false, cudaAddressModeBorder, false);
    else if (mode == cudaAddressModeBorder)
        fill_span(span, *axis, true, cudaAddressModeBorder, false);
    else if (mode == cudaAddressModeWrap)
        fill_span(span, *axis, true, cudaAddressModeWrap, false);
    else
        fill_span(span, *axis, true, cudaAddressModeMirror, false);
}

enum filtering { NEAREST, LINEAR, GATHERING };

/* For the nearest texel, only the first distance is set. `first` is set only for a seamless cube. */
INLINE void find_span(struct span *restrict span, const struct cushim_sampler *sampler,
                      const struct cushim_texture_image *image, const struct place *place, int number,
                      enum filtering filtering)
{
    enum cudaTextureAddressMode mode = place->is_seamless ? cudaAddressModeClamp : sampler->modes[number];
    struct axis axis = {
        .coordinates = place->coordinates[number],
        .size = image->size[number],
        .stride = stride_along(image, number),
        .is_linear = filtering != NEAREST,
        .joins_at_edges = !place->is_seamless,
        .number = number,
        .offsets = place->offsets,
    };
    if (mode != cudaAddressModeClamp || axis.offsets || filtering == GATHERING ||
        (filtering == LINEAR && place->is_seamless) || axis.size > LONGEST_ARRAY) {
        struct axis copy = axis;
        fill_any_span(span, &copy, place->is_normalized, mode);
    } else if (place->is_normalized) {
        fill_clamped_span(span, axis, true);
    } else {
        fill_clamped_span(span, axis, false);
    }
}

/* Levels, with a fraction that is 0 unless two are to be blended */

INLINE ints choose_level(const struct cushim_sampler *sampler, floats wanted)
{
    floats near = clamped_floats(without_nan_or_subnormal(wanted), -CUSHIM_FARTHEST_LEVEL, CUSHIM_FARTHEST_LEVEL);
    ints level = CONVERT(ints, near * (float)CUSHIM_WHOLE) + sampler->bias;
    level = clamped(level, sampler->lowest_level, sampler->highest_level);
    level = clamped(level, 0, ((int32_t)sampler->level_count - 1) * CUSHIM_WHOLE);
    if (!sampler->is_linear_between_levels)
        level = (level + HALF) & -CUSHIM_WHOLE;
    return level;
}

#endif

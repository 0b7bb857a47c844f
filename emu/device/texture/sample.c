/* sample.c: finds the texels that a read takes, and their weights, as an sm_90 GPU does.
 *
 * A texture of one dimension is one of two with a single row, read at y = 0; so a border in y shows in it, unless it
 * is layered. */
#include "emu/device/texture/cube.h"
#include "emu/device/texture/texel.h"
#include "emu/include/cushim/texture_instructions.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { BORDER = -1, HALF = CUSHIM_WHOLE / 2 };

/* Where a read lies, whatever its level. */
struct place {
    float coordinates[3];
    int8_t offsets[3]; /* in texels */
    bool is_normalized, is_volume, is_seamless;
    uint32_t slice; /* unless it is in a volume */
};

/* Two neighbouring texels along an axis, before any address mode, and the second one's weight. */
struct span {
    int32_t first, weight;
};

static const struct cushim_sampler *sampler_of(uint64_t object)
{
    return (const struct cushim_sampler *)(uintptr_t)object;
}

/* Coordinates */

static inline int64_t floor_to_integer(float value)
{
    int64_t whole = (int64_t)value;
    return whole - ((float)whole > value);
}

/* A normalized coordinate is cut to this many bits of fraction before it is scaled. */
static inline int normalized_bits(uint32_t size)
{
    return size <= 1 << 13 ? 21 : size <= 1 << 16 ? 22 : 23;
}

/* A coordinate in texels, with one more bit of fraction than a weight has, brought to within a few sizes of 0. */
static inline int32_t to_fixed(float coordinate, int offset, uint32_t size, bool is_normalized,
                               enum cudaTextureAddressMode mode)
{
    const float far = 0x1p30F;
    float value = coordinate;
    if (!(fabsf(value) >= FLT_MIN && fabsf(value) <= far))
        value = fabsf(value) > far ? copysignf(far, value) : 0; /* NaN too */
    int bits = is_normalized ? normalized_bits(size) : CUSHIM_FRACTION_BITS + 1;
    int64_t fixed = floor_to_integer(value * (float)(1 << bits));
    int64_t extent = (int64_t)(is_normalized ? 1 : size) << bits;
    int64_t margin = (1 + abs(offset)) * extent;
    if (is_normalized && (mode == cudaAddressModeWrap || mode == cudaAddressModeMirror))
        fixed &= 2 * extent - 1;
    else
        fixed = fixed < -margin ? -margin : fixed > extent + margin ? extent + margin : fixed;
    fixed = is_normalized ? fixed * size >> (bits - CUSHIM_FRACTION_BITS - 1) : fixed;
    return (int32_t)fixed + offset * 2 * CUSHIM_WHOLE;
}

static inline struct span span_along(const struct cushim_sampler *sampler, const struct cushim_texture_image *image,
                                     const struct place *place, int axis, bool is_linear)
{
    enum cudaTextureAddressMode mode = place->is_seamless ? cudaAddressModeClamp : sampler->modes[axis];
    int32_t fixed =
        to_fixed(place->coordinates[axis], place->offsets[axis], image->size[axis], place->is_normalized, mode);
    if (!is_linear)
        return (struct span){fixed >> (CUSHIM_FRACTION_BITS + 1), 0};
    int32_t from_centre = ((fixed + 1) >> 1) - HALF, first = from_centre >> CUSHIM_FRACTION_BITS;
    /* Past a clamped edge both texels are one, which takes the whole weight. */
    bool is_one = mode == cudaAddressModeClamp && !place->is_seamless && (uint32_t)first >= image->size[axis] - 1;
    return (struct span){first, is_one ? 0 : from_centre & (CUSHIM_WHOLE - 1)};
}

/* The texel that stands for an index, or BORDER. */
static inline int32_t resolve(int32_t index, uint32_t size, enum cudaTextureAddressMode mode)
{
    int32_t count = (int32_t)size;
    if (index >= 0 && index < count)
        return index;
    if (mode == cudaAddressModeClamp)
        return index < 0 ? 0 : count - 1;
    if (mode == cudaAddressModeBorder)
        return BORDER;
    int32_t phase = (index + 2 * CUSHIM_FARTHEST_OFFSET * count) % (2 * count);
    return phase < count ? phase : mode == cudaAddressModeWrap ? phase - count : 2 * count - 1 - phase;
}

/* Texels */

static inline const void *texel_at(const struct cushim_sampler *sampler, const struct cushim_texture_image *image,
                                   int32_t x, int32_t y, int32_t slice)
{
    if (x == BORDER || y == BORDER || slice == BORDER)
        return sampler->border;
    return image->texels + slice * image->slice_bytes + y * image->row_bytes + (size_t)x * image->texel_bytes;
}

static inline const void *addressed_texel(const struct cushim_sampler *sampler,
                                          const struct cushim_texture_image *image, int32_t x, int32_t y, int32_t slice)
{
    return texel_at(sampler, image, resolve(x, image->size[0], sampler->modes[0]),
                    resolve(y, image->size[1], sampler->modes[1]), slice);
}

/* Null past a corner, where only three faces meet. */
static const void *seamless_texel(const struct cushim_sampler *sampler, const struct cushim_texture_image *image,
                                  int32_t x, int32_t y, int32_t slice)
{
    uint32_t side = image->size[0], face = (uint32_t)slice % CUSHIM_CUBE_FACES;
    int32_t first_face = slice - (int32_t)face;
    int edges_passed = ((uint32_t)x >= side) + ((uint32_t)y >= side);
    if (edges_passed == 2)
        return NULL;
    if (edges_passed == 1)
        cushim_cube_cross_edge(&x, &y, &face, side);
    return texel_at(sampler, image, x, y, first_face + (int32_t)face);
}

static const void *nearest_texel(const struct cushim_sampler *sampler, const struct cushim_texture_image *image,
                                 const struct place *place)
{
    int32_t at[3] = {0, 0, (int32_t)place->slice};
    int axes = place->is_volume ? 3 : 2;
#pragma GCC unroll 3
    for (int axis = 0; axis < axes; axis++)
        at[axis] = resolve(span_along(sampler, image, place, axis, false).first, image->size[axis],
                           place->is_seamless ? cudaAddressModeClamp : sampler->modes[axis]);
    return texel_at(sampler, image, at[0], at[1], at[2]);
}

/* Weights */

static inline int32_t part_of(int32_t whole, int32_t fraction)
{
    return (whole * fraction + HALF) >> CUSHIM_FRACTION_BITS;
}

/* Past a corner there is no texel; the mean of the other three stands in. */
static __attribute__((noinline)) void find_seamless_quad(const void *texels[4], int32_t weights[4],
                                                         const struct cushim_sampler *sampler,
                                                         const struct cushim_texture_image *image, int32_t x, int32_t y,
                                                         int32_t slice)
{
    int32_t spare = 0;
    for (int i = 0; i < 4; i++) {
        texels[i] = seamless_texel(sampler, image, x + i % 2, y + i / 2, slice);
        if (!texels[i]) {
            spare = weights[i];
            weights[i] = 0;
        }
    }
    for (int i = 0, others = 3; i < 4 && spare; i++) {
        int32_t share = texels[i] ? spare / others-- : 0;
        weights[i] += share;
        spare -= share;
    }
}

/* Shares a weight among four texels, first along x and then along y, so that the rounded parts add up to it. */
static inline void share_weight(int32_t weights[4], int32_t weight, struct span x, struct span y)
{
    int32_t right = part_of(weight, x.weight), left = weight - right;
    weights[0] = part_of(left, CUSHIM_WHOLE - y.weight);
    weights[3] = part_of(right, y.weight);
    weights[1] = right - weights[3];
    weights[2] = left - weights[0];
}

static void weigh_quad(struct cushim_quad *quad, const struct cushim_sampler *sampler,
                       const struct cushim_texture_image *image, const struct place *place, int32_t slice,
                       int32_t weight)
{
    struct span x = span_along(sampler, image, place, 0, true), y = span_along(sampler, image, place, 1, true);
    int32_t weights[4];
    share_weight(weights, weight, x, y);
    const void *seamless[4];
    if (place->is_seamless)
        find_seamless_quad(seamless, weights, sampler, image, x.first, y.first, slice);
    uint32_t count = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        if (weights[i]) {
            quad->weights[count] = weights[i];
            quad->texels[count++] = place->is_seamless
                                        ? seamless[i]
                                        : addressed_texel(sampler, image, x.first + i % 2, y.first + i / 2, slice);
        }
    quad->count = count;
}

/* Appends the quads of one level, and returns their new end. */
static struct cushim_quad *weigh_level(struct cushim_quad *quad, const struct cushim_sampler *sampler, uint32_t level,
                                       const struct place *place, int32_t weight)
{
    const struct cushim_texture_image *image = &sampler->levels[level];
    if (!sampler->is_linear) {
        *quad++ = (struct cushim_quad){1, {weight}, {nearest_texel(sampler, image, place)}};
    } else if (!place->is_volume) {
        weigh_quad(quad++, sampler, image, place, (int32_t)place->slice, weight);
    } else {
        struct span z = span_along(sampler, image, place, 2, true);
        int32_t back = part_of(weight, z.weight);
        for (int i = 0; i < 2; i++)
            weigh_quad(quad++, sampler, image, place, resolve(z.first + i, image->size[2], sampler->modes[2]),
                       i ? back : weight - back);
    }
    return quad;
}

/* Reads */

static uint32_t clamped_layer(int32_t layer, uint32_t count)
{
    return (uint32_t)layer < count ? (uint32_t)layer : count - 1;
}

static struct place place_of(const struct cushim_sampler *sampler, uint32_t shape, const float at[3], int32_t layer)
{
    uint32_t slices = sampler->levels[0].size[2];
    bool is_cube = shape == cudaTextureTypeCubemap || shape == cudaTextureTypeCubemapLayered;
    if (!is_cube || slices < CUSHIM_CUBE_FACES)
        return (struct place){.coordinates = {at[0], shape == cudaTextureType1DLayered ? 0.5F : at[1], at[2]},
                              .is_normalized = sampler->is_normalized,
                              .is_volume = shape == cudaTextureType3D,
                              .slice = cushim_is_volume(sampler->levels) ? 0 : clamped_layer(layer, slices)};
    float local[3];
    uint32_t face = cushim_cube_face(at);
    cushim_cube_to_face(local, at, face);
    float scale = local[2] == 0 ? 0 : 0.5F / local[2];
    return (struct place){.coordinates = {local[0] * scale + 0.5F, local[1] * scale + 0.5F},
                          .is_normalized = true,
                          .is_seamless = sampler->is_seamless && !cushim_is_volume(sampler->levels),
                          .slice = CUSHIM_CUBE_FACES * clamped_layer(layer, slices / CUSHIM_CUBE_FACES) + face};
}

/* With a fraction, which is 0 unless two levels are to be blended. */
static int32_t chosen_level(const struct cushim_sampler *sampler, float wanted)
{
    if (sampler->level_count == 1)
        return 0;
    int32_t level = cushim_fixed_level(wanted) + sampler->bias,
            last = ((int32_t)sampler->level_count - 1) * CUSHIM_WHOLE;
    level = level > sampler->highest_level ? sampler->highest_level : level;
    level = level < sampler->lowest_level ? sampler->lowest_level : level;
    level = level < 0 ? 0 : level > last ? last : level;
    return sampler->is_linear_between_levels ? level : (level + HALF) & -CUSHIM_WHOLE;
}

static struct place moved(struct place place, uint32_t offsets)
{
    for (int axis = 0; axis < 3; axis++)
        place.offsets[axis] = cushim_texture_offset(offsets, axis);
    return place;
}

static void sample(union cushim_texel *result, const struct cushim_sampler *sampler, struct place place, float level)
{
    int32_t chosen = chosen_level(sampler, level), coarser_weight = chosen % CUSHIM_WHOLE;
    uint32_t finer = (uint32_t)chosen / CUSHIM_WHOLE;
    if (!sampler->is_linear && !coarser_weight) {
        cushim_read_texel(result, sampler, nearest_texel(sampler, &sampler->levels[finer], &place));
        return;
    }
    struct cushim_quad quads[CUSHIM_MOST_QUADS];
    struct cushim_quad *end = weigh_level(quads, sampler, finer, &place, CUSHIM_WHOLE - coarser_weight);
    if (coarser_weight)
        end = weigh_level(end, sampler, finer + 1, &place, coarser_weight);
    cushim_blend_texels(result, sampler, quads, (uint32_t)(end - quads));
}

/* Most reads are of a picture with one level, in its interior, where the address modes do not matter. */
static bool sample_interior(union cushim_texel *result, const struct cushim_sampler *sampler, float x, float y)
{
    const struct cushim_texture_image *image = &sampler->levels[0];
    const struct place place = {.coordinates = {x, y}, .is_normalized = sampler->is_normalized};
    struct span across = span_along(sampler, image, &place, 0, true),
                down = span_along(sampler, image, &place, 1, true);
    if ((uint32_t)across.first >= image->size[0] - 1 || (uint32_t)down.first >= image->size[1] - 1)
        return false;
    const char *upper = texel_at(sampler, image, across.first, down.first, 0), *lower = upper + image->row_bytes;
    struct cushim_square square = {.texels = {upper, upper + image->texel_bytes, lower, lower + image->texel_bytes}};
    share_weight(square.weights, CUSHIM_WHOLE, across, down);
    return cushim_blend_square(result, sampler, &square);
}

/* 2-D gets a copy of the code that is free of the other shapes' tests. */
__attribute__((flatten, noinline)) static void sample_anywhere(union cushim_texel *result,
                                                               const struct cushim_sampler *sampler, uint32_t shape,
                                                               float x, float y, float z, int32_t layer, float level)
{
    if (shape == cudaTextureType2D)
        sample(result, sampler, place_of(sampler, cudaTextureType2D, (float[]){x, y, 0}, 0), level);
    else
        sample(result, sampler, place_of(sampler, shape, (float[]){x, y, z}, layer), level);
}

__attribute__((flatten)) void cushim_texture_sample(union cushim_texel *result, uint64_t object, uint32_t shape,
                                                    float x, float y, float z, int32_t layer, float level)
{
    const struct cushim_sampler *sampler = sampler_of(object);
    bool is_picture = shape == cudaTextureType2D && sampler->is_linear && sampler->level_count == 1;
    if (!is_picture || !sample_interior(result, sampler, x, y))
        sample_anywhere(result, sampler, shape, x, y, z, layer, level);
}

void cushim_texture_sample_moved(union cushim_texel *result, uint64_t object, uint32_t shape, float x, float y, float z,
                                 int32_t layer, float level, uint32_t offsets)
{
    const struct cushim_sampler *sampler = sampler_of(object);
    sample(result, sampler, moved(place_of(sampler, shape, (float[]){x, y, z}, layer), offsets), level);
}

void cushim_texture_gather_moved(union cushim_texel *result, uint64_t object, uint32_t shape, float x, float y, float z,
                                 int32_t layer, uint32_t channel, uint32_t offsets)
{
    static const int corners[4][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 0}};
    const struct cushim_sampler *sampler = sampler_of(object);
    const struct cushim_texture_image *image = &sampler->levels[0];
    struct place place = moved(place_of(sampler, shape, (float[]){x, y, z}, layer), offsets);
    place.is_seamless = false;
    int32_t left = span_along(sampler, image, &place, 0, true).first;
    int32_t top = span_along(sampler, image, &place, 1, true).first;
    for (int i = 0; i < 4; i++) {
        const void *texel =
            addressed_texel(sampler, image, left + corners[i][0], top + corners[i][1], (int32_t)place.slice);
        result->bits[i] = cushim_gather_channel(sampler, texel, channel);
    }
}

void cushim_texture_gather(union cushim_texel *result, uint64_t object, float x, float y, uint32_t channel)
{
    cushim_texture_gather_moved(result, object, cudaTextureType2D, x, y, 0, 0, channel, 0);
}

/* An array gives only zeros. */
void cushim_texture_fetch(union cushim_texel *result, uint64_t object, int32_t index)
{
    const struct cushim_sampler *sampler = sampler_of(object);
    if ((uint32_t)index < sampler->plain.width && !sampler->levels[0].shape)
        cushim_read_texel(result, sampler, texel_at(sampler, &sampler->levels[0], index, 0, 0));
    else
        *result = (union cushim_texel){0};
}

void cushim_texture_load(union cushim_texel *result, uint64_t object, int32_t x, int32_t y, int32_t slice)
{
    const struct cushim_sampler *sampler = sampler_of(object);
    const struct cushim_texture_image *image = &sampler->levels[0];
    if ((uint32_t)x < image->size[0] && (uint32_t)y < image->size[1] && (uint32_t)slice < image->size[2])
        cushim_read_texel(result, sampler, texel_at(sampler, image, x, y, slice));
    else
        *result = (union cushim_texel){0};
}

void cushim_texture_load_level(union cushim_texel *result, uint64_t object, int32_t x, int32_t y, int32_t slice,
                               uint32_t level)
{
    const struct cushim_sampler *sampler = sampler_of(object);
    if (level >= sampler->level_count) {
        *result = (union cushim_texel){0};
        return;
    }
    const struct cushim_texture_image *image = &sampler->levels[level];
    int32_t at[3] = {x, y, slice};
    for (int axis = 0; axis < 3; axis++)
        at[axis] = resolve(at[axis], image->size[axis], cudaAddressModeClamp);
    cushim_read_texel(result, sampler, texel_at(sampler, image, at[0], at[1], at[2]));
}

const struct cushim_plain_texture *cushim_texture_plain(uint64_t object)
{
    return (const struct cushim_plain_texture *)(uintptr_t)object;
}

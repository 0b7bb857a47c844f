/* texels.h: loads texels, and turns one into what a kernel gets. */
#ifndef CUSHIM_DEVICE_TEXTURE_TEXELS_H
#define CUSHIM_DEVICE_TEXTURE_TEXELS_H

#include "emu/device/texture/addressing.h"

enum { FLOAT_FRACTION_BITS = 23, FLOAT_BIAS = 127, FLOAT_INFINITY = 0x7f800000, FLOAT_LEAST_NORMAL = 0x00800000 };

/* A texel for each lane, as it is stored. */
struct texels {
    ints words[4][VECTORS];
};

INLINE uint32_t words_in(const struct cushim_texture_image *image)
{
    return (image->texel_bytes + 3) / 4;
}

INLINE void load_texels_of(struct texels *restrict texels, const char *base, const distances *at, uint32_t bytes)
{
    FOR_EACH_VECTOR (v) {
        ints members[4];
        if (bytes > 4)
            load_records(members, base, &at[v], (int)bytes / 4);
        else
            members[0] = bytes == 4 ? load_words(base, &at[v]) : load_short(base, &at[v], bytes);
        UNROLLED
        for (uint32_t i = 0; i < (bytes + 3) / 4; i++)
            texels->words[i][v] = members[i];
    }
}

STAGE void load_inside(struct texels *restrict texels, const char *base, const distances *at, uint32_t bytes)
{
    if (bytes == 4)
        load_texels_of(texels, base, at, 4);
    else if (bytes == 16)
        load_texels_of(texels, base, at, 16);
    else if (bytes == 8)
        load_texels_of(texels, base, at, 8);
    else if (bytes == 2)
        load_texels_of(texels, base, at, 2);
    else
        load_texels_of(texels, base, at, 1);
}

/* A distance along each axis. If one may be negative, `border` is the texel that then stands in; else it is null. */
struct position {
    const distances *x, *y, *z;
    const uint32_t *border;
};

/* The border, and the lanes that are not `wanted`, get the image's first texel. */
INLINE void find_distances(distances *restrict at, struct position position, const ints *wanted)
{
    const distances *x = position.x, *y = position.y, *z = position.z;
    if (position.border)
        IN_EVERY_VECTOR (v)
            at[v] = (x[v] + y[v] + z[v]) & (wanted[v] & WHERE((x[v] | y[v] | z[v]) >= 0));
    else
        IN_EVERY_VECTOR (v)
            at[v] = (x[v] + y[v] + z[v]) & wanted[v];
}

STAGE void paint_border(struct texels *restrict texels, uint32_t word_count, const distances *x, const distances *y,
                        const distances *z, const uint32_t *border)
{
    for (uint32_t i = 0; i < word_count; i++)
        IN_EVERY_VECTOR (v)
            texels->words[i][v] = choose(WHERE((x[v] | y[v] | z[v]) < 0), all((int32_t)border[i]), texels->words[i][v]);
}

INLINE void load_texels(struct texels *restrict texels, const struct cushim_texture_image *image, const ints *wanted,
                        struct position position)
{
    distances at[VECTORS];
    find_distances(at, position, wanted);
    load_inside(texels, image->texels, at, image->texel_bytes);
    if (position.border)
        paint_border(texels, words_in(image), position.x, position.y, position.z, position.border);
}

/* Pairs. What a load costs hardly depends on its size, so two neighbours are loaded as one texel of twice the size. */

enum { LONGEST_PAIR = 16 };

/* Whether each lane's second texel follows its first, or is not needed. */
INLINE bool are_neighbours(const struct span *x, const struct cushim_texture_image *image)
{
    ints are_apart = all(0);
    IN_EVERY_VECTOR (v)
        are_apart |= if_weighed(WHERE(x->at[1][v] != x->at[0][v] + stride_along(image, 0)) | WHERE(x->at[0][v] < 0),
                                x->weight[v]) &
                     WHERE(x->at[1][v] >= 0);
    return !any(are_apart);
}

INLINE void load_pairs_of(struct texels *restrict pair, const char *base, const distances *at, uint32_t bytes)
{
    FOR_EACH_VECTOR (v) {
        ints members[4];
        if (bytes < 4) {
            members[0] = load_words(base, &at[v]);
            members[1] = shifted_right(members[0], 8 * bytes);
        } else {
            load_records(members, base, &at[v], (int)bytes / 2);
        }
        UNROLLED
        for (uint32_t i = 0, count = (bytes + 3) / 4; i < count; i++) {
            pair[0].words[i][v] = members[i];
            pair[1].words[i][v] = members[count + i];
        }
    }
}

/* Returns false, with nothing loaded, if a load could pass the image's end. */
INLINE bool load_pairs(struct texels *restrict pair, const struct cushim_texture_image *image, const ints *wanted,
                       struct position position)
{
    distances at[VECTORS];
    find_distances(at, position, wanted);
    distance last = (distance)cushim_bytes_in(image) - (distance)larger(2 * (uint64_t)image->texel_bytes, 4);
    ints is_late = all(0);
    IN_EVERY_VECTOR (v)
        is_late |= WHERE(at[v] > last);
    if (any(is_late))
        return false;
    if (image->texel_bytes == 4)
        load_pairs_of(pair, image->texels, at, 4);
    else if (image->texel_bytes == 8)
        load_pairs_of(pair, image->texels, at, 8);
    else
        load_pairs_of(pair, image->texels, at, image->texel_bytes == 2 ? 2 : 1);
    return true;
}

/* Channels */

/* Where a channel lies in its texel. */
struct field {
    uint32_t word, unused_above, unused;
    bool is_signed;
};

INLINE struct field field_of(const struct cushim_sampler *sampler, uint32_t channel)
{
    enum cushim_encoding encoding = sampler->encodings[channel];
    uint32_t bits = 8 * sampler->channel_bytes, start = channel * bits;
    return (struct field){start / 32, 32 - start % 32 - bits, 32 - bits,
                          encoding == CUSHIM_AS_SIGNED || encoding == CUSHIM_AS_SIGNED_UNIT};
}

/* As it is stored, widened. */
INLINE ints extract(const struct texels *texels, struct field field, int v)
{
    ints raised = shifted_left(texels->words[field.word][v], field.unused_above);
    return field.is_signed ? raised >> field.unused : shifted_right(raised, field.unused);
}

/* A NaN keeps its sign and payload, which the CPU's conversion would make quiet. */
INLINE ints widen_half(ints half)
{
    enum { DROPPED = FLOAT_FRACTION_BITS - 10, REBIAS = (FLOAT_BIAS - 15) << FLOAT_FRACTION_BITS };
    ints size = half & 0x7fff, normal = (size << DROPPED) + REBIAS + (WHERE(size > 0x7bff) & REBIAS);
    return choose(WHERE(size > 0x3ff), normal, bits_of(CONVERT(floats, size) * 0x1p-24F)) |
           shifted_left(half ^ size, 16);
}

/* Where a NaN's bits do not matter. Every CPU with AVX2 has this instruction. */
INLINE ints widen_half_quickly(ints half)
{
#if WIDTH == 8
    __m128i upper = _mm256_extracti128_si256((x86_ints)half, 1);
    return (ints)_mm256_cvtph_ps(_mm_packus_epi32(_mm256_castsi256_si128((x86_ints)half), upper));
#elif WIDTH == 16
    return (ints)_mm512_cvtph_ps(_mm512_cvtepi32_epi16((x86_ints)half));
#else
    return widen_half(half);
#endif
}

/* A channel of halves or sRGB, as the bits of floats. */
INLINE void decode_reals(ints *restrict reals, const struct cushim_sampler *sampler, const struct texels *texels,
                         uint32_t channel, bool keeps_nans)
{
    struct field field = field_of(sampler, channel);
    field.is_signed = false;
    if (sampler->encodings[channel] == CUSHIM_AS_HALF) {
        IN_EVERY_VECTOR (v)
            if (keeps_nans)
                reals[v] = widen_half(extract(texels, field, v));
            else
                reals[v] = widen_half_quickly(extract(texels, field, v));
        return;
    }
    FOR_EACH_VECTOR (v) {
        distances at = extract(texels, field, v) * (distance)sizeof *cushim_srgb_light;
        reals[v] =
            bits_of(CONVERT(floats, load_words((const char *)cushim_srgb_light, &at)) * (1.0F / CUSHIM_SRGB_ONE));
    }
}

STAGE void read_channel(ints *restrict result, const struct cushim_sampler *sampler, const struct texels *texels,
                        uint32_t channel)
{
    struct field field = field_of(sampler, channel);
    float one = (float)(UINT32_MAX >> field.unused >> field.is_signed);
    switch (sampler->encodings[channel]) {
    case CUSHIM_AS_UNSIGNED_UNIT:
    case CUSHIM_AS_SIGNED_UNIT:
        FOR_EACH_VECTOR (v)
            result[v] = bits_of(greatest_float(CONVERT(floats, extract(texels, field, v)) / one, all_floats(-1)));
        break;
    case CUSHIM_AS_SRGB:
    case CUSHIM_AS_HALF:
        decode_reals(result, sampler, texels, channel, true);
        break;
    default:
        IN_EVERY_VECTOR (v)
            result[v] = extract(texels, field, v);
    }
}

#endif

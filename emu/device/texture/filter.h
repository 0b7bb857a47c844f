/* filter.h: blends texels, in the arithmetic of the GPU's texture unit.
 *
 * The rules were fitted to samples from an sm_90 GPU; docs/reference/textures.md says how closely. Integers are blended
 * exactly and rounded to 16 bits. Floats are first cut to a fixed point that follows the largest texel of their quad:
 *
 *     1.5 and 1e-7, with weights of 64 and 192     in units of 2^-27 they are 201326592 and 13
 *     (64 * 201326592 + 192 * 13) * 2^-35          is then rounded to a float, a tie away from zero */
#ifndef CUSHIM_DEVICE_TEXTURE_FILTER_H
#define CUSHIM_DEVICE_TEXTURE_FILTER_H

#include "emu/device/texture/texels.h"

/* Two or four texels of one slice. A blend takes up to two slices of two levels, and its weights add up to
 * CUSHIM_WHOLE. A texel whose weight is 0 does not count, whatever it holds. */
struct quad {
    ints weights[4][VECTORS];
    struct texels texels[4];
};

enum { MOST_QUADS = 4 };

struct blend {
    struct quad quads[MOST_QUADS];
};

/* How much of a blend is in use. */
struct layout {
    int quads, corners;
};

/* Weights */

INLINE ints part_of(ints whole, ints fraction)
{
    return (whole * fraction + HALF) >> CUSHIM_FRACTION_BITS;
}

/* Shares a weight among four texels, first along x and then along y, so that the rounded parts add up to it. */
INLINE void share_weight(struct quad *quad, int v, ints weight, ints x, ints y)
{
    ints right = part_of(weight, x), left = weight - right;
    ints upper_left = part_of(left, CUSHIM_WHOLE - y), lower_right = part_of(right, y);
    quad->weights[0][v] = upper_left;
    quad->weights[1][v] = right - lower_right;
    quad->weights[2][v] = left - upper_left;
    quad->weights[3][v] = lower_right;
}

/* The same for the whole weight, when only one product is rounded. */
INLINE void share_whole(struct quad *quad, int v, ints x, ints y)
{
    ints lower_right = part_of(x, y), lower_left = y - lower_right;
    quad->weights[0][v] = CUSHIM_WHOLE - x - lower_left;
    quad->weights[1][v] = x - lower_right;
    quad->weights[2][v] = lower_left;
    quad->weights[3][v] = lower_right;
}

/* Integers */

INLINE floats unit_of_sum(const struct cushim_sampler *sampler, ints sum, bool is_signed)
{
    bool is_byte = sampler->channel_bytes == 1;
    ints wide = (sum + HALF) >> CUSHIM_FRACTION_BITS;
    if (is_byte && !is_signed)
        wide += sum;
    /* These shifts stand in for a product with 32767 / (127 * 256). */
    if (is_byte && is_signed)
        wide = sum + (((sum >> 4) + (sum >> 12) + 4) >> 3);
    if (is_signed)
        wide = greatest(wide, all(-INT16_MAX));
    return CONVERT(floats, wide) / (float)(is_signed ? INT16_MAX : UINT16_MAX);
}

INLINE void blend_units(ints *restrict result, const struct cushim_sampler *sampler, const struct blend *blend,
                        struct layout layout, struct field field, bool is_signed)
{
    field.is_signed = is_signed;
    FOR_EACH_VECTOR (v) {
        ints sum = all(0);
        for (const struct quad *quad = blend->quads; quad < blend->quads + layout.quads; quad++) {
            UNROLLED
            for (int i = 0; i < layout.corners; i++)
                sum += quad->weights[i][v] * extract(&quad->texels[i], field, v);
        }
        result[v] = bits_of(unit_of_sum(sampler, sum, is_signed));
    }
}

/* Reals */

struct real_format {
    int blend_bits;       /* kept of the largest texel in a quad */
    int result_bits;      /* of the significand */
    int32_t least_normal; /* these two are a float's bits */
    int32_t nan;
    bool is_wide; /* a sum has more bits than a float */
};

#define EXPONENT(n) ((n) * (1 << FLOAT_FRACTION_BITS))

static const struct real_format real_formats[] = {
    [CUSHIM_AS_SRGB] = {8, 11, EXPONENT(FLOAT_BIAS - 14), 0, false},
    [CUSHIM_AS_HALF] = {15, 11, EXPONENT(FLOAT_BIAS - 14), 0x7fffe000, false},
    [CUSHIM_AS_FLOAT] = {28, 24, FLOAT_LEAST_NORMAL, 0x7fffffff, true},
};

INLINE int fraction_bits_of_sum(const struct real_format *format)
{
    return format->blend_bits - 1 + CUSHIM_FRACTION_BITS;
}

/* A quad's weighted sum, as two whole numbers that floats hold exactly. It counts units that follow from `scale`. */
struct sum {
    floats high, low;
    ints scale; /* the power of two at or below the largest texel, as a float's bits */
};

/* The bounds of the magnitudes of quads' largest texels. A quad of +0 does not count. */
struct range {
    ints largest, smallest;
};

INLINE bool is_ordinary(struct range range, const struct real_format *format)
{
    return !any(WHERE(range.largest >= FLOAT_INFINITY) |
                WHERE((words)range.smallest < EXPONENT(fraction_bits_of_sum(format) + 1U)));
}

/* An infinity or a NaN leaves a sum that means nothing. Unless it is careful, so does any range but an ordinary one. */
INLINE struct sum sum_quad(struct range *range, const struct quad *quad, const ints *const reals[4], int v, int count,
                           const struct real_format *format, bool is_careful)
{
    enum { LOW_BITS = 14 };
    ints bits[4], most_positive, most_negative;
    UNROLLED
    for (int i = 0; i < count; i++) {
        bits[i] = if_weighed(reals[i][v], quad->weights[i][v]);
        most_positive = bits[i];
        most_negative = bits[i];
    }
    UNROLLED
    for (int i = 0; i < count - 1; i++) {
        most_positive = greatest(most_positive, bits[i]);
        most_negative = greatest_unsigned(most_negative, bits[i]);
    }
    ints largest = greatest(most_positive, most_negative & INT32_MAX);
    range->largest = greatest(range->largest, largest);
    range->smallest = least_unsigned(range->smallest, largest | WHERE(most_negative == 0));

    int32_t least_scale =
        is_careful || !format->is_wide ? format->least_normal : EXPONENT(fraction_bits_of_sum(format));
    ints scale = greatest(largest & FLOAT_INFINITY, all(least_scale)), unit = scale - EXPONENT(format->blend_bits - 1);
    ints high = all(0), wrapped = all(0);
    UNROLLED
    for (int i = 0; i < count; i++) {
        floats scaled = from_bits(bits[i]) * from_bits(minus(all(EXPONENT(2 * FLOAT_BIAS)), unit));
        /* A subnormal float counts as 0, and the unit may be too small for a float. */
        if (is_careful)
            scaled = from_bits(plus(bits[i], minus(all(EXPONENT(FLOAT_BIAS)), unit)) &
                               WHERE((bits[i] & INT32_MAX) >= greatest(unit, all(FLOAT_LEAST_NORMAL))));
        ints units = CONVERT(ints, scaled);
        wrapped = plus(wrapped, times(quad->weights[i][v], units));
        if (format->is_wide)
            high += quad->weights[i][v] * (units >> LOW_BITS);
    }
    return (struct sum){CONVERT(floats, high) * (float)(1 << LOW_BITS),
                        CONVERT(floats, minus(wrapped, shifted_left(high, LOW_BITS))), scale};
}

/* blend_quads for one, in single precision. Returns false if the texels are not ordinary. */
INLINE bool blend_one_quad(ints *restrict result, const struct quad *quad, const ints *const reals[4], int count,
                           const struct real_format *format)
{
    struct range range = {all(0), all(-1)};
    FOR_EACH_VECTOR (v) {
        struct sum sum = sum_quad(&range, quad, reals, v, count, format, false);
        floats unit = from_bits(sum.scale - EXPONENT(fraction_bits_of_sum(format)));
        if (format->is_wide) {
            /* What the addition lost, and a trifle more, sends a tie away from zero and changes nothing else. */
            floats total = sum.high + sum.low, lost = sum.low - (total - sum.high);
            result[v] = bits_of((total + (lost + total * 0x1p-46F)) * unit);
        } else {
            /* Adding the rounder leaves no bits below the result's last; the lowest bit decides a tie. */
            ints total = bits_of(sum.low * unit);
            floats rounder = from_bits(greatest(total & FLOAT_INFINITY, all(format->least_normal)) +
                                       EXPONENT(FLT_MANT_DIG - format->result_bits));
            result[v] = bits_of((from_bits((total & INT32_MAX) | 1) + rounder) - rounder) | (total & INT32_MIN);
        }
    }
    return is_ordinary(range, format);
}

/* Likewise, but always true if it is careful. */
INLINE bool blend_quads(ints *restrict result, const struct blend *blend, struct layout layout, const ints *reals[][4],
                        const struct real_format *format, bool is_careful)
{
    struct range range = {all(0), all(-1)};
    doubles totals[VECTORS];
    IN_EVERY_VECTOR (v)
        totals[v] = (doubles){0};
    for (int q = 0; q < layout.quads; q++)
        FOR_EACH_VECTOR (v) {
            struct sum sum = sum_quad(&range, &blend->quads[q], reals[q], v, layout.corners, format, is_careful);
            doubles total = CONVERT(doubles, sum.low);
            if (format->is_wide)
                total += CONVERT(doubles, sum.high);
            totals[v] += total * CONVERT(doubles, from_bits(sum.scale));
        }
    FOR_EACH_VECTOR (v) {
        doubles total = totals[v] * power_of_two(-fraction_bits_of_sum(format));
        ints rough = bits_of(CONVERT(floats, total));
        longs odd = BIT_CAST(longs, total) | 1;
        doubles rounder = CONVERT(doubles, from_bits(greatest(rough & FLOAT_INFINITY, all(format->least_normal)))) *
                          (1.5 * power_of_two(DBL_MANT_DIG - format->result_bits));
        doubles nudged = BIT_CAST(doubles, odd);
        ints rounded = bits_of(CONVERT(floats, (nudged + rounder) - rounder));
        result[v] = (rounded & WHERE((rounded & FLOAT_INFINITY) > 0)) | (rough & INT32_MIN);
    }
    return is_careful || is_ordinary(range, format);
}

/* What no sum of integers shows: infinities, NaNs, and that all texels are -0. */
INLINE void apply_extremes(ints *restrict result, const struct blend *blend, struct layout layout,
                           const ints *reals[][4], int32_t nan)
{
    FOR_EACH_VECTOR (v) {
        floats unbounded = all_floats(0);
        ints sign = all(INT32_MIN);
        for (int q = 0; q < layout.quads; q++)
            for (int i = 0; i < layout.corners; i++) {
                ints bits = reals[q][i][v], counts = WHERE(blend->quads[q].weights[i][v] > 0);
                unbounded += from_bits(bits & counts & WHERE((bits & INT32_MAX) >= FLOAT_INFINITY));
                sign &= bits | ~counts;
            }
        ints number = choose(WHERE(unbounded == 0), result[v] | sign, bits_of(unbounded));
        result[v] = choose(WHERE(magnitude_of(unbounded) <= __builtin_inff()), number, all(nan));
    }
}

RARE_STAGE void blend_carefully(ints *restrict result, const struct blend *blend, struct layout layout,
                                const ints *reals[][4], const struct real_format *format)
{
    if (layout.corners == 4)
        blend_quads(result, blend, (struct layout){layout.quads, 4}, reals, format, true);
    else
        blend_quads(result, blend, (struct layout){layout.quads, 2}, reals, format, true);
    apply_extremes(result, blend, layout, reals, format->nan);
}

INLINE bool blend_ordinary(ints *restrict result, const struct blend *blend, struct layout layout,
                           const ints *reals[][4], const struct real_format *format)
{
    return layout.quads == 1 ? blend_one_quad(result, blend->quads, reals[0], layout.corners, format)
                             : blend_quads(result, blend, layout, reals, format, false);
}

INLINE void blend_floats(ints *restrict result, const struct blend *blend, struct layout layout, uint32_t channel)
{
    const ints *reals[MOST_QUADS][4];
    for (int q = 0; q < layout.quads; q++)
        UNROLLED
    for (int i = 0; i < 4; i++)
        reals[q][i] = blend->quads[q].texels[i].words[channel];
    if (!blend_ordinary(result, blend, layout, reals, &real_formats[CUSHIM_AS_FLOAT]))
        blend_carefully(result, blend, layout, reals, &real_formats[CUSHIM_AS_FLOAT]);
}

INLINE void blend_narrow_reals(ints *restrict result, const struct cushim_sampler *sampler, const struct blend *blend,
                               struct layout layout, uint32_t channel)
{
    ints decoded[MOST_QUADS][4][VECTORS];
    const ints *reals[MOST_QUADS][4];
    for (int q = 0; q < layout.quads; q++)
        for (int i = 0; i < layout.corners; i++) {
            decode_reals(decoded[q][i], sampler, &blend->quads[q].texels[i], channel, false);
            reals[q][i] = decoded[q][i];
        }
    const struct real_format *format = &real_formats[sampler->encodings[channel]];
    struct real_format known = real_formats[CUSHIM_AS_HALF]; /* so that the compiler sees what the two share */
    known.blend_bits = format->blend_bits;
    if (!blend_ordinary(result, blend, layout, reals, &known))
        blend_carefully(result, blend, layout, reals, format);
}

INLINE void blend_channels(ints (*results)[VECTORS], uint32_t channels, const struct cushim_sampler *sampler,
                           const struct blend *blend, struct layout layout)
{
    if (sampler->encodings[0] == CUSHIM_AS_FLOAT) {
        for (uint32_t channel = 0; channel < channels; channel++)
            blend_floats(results[channel], blend, layout, channel);
        return;
    }
    for (uint32_t channel = 0; channel < channels; channel++) {
        struct field field = field_of(sampler, channel);
        if (sampler->encodings[channel] >= CUSHIM_AS_SRGB)
            blend_narrow_reals(results[channel], sampler, blend, layout, channel);
        else if (field.is_signed)
            blend_units(results[channel], sampler, blend, layout, field, true);
        else
            blend_units(results[channel], sampler, blend, layout, field, false);
    }
}

STAGE void blend_any_channels(ints (*results)[VECTORS], uint32_t channels, const struct cushim_sampler *sampler,
                              const struct blend *blend, struct layout layout)
{
    if (layout.corners == 2)
        blend_channels(results, channels, sampler, blend, (struct layout){layout.quads, 2});
    else
        blend_channels(results, channels, sampler, blend, (struct layout){layout.quads, 4});
}

#endif

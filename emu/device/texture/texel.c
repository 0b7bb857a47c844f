/* texel.c: conversion and filtering, in the arithmetic of the GPU's texture unit.
 *
 * The rules were fitted to samples from an sm_90 GPU; docs/reference/textures.md says how closely. Integers are blended
 * exactly and rounded to 16 bits. Floats are first cut to a fixed point that follows the largest texel of their quad.
 */
#include "emu/device/texture/texel.h"
#include "emu/support/arithmetic.h"

#include <cushim/math_library.h>

#include <float.h>
#include <math.h>
#include <string.h>

enum { SRGB_ONE = 16384 };

static const uint16_t srgb_light[256] = {
#include "emu/device/texture/srgb.def"
};

uint32_t cushim_srgb_of(float light)
{
    uint32_t byte = 0;
    while (byte < UINT8_MAX && 2 * SRGB_ONE * light > (float)(srgb_light[byte] + srgb_light[byte + 1]))
        byte++;
    return byte;
}

/* A channel as it is stored, widened. */
static inline int32_t load(const struct cushim_sampler *sampler, const void *texel, uint32_t channel)
{
    enum cushim_encoding encoding = sampler->encodings[channel];
    bool is_signed = encoding == CUSHIM_AS_SIGNED || encoding == CUSHIM_AS_SIGNED_UNIT;
    if (sampler->channel_bytes == 4) {
        int32_t word;
        memcpy(&word, (const int32_t *)texel + channel, sizeof word);
        return word;
    }
    if (sampler->channel_bytes == 2) {
        uint16_t half_word;
        memcpy(&half_word, (const uint16_t *)texel + channel, sizeof half_word);
        return is_signed ? (int16_t)half_word : half_word;
    }
    uint8_t byte = ((const uint8_t *)texel)[channel];
    return is_signed ? (int8_t)byte : byte;
}

static inline float decode_real(enum cushim_encoding encoding, int32_t stored)
{
    if (encoding == CUSHIM_AS_FLOAT)
        return BIT_CAST(float, (uint32_t)stored);
    if (encoding == CUSHIM_AS_SRGB)
        return (float)srgb_light[stored] / SRGB_ONE;
    float value = cushim_f16_to_f32((uint32_t)stored);
    /* A NaN keeps its sign and payload. */
    return isnan(value) ? BIT_CAST(float, (uint32_t)stored >> 15 << 31 | BIT_CAST(uint32_t, INFINITY) |
                                              ((uint32_t)stored & 0x3ff) << 13)
                        : value;
}

static uint32_t read_channel(const struct cushim_sampler *sampler, const void *texel, uint32_t channel)
{
    int32_t stored = load(sampler, texel, channel);
    bool is_byte = sampler->channel_bytes == 1;
    switch (sampler->encodings[channel]) {
    case CUSHIM_AS_UNSIGNED_UNIT:
        return BIT_CAST(uint32_t, (float)stored / (is_byte ? UINT8_MAX : UINT16_MAX));
    case CUSHIM_AS_SIGNED_UNIT:
        return BIT_CAST(uint32_t, fmaxf((float)stored / (is_byte ? INT8_MAX : INT16_MAX), -1));
    case CUSHIM_AS_SRGB:
    case CUSHIM_AS_HALF:
        return BIT_CAST(uint32_t, decode_real(sampler->encodings[channel], stored));
    default:
        return (uint32_t)stored;
    }
}

__attribute__((flatten)) void cushim_read_texel(union cushim_texel *result, const struct cushim_sampler *sampler,
                                                const void *texel)
{
    *result = (union cushim_texel){0};
    for (uint32_t channel = 0; channel < sampler->channel_count; channel++)
        result->bits[channel] = read_channel(sampler, texel, channel);
}

/* Blending */

static float unit_of_sum(const struct cushim_sampler *sampler, int32_t sum, uint32_t channel)
{
    bool is_byte = sampler->channel_bytes == 1;
    int32_t rounded = (sum + CUSHIM_WHOLE / 2) >> CUSHIM_FRACTION_BITS;
    if (sampler->encodings[channel] == CUSHIM_AS_UNSIGNED_UNIT)
        return (float)(is_byte ? sum + rounded : rounded) / UINT16_MAX;
    /* For bytes, these shifts stand in for a product with 32767 / (127 * 256). */
    int32_t wide = is_byte ? sum + (((sum >> 4) + (sum >> 12) + 4) >> 3) : rounded;
    return (float)(wide < -INT16_MAX ? -INT16_MAX : wide) / INT16_MAX;
}

static float blend_units(const struct cushim_sampler *sampler, const struct cushim_quad *quads, uint32_t quad_count,
                         uint32_t channel)
{
    int32_t sum = 0;
    for (const struct cushim_quad *quad = quads; quad < quads + quad_count; quad++)
        for (uint32_t i = 0; i < quad->count; i++)
            sum += quad->weights[i] * load(sampler, quad->texels[i], channel);
    return unit_of_sum(sampler, sum, channel);
}

/* Normalized integers pass through the filter's 16 bits, which shows in signed bytes. */
uint32_t cushim_gather_channel(const struct cushim_sampler *sampler, const void *texel, uint32_t channel)
{
    if (channel >= sampler->channel_count)
        return 0;
    if (sampler->encodings[channel] == CUSHIM_AS_SIGNED_UNIT)
        return BIT_CAST(uint32_t, unit_of_sum(sampler, CUSHIM_WHOLE * load(sampler, texel, channel), channel));
    return read_channel(sampler, texel, channel);
}

struct real_format {
    int blend_bits;  /* kept of the largest texel in a quad */
    int result_bits; /* of the significand */
    double least_normal;
    bool flushes;
    uint32_t nan;
};

static const struct real_format real_formats[] = {
    [CUSHIM_AS_SRGB] = {8, 11, 0x1p-14, false, 0},
    [CUSHIM_AS_HALF] = {15, 11, 0x1p-14, false, 0x7fffe000},
    [CUSHIM_AS_FLOAT] = {28, 24, FLT_MIN, true, 0x7fffffff},
};

/* The exponent of the last of `bits` significant bits of a finite magnitude. */
static inline int last_place(double magnitude, const struct real_format *format, int bits)
{
    double normal = magnitude > format->least_normal ? magnitude : format->least_normal;
    return (int)(BIT_CAST(uint64_t, normal) >> (DBL_MANT_DIG - 1)) - (DBL_MAX_EXP - 1) - (bits - 1);
}

/* How many whole units of a place a value holds. */
static inline int64_t units_of(double value, int place)
{
    return (int64_t)(value * power_of_two(-place));
}

static double sum_of_quad(const struct cushim_sampler *sampler, const struct cushim_quad *quad, uint32_t channel)
{
    const struct real_format *format = &real_formats[sampler->encodings[channel]];
    double values[4], largest = 0, plain_sum = -0.0;
    for (uint32_t i = 0; i < quad->count; i++) {
        double value = decode_real(sampler->encodings[channel], load(sampler, quad->texels[i], channel));
        values[i] = format->flushes && fabs(value) < format->least_normal ? copysign(0, value) : value;
        largest = fabs(value) > largest ? fabs(value) : largest;
        plain_sum += values[i];
    }
    if (!isfinite(plain_sum) || (plain_sum == 0 && signbit(plain_sum)))
        return plain_sum;
    int place = last_place(largest, format, format->blend_bits);
    int64_t sum = 0;
    for (uint32_t i = 0; i < quad->count; i++)
        sum += quad->weights[i] * units_of(values[i], place);
    return (double)sum * power_of_two(place - CUSHIM_FRACTION_BITS);
}

static float blend_reals(const struct cushim_sampler *sampler, const struct cushim_quad *quads, uint32_t quad_count,
                         uint32_t channel)
{
    const struct real_format *format = &real_formats[sampler->encodings[channel]];
    double sum = -0.0;
    for (uint32_t i = 0; i < quad_count; i++)
        sum += sum_of_quad(sampler, &quads[i], channel);
    if (!isfinite(sum))
        return isnan(sum) ? BIT_CAST(float, format->nan) : (float)sum;
    /* A tie rounds away from zero. */
    int place = last_place(fabs(sum), format, format->result_bits);
    double rounded = (double)((units_of(fabs(sum), place - 1) + 1) >> 1) * power_of_two(place);
    return (float)copysign(format->flushes && rounded < format->least_normal ? 0 : rounded, sum);
}

/* Whether one ordinary float has all the weight, as at the centre of a texel, so that blending would not change it. */
static bool is_lone_float(const struct cushim_sampler *sampler, const struct cushim_quad *quad, uint32_t channel)
{
    if (sampler->encodings[channel] != CUSHIM_AS_FLOAT || quad->count != 1)
        return false;
    float value = BIT_CAST(float, (uint32_t)load(sampler, quad->texels[0], channel));
    return isnormal(value) || value == 0;
}

__attribute__((flatten)) void cushim_blend_texels(union cushim_texel *result, const struct cushim_sampler *sampler,
                                                  const struct cushim_quad *quads, uint32_t quad_count)
{
    *result = (union cushim_texel){0};
    for (uint32_t channel = 0; channel < sampler->channel_count; channel++)
        if (quad_count == 1 && is_lone_float(sampler, quads, channel))
            result->bits[channel] = (uint32_t)load(sampler, quads->texels[0], channel);
        else if (sampler->encodings[channel] < CUSHIM_AS_SRGB)
            result->real[channel] = blend_units(sampler, quads, quad_count, channel);
        else
            result->real[channel] = blend_reals(sampler, quads, quad_count, channel);
}

/* Squares */

/* blend_reals in integers, for floats that are finite and far from the least normal one. */
static inline bool blend_ordinary_floats(float *result, const struct cushim_square *square, uint32_t channel)
{
    const int fraction_bits = FLT_MANT_DIG - 1, bias = FLT_MAX_EXP - 1, least_exponent = 64;
    uint32_t bits[4], largest = 0, any = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        memcpy(&bits[i], (const float *)square->texels[i] + channel, sizeof *bits);
        bits[i] &= -(uint32_t)(square->weights[i] != 0);
        largest = bits[i] << 1 > largest ? bits[i] << 1 : largest;
        any |= bits[i];
    }
    int exponent = (int)(largest >> 1 >> fraction_bits);
    if (exponent < least_exponent || exponent > 2 * bias) {
        *result = 0;
        return any == 0;
    }
    int place = exponent - bias - (real_formats[CUSHIM_AS_FLOAT].blend_bits - 1);
    float per_unit = BIT_CAST(float, (uint32_t)(bias - place) << fraction_bits);
    int64_t sum = 0;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        sum += square->weights[i] * (int64_t)(BIT_CAST(float, bits[i]) * per_unit);
    /* A bit below all of the sum's makes the conversion round a tie away from zero, and changes nothing else. */
    int64_t nudged = sum * (INT64_C(1) << (FLT_MANT_DIG + 2)) + (sum > 0) - (sum < 0);
    *result = (float)((float)nudged * power_of_two(place - CUSHIM_FRACTION_BITS - (FLT_MANT_DIG + 2)));
    return true;
}

__attribute__((flatten)) bool cushim_blend_square(union cushim_texel *result, const struct cushim_sampler *sampler,
                                                  const struct cushim_square *square)
{
    *result = (union cushim_texel){0};
    for (uint32_t channel = 0; channel < sampler->channel_count; channel++) {
        if (sampler->encodings[channel] < CUSHIM_AS_SRGB) {
            int32_t sum = 0;
            for (int i = 0; i < 4; i++)
                sum += square->weights[i] * load(sampler, square->texels[i], channel);
            result->real[channel] = unit_of_sum(sampler, sum, channel);
        } else if (sampler->encodings[channel] != CUSHIM_AS_FLOAT ||
                   !blend_ordinary_floats(&result->real[channel], square, channel)) {
            return false;
        }
    }
    return true;
}

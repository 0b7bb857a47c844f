/* element.c: arithmetic on the bits of values. It needs no libm, which a traced program may not link. */
#include "runtime/trace/format/element.h"

#include "emu/support/arithmetic.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

const struct element_traits cushim_trace_elements[ELEMENT_TYPES] = {
#define ELEMENT(id, name, bytes, notation, fraction_bits, ulp) {name, bytes, NOTATION_##notation, fraction_bits, ulp},
#include "runtime/trace/format/elements.def"
#undef ELEMENT
};

const enum element_type cushim_trace_twin_types[CUSHIM_TYPE_COUNT] = {
    [CUSHIM_TYPE_POINTER] = ELEMENT_POINTER, [CUSHIM_TYPE_I8] = ELEMENT_I8,   [CUSHIM_TYPE_I16] = ELEMENT_I16,
    [CUSHIM_TYPE_I32] = ELEMENT_I32,         [CUSHIM_TYPE_I64] = ELEMENT_I64, [CUSHIM_TYPE_F16] = ELEMENT_F16,
    [CUSHIM_TYPE_BF16] = ELEMENT_BF16,       [CUSHIM_TYPE_F32] = ELEMENT_F32, [CUSHIM_TYPE_F64] = ELEMENT_F64,
};

static uint64_t sign_bit(enum element_type type)
{
    return UINT64_C(1) << (8 * cushim_trace_elements[type].bytes - 1);
}

static uint64_t magnitude(enum element_type type, uint64_t bits)
{
    return bits & (sign_bit(type) - 1);
}

static uint64_t infinity_bits(enum element_type type)
{
    return sign_bit(type) - (UINT64_C(1) << cushim_trace_elements[type].fraction_bits);
}

enum element_type cushim_trace_type_named(const char *name)
{
    for (enum element_type type = 0; type < ELEMENT_TYPES; type++)
        if (strcmp(name, cushim_trace_elements[type].name) == 0)
            return type;
    return ELEMENT_UNKNOWN;
}

bool cushim_trace_is_float(enum element_type type)
{
    return cushim_trace_elements[type].notation == NOTATION_FLOAT;
}

uint64_t cushim_trace_load(enum element_type type, const unsigned char *from)
{
    uint64_t bits = 0; /* like a GPU, the host is little-endian */
    if (cushim_trace_elements[type].bytes == sizeof(float))
        memcpy(&bits, from, sizeof(float));
    else
        memcpy(&bits, from, cushim_trace_elements[type].bytes);
    return bits;
}

/* Moved into a float's fields, a half is 2^112 too small, subnormal or not. */
static double half_value(uint64_t bits)
{
    uint32_t size = (uint32_t)magnitude(ELEMENT_F16, bits);
    double value = BIT_CAST(float, size << 13) * 0x1p112;
    if (size >= infinity_bits(ELEMENT_F16))
        value = size == infinity_bits(ELEMENT_F16) ? INFINITY : NAN;
    return bits & sign_bit(ELEMENT_F16) ? -value : value;
}

double cushim_trace_float_value(enum element_type type, uint64_t bits)
{
    if (type == ELEMENT_F16)
        return half_value(bits);
    if (type != ELEMENT_F64)
        return BIT_CAST(float, (uint32_t)(type == ELEMENT_BF16 ? bits << 16 : bits));
    return BIT_CAST(double, bits);
}

void cushim_trace_spell(enum element_type type, uint64_t bits, char text[ELEMENT_TEXT_BYTES])
{
    const struct element_traits *traits = &cushim_trace_elements[type];
    switch (traits->notation) {
    case NOTATION_HEX:
        snprintf(text, ELEMENT_TEXT_BYTES, "0x%0*" PRIx64, traits->bytes < 8 ? 2 * (int)traits->bytes : 1, bits);
        break;
    case NOTATION_SIGNED:
        snprintf(text, ELEMENT_TEXT_BYTES, "%" PRId64, (int64_t)((bits ^ sign_bit(type)) - sign_bit(type)));
        break;
    case NOTATION_UNSIGNED:
        snprintf(text, ELEMENT_TEXT_BYTES, "%" PRIu64, bits);
        break;
    case NOTATION_FLOAT: /* enough digits to tell any two values apart */
        snprintf(text, ELEMENT_TEXT_BYTES, "%.*g", type == ELEMENT_F64 ? 17 : 9, cushim_trace_float_value(type, bits));
        break;
    }
}

/* Counts the type's values from the lowest up. */
static uint64_t rank(enum element_type type, uint64_t bits)
{
    uint64_t sign = sign_bit(type);
    if (cushim_trace_is_float(type))
        return bits & sign ? sign - magnitude(type, bits) : sign + bits;
    return cushim_trace_elements[type].notation == NOTATION_SIGNED ? bits ^ sign : bits;
}

/* Arithmetic leaves the second bit of a NaN's fraction clear, or sets all of them. */
static bool is_small_negative_integer(enum element_type type, uint64_t bits)
{
    return 2 * sign_bit(type) - bits <= UINT64_C(1) << (cushim_trace_elements[type].fraction_bits - 2);
}

uint64_t cushim_trace_distance(struct element_pair pair)
{
    if (cushim_trace_is_float(pair.type)) {
        bool recorded_nan = magnitude(pair.type, pair.recorded) > infinity_bits(pair.type);
        bool own_nan = magnitude(pair.type, pair.own) > infinity_bits(pair.type);
        bool are_integers = recorded_nan && own_nan && is_small_negative_integer(pair.type, pair.recorded) &&
                            is_small_negative_integer(pair.type, pair.own);
        if ((recorded_nan || own_nan) && !are_integers)
            return recorded_nan && own_nan ? 0 : UINT64_MAX;
    }
    uint64_t recorded = rank(pair.type, pair.recorded), own = rank(pair.type, pair.own);
    return recorded > own ? recorded - own : own - recorded;
}

double cushim_trace_error(struct element_pair pair)
{
    double error = cushim_trace_float_value(pair.type, pair.recorded) - cushim_trace_float_value(pair.type, pair.own);
    return isfinite(error) ? __builtin_fabs(error) : INFINITY;
}

double cushim_trace_default_error(enum element_type type, double size)
{
    const struct element_traits *traits = &cushim_trace_elements[type];
    double ulp = size / (double)(UINT64_C(1) << traits->fraction_bits), least = cushim_trace_float_value(type, 1);
    return traits->default_ulp * (ulp > least ? ulp : least);
}

/* A float's bits are nearly its logarithm, so their mean is nearly the geometric mean, which outliers barely move. */
double cushim_trace_typical_size(enum element_type type, const unsigned char *bytes, size_t size, double limit)
{
    size_t step = cushim_trace_elements[type].bytes;
    double sum = 0, count = 0;
    for (size_t at = 0; at + step <= size; at += step) {
        uint64_t bits = magnitude(type, cushim_trace_load(type, bytes + at));
        if (bits && cushim_trace_float_value(type, bits) < limit) {
            sum += (double)bits;
            count++;
        }
    }
    double typical = count > 0 ? cushim_trace_float_value(type, (uint64_t)(sum / count)) : 0;
    return isfinite(typical) ? typical : 0;
}

/* Halves are exempt, since everyday values reach their subnormals. */
bool cushim_trace_is_close(struct element_pair pair)
{
    const struct element_traits *traits = &cushim_trace_elements[pair.type];
    bool is_normal = magnitude(pair.type, pair.recorded) >> traits->fraction_bits || pair.type == ELEMENT_F16;
    return is_normal && cushim_trace_is_within(pair, &(struct tolerance){.ulp = traits->default_ulp});
}

bool cushim_trace_is_within(struct element_pair pair, const struct tolerance *tolerance)
{
    uint64_t distance = cushim_trace_distance(pair);
    if (distance == 0 || !cushim_trace_is_float(pair.type))
        return distance == 0;
    double error = cushim_trace_error(pair), size = __builtin_fabs(cushim_trace_float_value(pair.type, pair.recorded));
    return isfinite(error) &&
           (distance <= tolerance->ulp || error <= tolerance->absolute || error <= tolerance->relative * size);
}

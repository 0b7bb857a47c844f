/* formats.inc: between the tensor core's formats and the bits of floats.
 *
 * No result depends on a subnormal float in the CPU's arithmetic, so its flush mode changes nothing. */

enum { ONE = BIAS << FRACTION_BITS, NOT_A_NUMBER = INT32_MAX };

INLINE reals power_of_two(words exponent)
{
    return (reals)shift_left(exponent + BIAS, FRACTION_BITS);
}

INLINE words is_not_finite(words bits)
{
    return (bits & MAGNITUDE) > EXPONENT_FIELD - 1;
}

INLINE words is_nan(words bits)
{
    return (bits & MAGNITUDE) > EXPONENT_FIELD;
}

/* With its bias. A subnormal has that of the least normal number. */
INLINE words exponent_of(words bits)
{
    return larger_of((bits & MAGNITUDE) >> FRACTION_BITS, all(1));
}

/* With its sign. It is below 2, and below 1 for a subnormal. */
INLINE reals significand_of(words bits)
{
    words normal = (bits & ~EXPONENT_FIELD) | ONE;
    return (reals)normal - (reals)(normal & ~((1 << FRACTION_BITS) - 1) & ((bits & EXPONENT_FIELD) == 0));
}

/* Without the first of the bits that do not fit in a float, the nearest float is the one below. */
INLINE unsigned_words without_round_bit(unsigned_words size)
{
    return size & ~(size >> (FRACTION_BITS + 1));
}

/* size * 2^exponent, truncated. */
INLINE words truncate_to_float(unsigned_words size, words exponent)
{
    enum { LEAST_UNIT = -149 };
    reals kept = __builtin_convertvector(without_round_bit(size), reals);
    words field = ((words)kept >> FRACTION_BITS) + exponent;
    words normal = add_wrapping((words)kept, shift_left(exponent, FRACTION_BITS));
    words subnormal = __builtin_convertvector(kept * power_of_two(exponent - LEAST_UNIT), words);
    return pick(field > 2 * BIAS, all(EXPONENT_FIELD), pick(field > 0, normal, subnormal)) & (size != 0);
}

/* The lower or the upper two fp8 elements of each word, as halves. */
INLINE words widen_fp8(words packed, unsigned pair, enum cushim_matrix_element type)
{
    packed >>= 16 * pair;
    unsigned_shorts bytes = (unsigned_shorts)((packed & 0xff) | (packed & 0xff00) << 8);
    if (type == CUSHIM_MATRIX_E5M2)
        return (words)(bytes << 8);
    shorts size = (shorts)(bytes & 0x7f), half = (size << 7) + ((15 - 7) << 10);
    /* Subnormals become normal halves, which lie twice as far apart below 8 units, and again below 4 and 2. */
    UNROLLED
    for (int i = 0; i < 3; i++)
        half -= (shorts)larger_of((words)((int16_t)(8 >> i) - size), all(0)) << (7 + i);
    return (words)((half & (size != 0)) | ((size == 0x7f) & 0x7fff) | (shorts)(bytes >> 7 << 15));
}

/* integers.inc: products of bytes, of 4-bit integers and of bits. Only the addend can make a sum overflow. */

enum { MOST_FIELDS = 4 }; /* in a short */

/* From each short its element number `field`, extended. `sign` is an element's top bit, or 0. */
INLINE words unpack_field(words packed, unsigned bits, unsigned field, int16_t sign)
{
    if (bits == 1)
        return packed;
    shorts element = (shorts)((unsigned_shorts)packed >> (int)(bits * field) & (uint16_t)((1U << bits) - 1));
    return (words)((element ^ sign) - sign);
}

INLINE int16_t sign_of(enum cushim_matrix_element type)
{
    return type == CUSHIM_MATRIX_INT8 ? 0x80 : type == CUSHIM_MATRIX_INT4 ? 0x8 : 0;
}

/* The bits that are set in each byte. */
INLINE words count_in_bytes(words bits)
{
    bits = add_wrapping(bits & 0x55555555, bits >> 1 & 0x55555555);
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return (bits + (bits >> 4)) & 0x0f0f0f0f;
}

INLINE words add_bytes(words counts)
{
    return dot_pairs((counts & 0x00ff00ff) + (counts >> 8 & 0x00ff00ff), all(0x00010001));
}

INLINE words combine(words a, words b, unsigned bits, uint32_t flags)
{
    return bits > 1 ? dot_pairs(a, b) : count_in_bytes(flags & CUSHIM_MATRIX_XOR ? a ^ b : a & b);
}

INLINE words add_integers(words sum, words addend, bool saturates)
{
    words wrapped = add_wrapping(sum, addend);
    if (!saturates)
        return wrapped;
    return pick(((sum ^ wrapped) & (addend ^ wrapped)) < 0, (addend >> 31) ^ INT32_MAX, wrapped);
}

INLINE void multiply_integers(const struct cushim_tensor_product *product, unsigned bits)
{
    const struct cushim_tensor_product copy = *product, *p = &copy;
    unsigned tiles = tiles_along(p), fields = bits == 1 ? 1 : 16 / bits;
    for (unsigned columns = 0; columns < p->n / CUSHIM_TILE_LINES; columns++) {
        words b[MOST_TILES_ALONG][MOST_FIELDS][STEPS];
        for (unsigned along = 0; along < tiles; along++) {
            words packed[TILE_VECTORS];
            load_columns(packed, p, columns, along, tiles);
            UNROLLED
            for (unsigned field = 0; field < fields; field++) {
                words tile[TILE_VECTORS];
                UNROLLED
                for (unsigned i = 0; i < TILE_VECTORS; i++)
                    tile[i] = unpack_field(packed[i], bits, field, sign_of(p->b_type));
                spread_columns(b[along][field], tile);
            }
        }
        for (unsigned rows = 0; rows < row_vectors(p); rows++) {
            words sums[2] = {0};
            for (unsigned along = 0; along < tiles; along++) {
                words packed = load_vector(p->a, tile_of_a(p, rows / TILE_VECTORS, along, tiles) * TILE_VECTORS +
                                                     rows % TILE_VECTORS);
                UNROLLED
                for (unsigned field = 0; field < fields; field++) {
                    words a = unpack_field(packed, bits, field, sign_of(p->a_type));
                    UNROLLED
                    for (unsigned step = 0; step < STEPS; step++)
                        sums[step % 2] += combine(across_quads(a, step / 2), b[along][field][step], bits, p->flags);
                }
            }
            UNROLLED
            for (unsigned side = 0; side < 2; side++) {
                size_t at = whole_sums(paired_sums(p, rows, columns), side);
                words sum = bits > 1 ? sums[side] : add_bytes(sums[side]);
                store_vector(p->d, at, add_integers(sum, load_vector(p->c, at), p->flags & CUSHIM_MATRIX_SATURATE));
            }
        }
    }
}

static TARGET void multiply_bytes(const struct cushim_tensor_product *p)
{
    multiply_integers(p, 8);
}

static TARGET void multiply_nibbles(const struct cushim_tensor_product *p)
{
    multiply_integers(p, 4);
}

static TARGET void multiply_bits(const struct cushim_tensor_product *p)
{
    multiply_integers(p, 1);
}

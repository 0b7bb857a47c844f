/* shape.c: the lattice of shapes. */
#include "emu/lower/simd/shape.h"

#include <string.h>

uint64_t truncated(uint64_t value, unsigned bits)
{
    return bits < 64 ? value & ((UINT64_C(1) << bits) - 1) : value;
}

unsigned known_bits_of_product(unsigned known_bits, int64_t factor)
{
    return factor ? MIN(known_bits + __builtin_ctzll((uint64_t)factor), 64) : 64;
}

static int64_t sign_extended(uint64_t value, unsigned bits)
{
    uint64_t sign = UINT64_C(1) << (bits - 1);
    return (int64_t)((truncated(value, bits) ^ sign) - sign);
}

unsigned offset_bits(LLVMTypeRef type)
{
    if (has_kind(type, LLVMPointerTypeKind))
        return 64;
    return integer_bits(type) <= 64 ? integer_bits(type) : 0;
}

bool is_uniform(struct shape shape)
{
    return shape.level <= PER_WARP && !shape.offsets;
}

int64_t offset_at(struct shape shape, unsigned lane)
{
    return shape.offsets ? shape.offsets[lane] : 0;
}

bool has_even_stride(struct shape shape)
{
    for (unsigned lane = 0; lane < LANES; lane++)
        if ((uint64_t)offset_at(shape, lane) != lane * (uint64_t)offset_at(shape, 1))
            return false;
    return shape.level <= PER_WARP;
}

struct shape with_offsets(struct shape shape, const int64_t *offsets, unsigned bits)
{
    assert(offsets[0] == 0);
    int64_t cut[LANES];
    bool any = false;
    for (unsigned lane = 0; lane < LANES; lane++) {
        cut[lane] = sign_extended((uint64_t)offsets[lane], bits);
        any |= cut[lane] != 0;
    }
    shape.offsets = any ? memcpy(allocate(LANES, sizeof *cut), cut, sizeof cut) : NULL;
    return shape;
}

struct shape raised_to(struct shape shape, enum level level)
{
    shape.level = MAX(shape.level, level);
    return level == VARYING ? varying_shape : shape;
}

static bool same_offsets(struct shape a, struct shape b)
{
    return a.offsets == b.offsets ||
           (a.offsets && b.offsets && memcmp(a.offsets, b.offsets, LANES * sizeof *a.offsets) == 0);
}

struct shape meet(struct shape a, struct shape b)
{
    if (a.level == UNREACHED || b.level == UNREACHED)
        return a.level == UNREACHED ? b : a;
    if (!same_offsets(a, b))
        return varying_shape;
    a.known_bits = MIN(a.known_bits, b.known_bits);
    uint64_t disagreement = truncated(a.residue ^ b.residue, a.known_bits);
    if (disagreement)
        a.known_bits = (unsigned)__builtin_ctzll(disagreement);
    a.residue = truncated(a.residue, a.known_bits);
    return raised_to(a, b.level);
}

bool same_shape(struct shape a, struct shape b)
{
    return a.level == b.level && a.known_bits == b.known_bits && a.residue == b.residue && same_offsets(a, b);
}

bool stays_within(struct shape shape, unsigned bits)
{
    bits = MIN(bits, shape.known_bits);
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint64_t low = truncated(shape.residue, bits) + (uint64_t)offset_at(shape, lane);
        if (low != truncated(low, bits))
            return false;
    }
    return shape.level != VARYING;
}

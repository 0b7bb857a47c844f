/* shape.h: how a value differs between the lanes of a warp.
 *
 * Unless it is varying, lane l holds base + offsets[l], wrapping as its type does. The base is a scalar that the code
 * computes, one for each row if need be; the offsets are known now. */
#ifndef CUSHIM_LOWER_SIMD_SHAPE_H
#define CUSHIM_LOWER_SIMD_SHAPE_H

#include "emu/lower/simd/geometry.h"

/* Among which threads the base is the same. */
enum level { UNREACHED, PER_BLOCK, PER_WARP, PER_ROW, VARYING };

struct shape {
    enum level level;
    const int64_t *offsets; /* LANES of them, the first 0; null if all are */
    unsigned known_bits;    /* how many of the base's low bits are known */
    uint64_t residue;       /* those bits */
};

static const struct shape varying_shape = {.level = VARYING};

/* The same in all lanes of a warp. */
bool is_uniform(struct shape shape);
int64_t offset_at(struct shape shape, unsigned lane);
/* One base for the warp, and the same step from each lane to the next. */
bool has_even_stride(struct shape shape);
/* Takes its own copy of the offsets, cut to this width. */
struct shape with_offsets(struct shape shape, const int64_t *offsets, unsigned bits);
struct shape raised_to(struct shape shape, enum level level);

/* The most that is true of both. */
struct shape meet(struct shape a, struct shape b);
bool same_shape(struct shape a, struct shape b);

/* Whether adding the offsets changes only the base's lowest `bits` bits, so that no lane wraps where another doesn't.
 */
bool stays_within(struct shape shape, unsigned bits);

/* How many low bits are known of a number times a constant, if so many are of the number. */
unsigned known_bits_of_product(unsigned known_bits, int64_t factor);

uint64_t truncated(uint64_t value, unsigned bits);
/* The width that offsets of this type wrap at; 0 if it cannot have any. */
unsigned offset_bits(LLVMTypeRef type);

#endif

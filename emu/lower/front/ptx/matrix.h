/* matrix.h: the fragments and products that mma.sync and wmma share. */
#ifndef CUSHIM_LOWER_PTX_MATRIX_H
#define CUSHIM_LOWER_PTX_MATRIX_H

#include "emu/include/cushim/fragment_layout.h"
#include "emu/lower/front/ptx/translator.h"

struct fragment {
    const struct ptx_type *type;
    unsigned lines, length; /* the length is in elements */
    unsigned count;         /* of a lane's registers */
    LLVMValueRef registers[MAX_VECTOR];
};

struct product {
    struct fragment a, b, c, d;
    unsigned flags;
};

/* The line of a tile that this lane shares, and its place among the four. */
LLVMValueRef lane_line(const struct ir *ir);
LLVMValueRef lane_place(const struct ir *ir);
void synchronise_warp(const struct ir *ir);
LLVMValueRef from_lane(const struct ir *ir, LLVMValueRef value, LLVMValueRef lane);

struct fragment make_fragment(const struct translator *t, const struct ptx_type *type, unsigned lines, unsigned length);
const struct ptx_type *fragment_register_type(const struct fragment *fragment);
enum cushim_matrix_element fragment_element(const struct translator *t, const struct fragment *fragment);
/* Saturation, the operation on bits and the rounding of doubles, as enum cushim_matrix_flags. */
unsigned take_product_flags(struct translator *t, const struct fragment *factor);
void require_known_product(const struct translator *t, const struct product *p);
/* Fills in the registers of d. */
void multiply_fragments(const struct translator *t, struct product *p);

/* quad_pairs.c: the rest of mma.sync.m8n8k4 on halves. */
void multiply_in_quad_pairs(struct translator *t);

#endif

/* geometry.h: the block shapes for which a kernel gets simd code.
 *
 * A warp is 32 threads of consecutive rank, as on a GPU. What differs between versions is how much is known of their
 * indices: in a block 16 wide a warp is two rows, each with one threadIdx.y and consecutive threadIdx.x.
 *
 * Rows of other widths would start anywhere in a warp. If the kernel cannot tell which threads run together, they are
 * padded with lanes that never run instead: a block of 10 by 6 is three warps, each with two rows of 10 in 16 lanes. */
#ifndef CUSHIM_LOWER_SIMD_GEOMETRY_H
#define CUSHIM_LOWER_SIMD_GEOMETRY_H

#include "emu/lower/ir/tuning.h"
#include "emu/lower/ir/unit.h"

#include <assert.h>
#include <sys/param.h>

enum { LANES = CUSHIM_WARP_SIZE, LANE_BITS = 5, MAX_ROWS = 4, MAX_WARPS = CUSHIM_MAX_BLOCK_THREADS / LANES };

struct geometry {
    struct cushim_xyz size; /* each 0 where it is not fixed */
    unsigned rows;          /* of the block in a warp; 1 also where a row is several warps */
    bool irregular;         /* rows start anywhere in a warp, so nothing is known of threadIdx */
    bool full;              /* every warp has all its lanes */
    bool is_padded;         /* a warp is then not one of the GPU's, and says nothing of ranks */
    bool keeps_warps;       /* at barriers, so that padding must not make more than MAX_WARPS */
    uint32_t least_width;   /* of the blocks that it takes */
    bool is_fallback;       /* it takes launches that are not expected */
    bool is_compact;        /* seldom run or very long, so kept small rather than fast */
    bool is_cold;           /* hardly ever run, so it is also compiled in haste */
};

typedef LIST(struct geometry) geometry_list;

/* versions.c: in the order in which a launch tries them. */
geometry_list choose_geometries(const struct unit *unit, const struct kernel *kernel);

/* The most blocks along x. With a fixed size, so few that blockIdx.x * blockDim.x + threadIdx.x is never negative as an
 * int, which lets its signed divisions by powers of two keep their strides. */
uint32_t widest_grid(const struct geometry *geometry);

/* The lanes that a row of this width takes, and those that a whole block does, with their padding. */
LLVMValueRef build_pitch(const struct ir *ir, const struct geometry *geometry, LLVMValueRef width);
LLVMValueRef build_places(const struct ir *ir, const struct geometry *geometry, const LLVMValueRef size[3]);
/* The most lanes that a warp can have. */
uint32_t fullest_mask(const struct geometry *geometry);

/* Whether a launch fits the geometry, as an i1, given the block's three sizes and the grid's width. */
LLVMValueRef build_fits(const struct ir *ir, const struct geometry *geometry, const LLVMValueRef size[4]);

/* The equal parts of a warp in which a value may have bases of its own: the block's rows, or in a wide block the
 * shortest that kernels commonly cut out for themselves, as with threadIdx.x / 8. */
unsigned row_count(const struct geometry *geometry);

/* Along axis 0, 1 or 2. */
uint32_t fixed_size(const struct geometry *geometry, unsigned axis);
bool is_fixed(const struct geometry *geometry);
/* One thread wide, so that threadIdx.y counts the lanes. */
bool is_column(const struct geometry *geometry);
/* For arrays by warp, which a padded geometry has only if it keeps warps. */
unsigned most_warps(const struct geometry *geometry);

#endif

/* geometry.h: the block shapes for which a kernel gets simd code.
 *
 * A warp is always 32 threads of consecutive rank, as on a GPU. What differs between versions is how much is known of
 * their indices: in a block 16 wide a warp is two rows, each with one threadIdx.y and consecutive threadIdx.x. */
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
    bool is_fallback;       /* it takes the launches that no other fits */
    bool is_compact;        /* seldom run or very long, so kept small rather than fast */
};

typedef LIST(struct geometry) geometry_list;

/* In the order in which a launch tries them. */
geometry_list choose_geometries(const struct unit *unit, const struct kernel *kernel);

/* The most blocks along x. With a fixed size, so few that blockIdx.x * blockDim.x + threadIdx.x is never negative as an
 * int, which lets its signed divisions by powers of two keep their strides. */
uint32_t widest_grid(const struct geometry *geometry);

/* Whether a launch fits the geometry, as an i1, given the block's three sizes and the grid's width. */
LLVMValueRef build_fits(const struct ir *ir, const struct geometry *geometry, const LLVMValueRef size[4]);

/* The equal parts of a warp in which a value may have bases of its own: the block's rows, or in a wide block the
 * shortest that kernels commonly cut out for themselves, as with threadIdx.x / 8. */
unsigned row_count(const struct geometry *geometry);

/* Along axis 0, 1 or 2. */
uint32_t fixed_size(const struct geometry *geometry, unsigned axis);
bool is_fixed(const struct geometry *geometry);
unsigned most_warps(const struct geometry *geometry);

#endif

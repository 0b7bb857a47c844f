/* special_registers.c: %tid, %laneid and their kin. Each block is a cluster of its own. */
#include "emu/include/cushim/device_support.h"
#include "emu/lower/front/ptx/translator.h"

#include <string.h>

enum source {
    FROM_REGISTER, /* the argument is an enum cushim_register, that of .x where there are three */
    FROM_CONSTANT,
    FROM_LANE_MASK,
    FROM_WARP,
    FROM_PRIMITIVE,
    FROM_UPPER_WORD, /* of a primitive */
    FROM_MULTIPROCESSOR,
    FROM_MULTIPROCESSOR_COUNT,
    FROM_WORKSPACE, /* the argument says which word of its address */
};

/* The shared memory that a GPU reserves for the headers' use lies behind the warps' scratch memory. */
enum {
    RESERVED_START =
        CUSHIM_SHARED_SCRATCH_START + CUSHIM_MAX_BLOCK_THREADS / CUSHIM_WARP_SIZE * sizeof(struct cushim_warp_scratch),
    RESERVED_BYTES = 288,
    RESERVED_CAPACITY = 1024,
};

enum lane_mask { LOWER_LANES = 1, OWN_LANE = 2, HIGHER_LANES = 4 };

static const struct special_register {
    const char *name;
    enum source source;
    unsigned argument;
    bool has_xyz;
} special_registers[] = {
    {"%tid", FROM_REGISTER, CUSHIM_THREAD_X, true},
    {"%ntid", FROM_REGISTER, CUSHIM_BLOCK_SIZE_X, true},
    {"%ctaid", FROM_REGISTER, CUSHIM_BLOCK_X, true},
    {"%nctaid", FROM_REGISTER, CUSHIM_GRID_SIZE_X, true},
    {"%laneid", FROM_REGISTER, CUSHIM_LANE, false},
    {"%dynamic_smem_size", FROM_REGISTER, CUSHIM_DYNAMIC_SHARED_BYTES, false},
    {"%lanemask_eq", FROM_LANE_MASK, OWN_LANE, false},
    {"%lanemask_lt", FROM_LANE_MASK, LOWER_LANES, false},
    {"%lanemask_le", FROM_LANE_MASK, LOWER_LANES | OWN_LANE, false},
    {"%lanemask_gt", FROM_LANE_MASK, HIGHER_LANES, false},
    {"%lanemask_ge", FROM_LANE_MASK, HIGHER_LANES | OWN_LANE, false},
    {"%warpid", FROM_WARP, 0, false},
    {"%nwarpid", FROM_CONSTANT, 64, false},
    {"%smid", FROM_MULTIPROCESSOR, 0, false},
    {"%nsmid", FROM_MULTIPROCESSOR_COUNT, 0, false},
    {"%clock", FROM_PRIMITIVE, PRIMITIVE_CLOCK, false},
    {"%clock64", FROM_PRIMITIVE, PRIMITIVE_CLOCK, false},
    {"%clock_hi", FROM_UPPER_WORD, PRIMITIVE_CLOCK, false},
    {"%globaltimer", FROM_PRIMITIVE, PRIMITIVE_NANOSECONDS, false},
    {"%globaltimer_lo", FROM_PRIMITIVE, PRIMITIVE_NANOSECONDS, false},
    {"%globaltimer_hi", FROM_UPPER_WORD, PRIMITIVE_NANOSECONDS, false},
    {"%envreg1", FROM_WORKSPACE, 1, false},
    {"%envreg2", FROM_WORKSPACE, 0, false},
    {"%reserved_smem_offset_begin", FROM_CONSTANT, RESERVED_START, false},
    {"%reserved_smem_offset_end", FROM_CONSTANT, RESERVED_START + RESERVED_BYTES, false},
    {"%reserved_smem_offset_cap", FROM_CONSTANT, RESERVED_START + RESERVED_CAPACITY, false},
    {"%reserved_smem_offset_0", FROM_CONSTANT, RESERVED_START, false},
    {"%reserved_smem_offset_1", FROM_CONSTANT, RESERVED_START, false},
    {"%clusterid", FROM_REGISTER, CUSHIM_BLOCK_X, true},
    {"%nclusterid", FROM_REGISTER, CUSHIM_GRID_SIZE_X, true},
    {"%cluster_ctaid", FROM_CONSTANT, 0, true},
    {"%cluster_nctaid", FROM_CONSTANT, 1, true},
    {"%cluster_ctarank", FROM_CONSTANT, 0, false},
    {"%cluster_nctarank", FROM_CONSTANT, 1, false},
    {"%is_explicit_cluster", FROM_CONSTANT, 0, false},
    {"%pm0", FROM_CONSTANT, 0, false},
    {"%pm1", FROM_CONSTANT, 0, false},
    {"%pm2", FROM_CONSTANT, 0, false},
    {"%pm3", FROM_CONSTANT, 0, false},
};

static LLVMValueRef lane_mask(const struct ir *ir, unsigned lanes)
{
    if (lanes & HIGHER_LANES)
        return LLVMBuildNot(ir->builder, lane_mask(ir, ~lanes & (LOWER_LANES | OWN_LANE)), "");
    LLVMValueRef first = constant(ir->i32, lanes == (LOWER_LANES | OWN_LANE) ? 2 : 1);
    LLVMValueRef bit = build_binary(ir, LLVMShl, first, build_read_register(ir, CUSHIM_LANE));
    return lanes & LOWER_LANES ? build_with_constant(ir, LLVMSub, bit, 1) : bit;
}

static LLVMValueRef build_special(const struct translator *t, const struct special_register *special, unsigned axis)
{
    const struct ir *ir = t->ir;
    switch (special->source) {
    case FROM_REGISTER:
        return build_read_register(ir, special->argument + axis);
    case FROM_CONSTANT:
        return LLVMBuildFreeze(ir->builder, constant(ir->i32, special->argument), "");
    case FROM_LANE_MASK:
        return lane_mask(ir, special->argument);
    case FROM_WARP:
        return build_with_constant(ir, LLVMUDiv, build_read_register(ir, CUSHIM_THREAD_RANK), CUSHIM_WARP_SIZE);
    case FROM_PRIMITIVE:
        return build_primitive(ir, special->argument, ir->i64, NULL, 0);
    case FROM_UPPER_WORD:
        return extract_part(t, build_primitive(ir, special->argument, ir->i64, NULL, 0), 32, 1);
    case FROM_MULTIPROCESSOR:
        return build_call(ir, "cushim_multiprocessor_index", ir->i32, NULL, 0);
    case FROM_MULTIPROCESSOR_COUNT:
        return build_call(ir, "cushim_multiprocessor_count", ir->i32, NULL, 0);
    case FROM_WORKSPACE:
        return extract_part(t, build_primitive(ir, PRIMITIVE_GRID_WORKSPACE, ir->i64, NULL, 0), 32, special->argument);
    }
    return NULL;
}

LLVMValueRef read_special_register(struct translator *t, const char *name, const char *selector)
{
    for (size_t i = 0; i < COUNT_OF(special_registers); i++) {
        const struct special_register *special = &special_registers[i];
        if (strcmp(special->name, name) != 0)
            continue;
        if (special->has_xyz ? !selector || strlen(selector) != 1 || !strchr("xyz", *selector) : selector != NULL)
            reject(t->site, "cushim lacks this form of %s", name);
        return build_special(t, special, selector ? *selector - 'x' : 0);
    }
    return NULL;
}

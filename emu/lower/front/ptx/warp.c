/* warp.c: shuffles, votes, matches and reductions. */
#include "emu/lower/front/ptx/translator.h"

/* The forms from before Volta have no mask, and take the lanes that are there. */
static LLVMValueRef read_mask(struct translator *t, unsigned index)
{
    if (take_modifier(t, "sync"))
        return read_source(t, index, &ptx_b32);
    return build_primitive(t->ir, PRIMITIVE_WARP_ACTIVE, t->ir->i32, NULL, 0);
}

static LLVMValueRef ballot(const struct ir *ir, LLVMValueRef mask, LLVMValueRef predicate)
{
    return build_primitive(ir, PRIMITIVE_WARP_BALLOT, ir->i32, VALUES(mask, build_resize(ir, predicate, ir->i32)));
}

static LLVMValueRef lanes_present(const struct ir *ir, LLVMValueRef mask)
{
    return ballot(ir, mask, constant(ir->i1, true));
}

void translate_shfl(struct translator *t)
{
    enum { UP, DOWN, BUTTERFLY, INDEX };
    static const LLVMOpcode steps[] = {[UP] = LLVMSub, [DOWN] = LLVMAdd, [BUTTERFLY] = LLVMXor};
    const struct ir *ir = t->ir;
    int mode = require_choice(t, "up down bfly idx");
    take_type(t);
    LLVMValueRef value = read_source(t, 1, &ptx_b32), control = read_source(t, 3, &ptx_b32), mask = read_mask(t, 4);
    LLVMValueRef given = build_with_constant(ir, LLVMAnd, read_source(t, 2, &ptx_b32), 31);

    /* Bits 8 to 12 of the control word mask a lane's segment, and bits 0 to 4 give the bound within it. */
    LLVMValueRef lane = build_read_register(ir, CUSHIM_LANE), segment = build_with_constant(ir, LLVMLShr, control, 8);
    LLVMValueRef within = build_with_constant(ir, LLVMAnd, LLVMBuildNot(ir->builder, segment, ""), 31);
    LLVMValueRef first = build_binary(ir, LLVMAnd, lane, segment);
    LLVMValueRef bound = build_binary(ir, LLVMOr, first, build_binary(ir, LLVMAnd, control, within));
    LLVMValueRef source = mode == INDEX ? build_binary(ir, LLVMOr, first, build_binary(ir, LLVMAnd, given, within))
                                        : build_binary(ir, steps[mode], lane, given);
    LLVMValueRef in_range = build_compare(ir, mode == UP ? LLVMIntSGE : LLVMIntSLE, source, bound);
    source = build_select(ir, in_range, source, lane);
    value = build_primitive(ir, PRIMITIVE_WARP_SHUFFLE, ir->i32, VALUES(mask, value, source));
    write_result_pair(t, &ptx_b32, value, in_range);
}

void translate_vote(struct translator *t)
{
    enum { BALLOT, ANY, ALL, UNANIMOUS };
    const struct ir *ir = t->ir;
    int mode = require_choice(t, "ballot any all uni");
    take_type(t);
    LLVMValueRef yes = read_source(t, 1, &ptx_pred), mask = read_mask(t, 2);
    LLVMValueRef in_favour = mode == ALL ? NULL : ballot(ir, mask, yes), outcome = in_favour;
    if (mode == ANY)
        outcome = build_is_nonzero(ir, in_favour);
    if (mode >= ALL)
        outcome = LLVMBuildIsNull(ir->builder, ballot(ir, mask, LLVMBuildNot(ir->builder, yes, "")), "");
    if (mode == UNANIMOUS)
        outcome = build_binary(ir, LLVMOr, outcome, LLVMBuildIsNull(ir->builder, in_favour, ""));
    write_result(t, mode == BALLOT ? &ptx_b32 : &ptx_pred, outcome);
}

void translate_match(struct translator *t)
{
    const struct ir *ir = t->ir;
    LLVMValueRef value = build_resize(ir, read_source(t, 1, take_type(t)), ir->i64), mask = read_mask(t, 2);
    LLVMValueRef equal = build_primitive(ir, PRIMITIVE_WARP_MATCH, ir->i32, VALUES(mask, value));
    if (require_choice(t, "any all") == 0) {
        write_result(t, &ptx_b32, equal);
        return;
    }
    LLVMValueRef agreed = build_compare(ir, LLVMIntEQ, equal, lanes_present(ir, mask));
    write_result_pair(t, &ptx_b32, build_select(ir, agreed, equal, constant(ir->i32, 0)), agreed);
}

void translate_redux(struct translator *t)
{
    static const enum cushim_reduction reductions[2][6] = {
        {CUSHIM_REDUCE_ADD, CUSHIM_REDUCE_UMIN, CUSHIM_REDUCE_UMAX, CUSHIM_REDUCE_AND, CUSHIM_REDUCE_OR,
         CUSHIM_REDUCE_XOR},
        {CUSHIM_REDUCE_ADD, CUSHIM_REDUCE_MIN, CUSHIM_REDUCE_MAX, CUSHIM_REDUCE_AND, CUSHIM_REDUCE_OR,
         CUSHIM_REDUCE_XOR},
    };
    const struct ir *ir = t->ir;
    bool is_signed = take_type(t)->kind == KIND_SIGNED;
    LLVMValueRef reduction = constant(ir->i32, reductions[is_signed][require_choice(t, "add min max and or xor")]);
    LLVMValueRef value = read_source(t, 1, &ptx_b32), mask = read_source(t, 2, &ptx_b32);
    write_result(t, &ptx_b32, build_primitive(ir, PRIMITIVE_WARP_REDUCE, ir->i32, VALUES(mask, value, reduction)));
}

void translate_elect(struct translator *t)
{
    const struct ir *ir = t->ir;
    LLVMValueRef present = lanes_present(ir, read_source(t, 1, &ptx_b32));
    LLVMValueRef leader = build_intrinsic(ir, "llvm.cttz", VALUES(present, constant(ir->i1, false)));
    write_result_pair(t, &ptx_b32, leader, build_compare(ir, LLVMIntEQ, leader, build_read_register(ir, CUSHIM_LANE)));
}

void translate_activemask(struct translator *t)
{
    take_type(t);
    write_result(t, &ptx_b32, build_primitive(t->ir, PRIMITIVE_WARP_ACTIVE, t->ir->i32, NULL, 0));
}

void translate_warp_barrier(struct translator *t)
{
    build_primitive(t->ir, PRIMITIVE_WARP_SYNC, t->ir->void_type, VALUES(read_source(t, 0, &ptx_b32)));
}

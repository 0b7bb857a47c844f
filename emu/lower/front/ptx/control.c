/* control.c: branches, barriers, the end of a thread, and the instructions that mean nothing here. */
#include "emu/lower/front/ptx/translator.h"

void translate_nothing(struct translator *t)
{
    t->modifiers.count = 0;
    t->types_taken = t->types.count;
    t->operands_taken = t->statement->operands.count;
}

void translate_bra(struct translator *t)
{
    take_modifier(t, "uni");
    jump_to(t, block_of_label(t, find_label(t, take_operand(t, 0))));
}

/* An index past the list's end is undefined, and traps here. */
void translate_brx(struct translator *t)
{
    const struct ir *ir = t->ir;
    take_modifier(t, "uni");
    const struct symbol *list = take_operand(t, 1)->symbol;
    if (!list || list->kind != SYMBOL_TARGETS)
        reject(t->site, "brx.idx needs a list of .branchtargets");
    LLVMBasicBlockRef past_end = new_block(ir, "past");
    LLVMValueRef jump = LLVMBuildSwitch(ir->builder, read_source(t, 0, &ptx_u32), past_end, list->targets.count);
    FOR_EACH (target, list->targets)
        LLVMAddCase(jump, constant(ir->i32, target_index), block_of_label(t, find_label(t, target)));
    position_at_end(ir, past_end);
    translate_end(t);
}

void translate_end(struct translator *t)
{
    build_primitive(t->ir, t->variant, t->ir->void_type, NULL, 0);
    LLVMBuildUnreachable(t->ir->builder);
    t->unreached = new_block(t->ir, "unreached");
    position_at_end(t->ir, t->unreached);
}

void translate_nanosleep(struct translator *t)
{
    read_source(t, 0, take_type(t));
    build_primitive(t->ir, PRIMITIVE_SPIN, t->ir->void_type, NULL, 0);
}

/* Returns the number of threads that gave a true predicate, which may be null. Barrier 0 of the whole block is the
 * cheapest on the simd engine, and the test for it folds away where the number is constant. */
static LLVMValueRef wait_at(const struct translator *t, LLVMValueRef id, LLVMValueRef threads, LLVMValueRef predicate)
{
    const struct ir *ir = t->ir;
    LLVMValueRef zero = constant(ir->i32, 0), vote = predicate ? build_resize(ir, predicate, ir->i32) : zero;
    LLVMValueRef counts[2] = {NULL, zero};
    LLVMBasicBlockRef arms[2] = {new_block(ir, "named"), new_block(ir, "whole")}, after = new_block(ir, "after");
    LLVMBuildCondBr(ir->builder, build_is_nonzero(ir, build_binary(ir, LLVMOr, id, threads)), arms[0], arms[1]);

    position_at_end(ir, arms[0]);
    counts[0] = build_primitive(ir, PRIMITIVE_NAMED_BARRIER, ir->i32, VALUES(id, threads, vote));
    LLVMBuildBr(ir->builder, after);

    position_at_end(ir, arms[1]);
    if (predicate)
        counts[1] = build_primitive(ir, PRIMITIVE_BARRIER_COUNT, ir->i32, VALUES(vote));
    else
        build_primitive(ir, PRIMITIVE_BARRIER, ir->void_type, NULL, 0);
    end_guard(t, after);
    LLVMValueRef count = LLVMBuildPhi(ir->builder, ir->i32, "");
    LLVMAddIncoming(count, counts, arms, 2);
    return count;
}

static void reduce_at_barrier(struct translator *t)
{
    enum { COUNT, ALL, ANY };
    const struct ir *ir = t->ir;
    int reduction = require_choice(t, "popc and or");
    take_type(t);
    bool has_threads = has_operand(t, 3);
    LLVMValueRef id = read_source(t, 1, &ptx_u32), predicate = read_source(t, 2 + has_threads, &ptx_pred);
    LLVMValueRef threads = has_threads ? read_source(t, 2, &ptx_u32) : constant(ir->i32, 0);
    LLVMValueRef count =
        wait_at(t, id, threads, reduction == ALL ? LLVMBuildNot(ir->builder, predicate, "") : predicate);
    if (reduction == COUNT)
        write_result(t, &ptx_u32, count);
    else
        write_result(t, &ptx_pred,
                     build_compare(ir, reduction == ALL ? LLVMIntEQ : LLVMIntNE, count, constant(ir->i32, 0)));
}

void translate_barrier(struct translator *t)
{
    enum { SYNC, ARRIVE, REDUCE };
    const struct ir *ir = t->ir;
    take_modifier(t, "cta");
    take_modifier(t, "aligned");
    int kind = require_choice(t, "sync arrive red");
    if (kind == REDUCE) {
        reduce_at_barrier(t);
        return;
    }
    if (kind == SYNC && !has_operand(t, 1) && take_operand(t, 0)->kind == TERM_INTEGER && !take_operand(t, 0)->number) {
        build_primitive(ir, PRIMITIVE_BARRIER, ir->void_type, NULL, 0);
        return;
    }
    LLVMValueRef id = read_source(t, 0, &ptx_u32);
    LLVMValueRef threads = kind == ARRIVE || has_operand(t, 1) ? read_source(t, 1, &ptx_u32) : constant(ir->i32, 0);
    if (kind == ARRIVE)
        build_primitive(ir, PRIMITIVE_NAMED_BARRIER_ARRIVE, ir->void_type, VALUES(id, threads));
    else
        wait_at(t, id, threads, NULL);
}

/* The cluster is the block, so waiting is the block's barrier. */
void translate_cluster_barrier(struct translator *t)
{
    take_modifier(t, "aligned");
    take_ordering(t, LLVMAtomicOrderingNotAtomic);
    if (require_choice(t, "arrive wait"))
        build_primitive(t->ir, PRIMITIVE_BARRIER, t->ir->void_type, NULL, 0);
}

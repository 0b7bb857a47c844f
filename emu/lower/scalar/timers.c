/* timers.c: start a wait's timer only when the wait first looks at it.
 *
 *     start = nanoseconds();                         start = 0;
 *     while (!*flag)                                 while (!*flag)
 *         if (++rounds > 16)                             if (++rounds > 16) {
 *             sleep(nanoseconds() - start);                  start = start ? start : nanoseconds(); sleep(...); }
 *
 * cuda::barrier and cuda::atomic wait like that, and the clock takes longer to read than most of their waits last.
 * Nothing in between has an effect, so this is what a machine does on which the first rounds take no time.
 *
 * Leaves: variables for LLVM to promote. */
#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/cfg.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

/* The instructions between a reading of the clock and its uses. */
struct range {
    LLVMValueRef start;
    struct map blocks;  /* whose ends are in it */
    value_list readers; /* of the clock or of `start` */
    struct map is_reader;
    bool polls, has_effect;
};

static void add_reader(struct range *range, LLVMValueRef instruction)
{
    if (set_add(&range->is_reader, instruction))
        APPEND(&range->readers, instruction);
}

/* From this instruction backwards. */
static void extend(const struct cfg *cfg, struct range *range, LLVMValueRef last)
{
    for (LLVMValueRef at = last; at; at = LLVMGetPreviousInstruction(at)) {
        if (at == range->start || range->has_effect)
            return;
        if (primitive_of(at) == PRIMITIVE_NANOSECONDS)
            add_reader(range, at);
        else if (opcode_of(at) == LLVMLoad)
            range->polls |= is_atomic(at) || is_volatile(at);
        else if (opcode_of(at) == LLVMCall)
            range->has_effect = !is_pure_call(at) && primitive_of(at) != PRIMITIVE_SPIN;
        else
            range->has_effect = address_of(at) != NULL;
    }
    FOR_EACH (before, node_of(cfg, last)->predecessors)
        if (set_add(&range->blocks, before->block))
            extend(cfg, range, terminator_of(before));
}

static bool find_range(const struct cfg *cfg, struct range *range)
{
    SCOPED value_list users = users_of(range->start);
    FOR_EACH (user, users) {
        if (opcode_of(user) == LLVMPHI || !node_of(cfg, user))
            return false;
        add_reader(range, user);
        extend(cfg, range, user);
    }
    /* A use that cannot come round again is behind the wait, and times it. */
    FOR_EACH (user, users)
        if (!map_get(&range->blocks, LLVMGetInstructionParent(user)))
            return false;
    return range->polls && !range->has_effect;
}

static void read_lazily(const struct ir *ir, LLVMValueRef start, LLVMValueRef variable, LLVMValueRef reader)
{
    position_before(ir, reader);
    LLVMValueRef is_unset = LLVMBuildIsNull(ir->builder, build_load(ir, ir->i64, variable), "");
    LLVMValueRef store = build_store(ir, build_copy(ir, start), variable), time = build_load(ir, ir->i64, variable);
    end_block_at(ir, is_unset);
    end_block_at(ir, store);
    LLVMInstructionEraseFromParent(LLVMGetNextInstruction(is_unset));
    position_at_end(ir, LLVMGetInstructionParent(is_unset));
    LLVMBuildCondBr(ir->builder, is_unset, LLVMGetInstructionParent(store), LLVMGetInstructionParent(reader));
    for (int i = 0; i < LLVMGetNumOperands(reader); i++)
        if (operand(reader, i) == start)
            LLVMSetOperand(reader, i, time);
}

static void postpone(const struct ir *ir, LLVMValueRef start)
{
    SCOPED_CFG cfg = build_cfg(function_of(start));
    struct range range = {.start = start};
    if (find_range(&cfg, &range)) {
        position_before(ir, start);
        LLVMValueRef variable = build_variable(ir, ir->i64);
        build_store(ir, constant(ir->i64, 0), variable);
        FOR_EACH (reader, range.readers)
            read_lazily(ir, start, variable, reader);
        LLVMInstructionEraseFromParent(start);
    }
    map_clear(&range.blocks);
    map_clear(&range.is_reader);
    CLEAR(&range.readers);
}

void postpone_timers(const struct ir *ir, LLVMValueRef function)
{
    FOR_EACH_OF (instruction, instructions_of(function))
        if (primitive_of(instruction) == PRIMITIVE_NANOSECONDS)
            postpone(ir, instruction);
}

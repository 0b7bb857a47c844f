/* rendezvous.c: let lanes complete a collective that they reach by different ways.
 *
 *     convergent copy:  if (!all_present(mask)) goto divergent;
 *                       r = shuffle(mask, ...);
 *     divergent copy:   enter(table, SHUFFLE, mask, ...);
 *                       do spin(); while (still_waits(table));
 *                       r = table->results[lane];
 *
 * The region starts in the copy that runs in lockstep. Lanes that fail a test, or spin without the rest of their warp,
 * go over to the other for good. There they post each request in the warp's struct cushim_rendezvous, and yield until
 * the others have posted theirs.
 *
 * Saving every live value at every yield takes code of quadratic size. So with many forks, both copies fill a value's
 * slot where they compute it, and the divergent copy reads it there at each use.
 *
 * Needs: region->has_divergent_collectives; between the two steps, values in memory.
 * Leaves: spins that yield in the divergent copy only. */
#include "emu/lower/ir/clone.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

#include <stddef.h>
enum { TABLE_ALIGNMENT = 64 };
enum side { CONVERGENT, DIVERGENT };

struct table {
    const struct ir *ir;
    uint64_t offset; /* in the warp's frame */
};

static LLVMValueRef build_local(const struct table *table, uint64_t offset, uint64_t stride)
{
    const struct ir *ir = table->ir;
    return build_primitive(ir, PRIMITIVE_LOCAL, ir->pointer,
                           VALUES(constant(ir->i32, table->offset + offset), constant(ir->i32, stride)));
}

/* enter(table, operation, variant, mask, value, operand), as cushim_rendezvous_enter takes them. */
static void build_entry(const struct table *table, LLVMValueRef collective)
{
    const struct ir *ir = table->ir;
    enum cushim_operation operation = collective_operation(collective);
    LLVMValueRef zero = constant(ir->i32, 0), variant = zero, extra = zero;
    LLVMValueRef mask = operand(collective, 0),
                 value = operation == CUSHIM_OPERATION_SYNC ? zero : operand(collective, 1);
    if (operation == CUSHIM_OPERATION_SHUFFLE) {
        extra = operand(collective, 2);
    } else if (operation == CUSHIM_OPERATION_BALLOT) {
        value = build_is_nonzero(ir, value);
    } else if (operation == CUSHIM_OPERATION_MATCH) {
        extra = build_resize(ir, build_with_constant(ir, LLVMLShr, value, 32), ir->i32);
    } else if (operation == CUSHIM_OPERATION_REDUCE) {
        variant = operand(collective, 2);
    } else if (operation >= CUSHIM_OPERATION_BARRIER) {
        mask = operand(collective, BARRIER_ID);
        value = build_is_nonzero(ir, operand(collective, BARRIER_VOTE));
        extra = operand(collective, BARRIER_THREADS);
    }
    value = build_resize(ir, value, ir->i32);
    build_primitive(ir, PRIMITIVE_ENTER, ir->void_type,
                    VALUES(build_local(table, 0, 0), constant(ir->i32, operation), variant, mask, value, extra));
}

/* do spin(); while (still_waits(table)); */
static LLVMValueRef build_wait(const struct table *table)
{
    const struct ir *ir = table->ir;
    LLVMBasicBlockRef wait = new_block(ir, "wait"), resolved = new_block(ir, "resolved");
    LLVMBuildBr(ir->builder, wait);
    position_at_end(ir, wait);
    set_metadata(build_primitive(ir, PRIMITIVE_SPIN, ir->void_type, NULL, 0), WITHIN_BLOCK, NULL, 0);
    LLVMBuildCondBr(ir->builder, build_primitive(ir, PRIMITIVE_STILL_WAITS, ir->i1, VALUES(build_local(table, 0, 0))),
                    wait, resolved);
    position_at_end(ir, resolved);
    return build_load(ir, ir->i32, build_local(table, offsetof(struct cushim_rendezvous, results), sizeof(uint32_t)));
}

/* Puts a call under a test that these lanes are present, and the builder where they are not. Returns the block that
 * follows both. A test of no lanes stands for one that is known to pass in lockstep. */
static LLVMBasicBlockRef begin_fork(const struct ir *ir, LLVMValueRef call, LLVMValueRef lanes)
{
    position_before(ir, call);
    LLVMValueRef test = build_primitive(ir, PRIMITIVE_ALL_PRESENT, ir->i1, VALUES(lanes));
    end_block_at(ir, test);
    end_block_at(ir, call);
    LLVMBasicBlockRef divergent = new_block(ir, "divergent");
    LLVMInstructionEraseFromParent(LLVMGetNextInstruction(test));
    position_at_end(ir, LLVMGetInstructionParent(test));
    LLVMBuildCondBr(ir->builder, test, LLVMGetInstructionParent(call), divergent);
    position_at_end(ir, divergent);
    take_line_of(ir, call);
    return LLVMGetSuccessor(LLVMGetNextInstruction(call), 0);
}

static void fork_at_spin(const struct ir *ir, LLVMValueRef spin)
{
    LLVMBasicBlockRef next = begin_fork(ir, spin, LLVMConstAllOnes(ir->i32));
    build_copy(ir, spin);
    LLVMBuildBr(ir->builder, next);
    set_metadata(spin, HOLDS_WARP, NULL, 0);
}

static void fork_at(const struct table *table, LLVMValueRef collective, bool needs_test)
{
    const struct ir *ir = table->ir;
    LLVMBasicBlockRef next = begin_fork(ir, collective, needs_test ? operand(collective, 0) : constant(ir->i32, 0));
    LLVMBasicBlockRef convergent = LLVMGetInstructionParent(collective);
    build_entry(table, collective);
    LLVMValueRef result = build_wait(table);
    LLVMBuildBr(ir->builder, next);
    if (!LLVMGetFirstUse(collective))
        return;
    position_before(ir, LLVMGetFirstInstruction(next));
    LLVMValueRef phi = LLVMBuildPhi(ir->builder, ir->i32, "");
    LLVMReplaceAllUsesWith(collective, phi);
    LLVMAddIncoming(phi, (LLVMValueRef[]){collective, result},
                    (LLVMBasicBlockRef[]){convergent, LLVMGetInstructionParent(result)}, 2);
}

static void fork_region(const struct table *table, struct version *version, const struct region *region)
{
    SCOPED value_list collectives = {0}, polls = {0};
    SCOPED struct map repeats = {0};
    for (LLVMBasicBlockRef at = LLVMGetFirstBasicBlock(region->function); at; at = LLVMGetNextBasicBlock(at)) {
        LLVMValueRef tested = NULL;
        FOR_EACH_INSTRUCTION (instruction, at) {
            if (primitive_of(instruction) == PRIMITIVE_SPIN)
                APPEND(&polls, instruction);
            if (!has_trait(instruction, IS_COLLECTIVE))
                continue;
            APPEND(&collectives, instruction);
            if (operand(instruction, 0) == tested)
                set_add(&repeats, instruction);
            tested = operand(instruction, 0);
        }
    }
    FOR_EACH (collective, collectives)
        fork_at(table, collective, !map_get(&repeats, collective));
    FOR_EACH (spin, polls)
        fork_at_spin(table->ir, spin);
    if (collectives.count + polls.count > FEW_FORKS)
        keep_in_slots(table->ir, version, region->function);
}

void fork_at_collectives(const struct ir *ir, struct version *version)
{
    bool any = false;
    FOR_EACH (region, version->regions)
        any |= region->has_divergent_collectives;
    if (!any)
        return;
    forget_shapes(version);
    struct table table = {ir, round_up(version->local_bytes, TABLE_ALIGNMENT)};
    version->local_bytes = round_up(table.offset + sizeof(struct cushim_rendezvous), TABLE_ALIGNMENT);
    position_at_entry(ir, version->regions.items[0]->function);
    build_store(ir, constant(ir->i32, 0), build_local(&table, offsetof(struct cushim_rendezvous, waiting), 0));
    FOR_EACH (region, version->regions)
        if (region->has_divergent_collectives)
            fork_region(&table, version, region);
}

static void decide(const struct ir *ir, LLVMValueRef test, enum side side)
{
    LLVMValueRef branch = LLVMGetNextInstruction(test);
    assert(only_user(test) == branch);
    position_before(ir, branch);
    LLVMBuildBr(ir->builder, LLVMGetSuccessor(branch, side));
    LLVMInstructionEraseFromParent(branch);
    LLVMInstructionEraseFromParent(test);
}

/* The lockstep copy keeps the variable, and only adds to its stores. */
static void use_slot(const struct ir *ir, LLVMValueRef access, LLVMValueRef copy, LLVMValueRef slot)
{
    if (opcode_of(access) == LLVMLoad) {
        position_before(ir, access);
        replace_instruction(access, build_primitive(ir, PRIMITIVE_SLOT_LOAD, LLVMTypeOf(access), VALUES(slot)));
        return;
    }
    LLVMValueRef stores[] = {access, copy};
    for (size_t i = 0; i < COUNT_OF(stores) && stores[i]; i++) {
        position_before(ir, stores[i]);
        build_primitive(ir, PRIMITIVE_SLOT_STORE, ir->void_type, VALUES(slot, operand(stores[i], 0)));
    }
}

static void use_slots(const struct ir *ir, const struct cfg *cfg, const struct map *copies)
{
    SCOPED value_list accesses = {0};
    FOR_EACH (node, cfg->nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block) {
            LLVMValueRef variable = address_of(instruction);
            bool is_in_lockstep = !node->dominator && opcode_of(instruction) == LLVMLoad;
            if (variable && LLVMIsAAllocaInst(variable) && get_metadata(variable, HAS_SLOT) && !is_in_lockstep)
                APPEND(&accesses, instruction);
        }
    FOR_EACH (access, accesses)
        use_slot(ir, access, map_get(copies, access), operand(get_metadata(address_of(access), HAS_SLOT), 0));
}

static void copy_for_lockstep(const struct ir *ir, LLVMValueRef function)
{
    SCOPED_CFG cfg = build_cfg(function);
    SCOPED node_list nodes = {0};
    FOR_EACH (node, cfg.nodes)
        if (node->dominator && !spins(node))
            APPEND(&nodes, node);
    SCOPED struct map copies = {0};
    LLVMValueRef start = terminator_of(cfg.nodes.items[0]);
    position_before(ir, start);
    clone_blocks(ir, &nodes, &copies);
    for (int i = 0; i < LLVMGetNumOperands(start); i++)
        LLVMSetOperand(start, i, copy_or_self(&copies, operand(start, i)));

    FOR_EACH (node, cfg.nodes) {
        LLVMValueRef test = condition_of(node);
        if (!test || primitive_of(test) != PRIMITIVE_ALL_PRESENT)
            continue;
        if (map_get(&copies, test) && LLVMIsNull(operand(test, 0)))
            decide(ir, map_get(&copies, test), CONVERGENT);
        decide(ir, test, DIVERGENT);
    }
    use_slots(ir, &cfg, &copies);
}

void separate_forks(const struct ir *ir, struct version *version)
{
    FOR_EACH (region, version->regions)
        if (region->has_divergent_collectives)
            copy_for_lockstep(ir, region->function);
}

/* coroutines.c: make each warp's wide code a coroutine, which stops and goes on where turns.c has marked it.
 *
 *     resume(point, warp);           switch (point) { case 1: goto resumed; }
 *     v = f();                       saved[warp] = f();
 *     switch_warp(1);                goto next;
 *     g(v);                 resumed: g(saved[warp]);
 *     end_warp();              next:
 *
 * With those jumps in place, the values to save are just those that no longer dominate their uses. Each is stored once,
 * where it is computed, and no code is copied, so the size stays linear.
 *
 * Needs: the warp's variables promoted and the block's not, and loops in LCSSA form, so that none saves in each round
 * what is used only after it.  Leaves: no marks. */
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

struct loop_over_warps {
    LLVMValueRef warp, dispatch;
    LLVMBasicBlockRef next;
};

/* Ends a block with a mark, and takes out both that and the jump. Returns the block that followed. */
static LLVMBasicBlockRef open_at(const struct ir *ir, LLVMValueRef mark)
{
    end_block_at(ir, mark);
    LLVMValueRef jump = LLVMGetNextInstruction(mark);
    LLVMBasicBlockRef following = LLVMGetSuccessor(jump, 0);
    position_at_end(ir, LLVMGetInstructionParent(mark));
    LLVMInstructionEraseFromParent(jump);
    LLVMInstructionEraseFromParent(mark);
    return following;
}

static value_list marks_of(LLVMValueRef function, enum primitive primitive, LLVMValueRef phase)
{
    value_list marks = {0};
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (primitive_of(instruction) == primitive && (!phase || operand(instruction, 0) == phase))
            APPEND(&marks, instruction);
    return marks;
}

static struct loop_over_warps connect(const struct ir *ir, LLVMValueRef function, LLVMValueRef resume)
{
    LLVMValueRef phase = operand(resume, 0), point = operand(resume, 1);
    struct loop_over_warps loop = {.warp = operand(resume, 2)};
    LLVMBasicBlockRef start = open_at(ir, resume);
    LLVMBasicBlockRef nowhere = new_block(ir, "nowhere");
    loop.dispatch = LLVMBuildSwitch(ir->builder, point, nowhere, 1);
    LLVMAddCase(loop.dispatch, constant(ir->i32, 0), start);
    position_at_end(ir, nowhere);
    LLVMBuildUnreachable(ir->builder);
    FOR_EACH_OF (end, marks_of(function, PRIMITIVE_END_WARP, phase)) {
        loop.next = open_at(ir, end);
        LLVMBuildBr(ir->builder, loop.next);
    }
    assert(loop.next);
    FOR_EACH_OF (mark, marks_of(function, PRIMITIVE_SWITCH_WARP, phase)) {
        LLVMValueRef number = operand(mark, 1);
        LLVMAddCase(loop.dispatch, number, open_at(ir, mark));
        LLVMBuildBr(ir->builder, loop.next);
    }
    return loop;
}

struct saver {
    const struct ir *ir;
    const struct cfg *cfg;
    LLVMValueRef warp;
    unsigned warps;
};

static LLVMValueRef build_store_for(const struct saver *saver, LLVMValueRef value)
{
    const struct ir *ir = saver->ir;
    position_after(ir, value);
    LLVMValueRef array = build_variable(ir, LLVMArrayType2(LLVMTypeOf(value), saver->warps));
    build_store(ir, value, build_element(ir, LLVMTypeOf(value), array, saver->warp));
    return array;
}

static void save_if_needed(const struct saver *saver, const struct node *definition, LLVMValueRef value)
{
    const struct ir *ir = saver->ir;
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef array = NULL;
    SCOPED struct map loads = {0};
    FOR_EACH_OF (user, users_of(value))
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef point = operand(user, i) == value ? point_of_use(user, i) : NULL;
            const struct node *node = point ? node_of(saver->cfg, point) : NULL;
            if (!node || dominates(definition, node))
                continue;
            array = array ? array : build_store_for(saver, value);
            if (!map_get(&loads, point)) {
                position_before(ir, point);
                map_put(&loads, point, build_load(ir, type, build_element(ir, type, array, saver->warp)));
            }
            LLVMSetOperand(user, i, map_get(&loads, point));
        }
}

void make_coroutines(const struct ir *ir, struct version *version)
{
    if (!version->takes_turns)
        return;
    FOR_EACH_OF (mark, marks_of(version->entry, PRIMITIVE_KEEP_IN_MEMORY, NULL))
        LLVMInstructionEraseFromParent(mark);
    FOR_EACH_OF (resume, marks_of(version->entry, PRIMITIVE_RESUME, NULL)) {
        struct loop_over_warps loop = connect(ir, version->entry, resume);
        SCOPED_CFG cfg = build_cfg(version->entry);
        struct saver saver = {ir, &cfg, loop.warp, most_warps(&version->geometry)};
        const struct node *head = node_of(&cfg, loop.dispatch), *next = map_get(&cfg.by_block, loop.next);
        FOR_EACH (node, cfg.nodes)
            if (dominates(head, node) && !dominates(next, node))
                FOR_EACH_INSTRUCTION (value, node->block)
                    save_if_needed(&saver, node, value);
    }
}

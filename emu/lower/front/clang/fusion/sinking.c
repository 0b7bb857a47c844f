/* sinking.c: the ways in which NVVM moves a computation towards its uses, and so into the block of a sum.
 *
 *     p = a * b; if (c) s = p + d;      becomes      if (c) s = a * b + d; */
#include "emu/lower/front/fusion/fusion.h"

static struct node *node_of_use(const struct cfg *cfg, LLVMUseRef use)
{
    LLVMValueRef user = LLVMGetUser(use);
    for (unsigned i = 0; opcode_of(user) == LLVMPHI; i++)
        if (LLVMGetOperandUse(user, i) == use)
            return map_get(&cfg->by_block, LLVMGetIncomingBlock(user, i));
    return node_of(cfg, user);
}

static void move_all(const struct ir *ir, value_list *backwards, const struct node *target)
{
    FOR_EACH (instruction, *backwards)
        move_before(ir, instruction, first_after_phis(target->block));
    CLEAR(backwards);
}

/* A value that has one use, in an arm of the branch that follows, is computed there. So is a load that no store
 * follows, which then keeps the branch from becoming a select. */
void sink_into_arms(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes) {
        value_list instructions = last_first(node->block);
        bool is_before_write = false;
        FOR_EACH (instruction, instructions) {
            bool is_load = opcode_of(instruction) == LLVMLoad && !is_volatile(instruction) && !is_atomic(instruction);
            bool may_move = is_load ? !is_before_write && !is_parameter(instruction) : is_pure(instruction);
            is_before_write |= !is_load && !may_move && instruction != terminator_of(node);
            struct node *arm =
                may_move && only_user(instruction) ? node_of_use(&cfg, LLVMGetFirstUse(instruction)) : NULL;
            if (arm && arm->predecessors.count == 1 && arm->predecessors.items[0] == node)
                move_before(ir, instruction, first_after_phis(arm->block));
        }
        CLEAR(&instructions);
    }
    free_cfg(&cfg);
}

static struct node *only_exit(const struct cfg *cfg, const struct node *header)
{
    struct node *exit = NULL;
    FOR_EACH (node, cfg->nodes)
        FOR_EACH (successor, node->successors)
            if (is_in_loop(node, header) && !is_in_loop(successor, header)) {
                if (exit)
                    return NULL;
                exit = successor;
            }
    return exit;
}

/* But for its uses by `group`, which may be null. */
static bool is_used_only_under(const struct cfg *cfg, LLVMValueRef value, const struct map *group,
                               const struct node *target)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (!(group && map_get(group, LLVMGetUser(use))) && !dominates(target, node_of_use(cfg, use)))
            return false;
    return LLVMGetFirstUse(value);
}

/* What stands just before a loop of three or more constant trips and is used only after it moves there. Its operands do
 * not follow. */
void sink_past_loops(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes) {
        struct node *exit = trips_of(ir, &cfg, node) > 2 ? only_exit(&cfg, node) : NULL;
        if (!exit)
            continue;
        value_list instructions = last_first(node->dominator->block), unused = {0};
        FOR_EACH (instruction, instructions)
            if (node->dominator->successors.count == 1 && is_pure(instruction) &&
                is_used_only_under(&cfg, instruction, NULL, exit))
                APPEND(&unused, instruction);
        move_all(ir, &unused, exit);
        CLEAR(&instructions);
    }
    free_cfg(&cfg);
}

/* Saving registers */

/* An addition stays by its product. */
static bool is_movable(LLVMValueRef value)
{
    if (is_plain(value, LLVMFAdd))
        return !is_plain(operand(value, 0), LLVMFMul) && !is_plain(operand(value, 1), LLVMFMul);
    return is_pure(value);
}

/* A pointer parameter does, as it is converted to a global address at the kernel's start. */
static bool needs_register(LLVMValueRef value)
{
    return LLVMIsAInstruction(value) && (!is_parameter(value) || has_kind(LLVMTypeOf(value), LLVMPointerTypeKind));
}

static bool outlives(const struct cfg *cfg, LLVMValueRef value, const struct node *node)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        struct node *user = node_of(cfg, LLVMGetUser(use));
        if (user && (user->index > node->index || (user == node && opcode_of(LLVMGetUser(use)) == LLVMPHI)))
            return true;
    }
    return node->loop && !is_in_loop(node_of(cfg, value), node->loop);
}

/* Counts the operands whose lives a move would lengthen, and that are not yet in `counted`. */
static int count_lengthened(const struct cfg *cfg, LLVMValueRef instruction, struct map *counted)
{
    int count = 0;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef part = operand(instruction, i);
        count += needs_register(part) && set_add(counted, part) && !outlives(cfg, part, node_of(cfg, instruction));
    }
    return count;
}

static void sink_singly(const struct ir *ir, const struct cfg *cfg, const struct node *target)
{
    value_list instructions = last_first(target->dominator->block);
    FOR_EACH (instruction, instructions) {
        struct map counted = {0};
        if (is_movable(instruction) && is_used_only_under(cfg, instruction, NULL, target) &&
            count_lengthened(cfg, instruction, &counted) <= 1)
            move_before(ir, instruction, first_after_phis(target->block));
        map_clear(&counted);
    }
    CLEAR(&instructions);
}

static void sink_together(const struct ir *ir, const struct cfg *cfg, const struct node *target)
{
    value_list instructions = last_first(target->dominator->block), group = {0};
    struct map counted = {0};
    int change = 0;
    FOR_EACH (instruction, instructions) {
        if (is_parameter(instruction)) {
            change -= needs_register(instruction) && is_used_only_under(cfg, instruction, NULL, target);
        } else if (is_movable(instruction) && is_used_only_under(cfg, instruction, &counted, target)) {
            set_add(&counted, instruction);
            change -= outlives(cfg, instruction, target->dominator);
            APPEND(&group, instruction);
        }
    }
    FOR_EACH (instruction, group)
        change += count_lengthened(cfg, instruction, &counted);
    if (change > 0)
        group.count = 0;
    move_all(ir, &group, target);
    map_clear(&counted);
    CLEAR(&instructions);
}

static bool is_target(const struct node *node)
{
    return node->dominator && is_in_loop(node->dominator, node->loop);
}

/* A value moves to a block that its own immediately dominates, unless more registers would then be live on the way:
 * first each by itself and as far as it goes, then all that are left, together and by one step. */
void sink_to_save_registers(const struct ir *ir, LLVMValueRef function)
{
    struct cfg cfg = build_cfg(function);
    FOR_EACH (node, cfg.nodes)
        if (is_target(node))
            sink_singly(ir, &cfg, node);
    for (size_t i = cfg.nodes.count; i-- > 0;)
        if (is_target(cfg.nodes.items[i]))
            sink_together(ir, &cfg, cfg.nodes.items[i]);
    free_cfg(&cfg);
}

/* Within a block */

static bool has_only_outer_operands(LLVMValueRef value)
{
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (share_block(operand(value, i), value) && opcode_of(operand(value, i)) != LLVMPHI)
            return false;
    return true;
}

/* An operation on values from before its block is done just ahead of its first use, perhaps after a division. */
void sink_within_blocks(const struct ir *ir, LLVMValueRef function)
{
    value_list instructions = instructions_of(function);
    struct map used = {0};
    FOR_EACH (user, instructions)
        for (int i = LLVMGetNumOperands(user); i-- > 0 && opcode_of(user) != LLVMPHI;) {
            LLVMValueRef value = operand(user, i);
            if (share_block(value, user) && is_real(value) && is_pure(value) && set_add(&used, value) &&
                has_only_outer_operands(value))
                move_before(ir, value, user);
        }
    map_clear(&used);
    CLEAR(&instructions);
}

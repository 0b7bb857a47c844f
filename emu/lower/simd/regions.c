/* regions.c: cut a kernel at its barriers, into a function for each region.
 *
 *     v = a[t];                  region 0:  v = a[t]; slot_store(0, v); suspend(1);
 *     __syncthreads();
 *     b[t] = v;                  region 1:  b[t] = slot_load(0);
 *
 * A value that lives across a barrier is computed again where it is used, as t is here, if that is cheap or it is an
 * address whose stride must stay visible. Otherwise it gets a slot. Code that two barriers lead to is in both regions.
 *
 * Needs: the version's body, with no allocas.
 * Leaves: version->regions and slots; in the regions, allocas that LLVM's sroa is to turn back into values. */
#include "emu/lower/ir/clone.h"
#include "emu/lower/ir/parameters.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/simd/version.h"

struct barrier {
    LLVMValueRef call;
    size_t number; /* from 1 */
    LLVMBasicBlockRef resume;
    LIST(size_t) live_slots;
};

typedef LIST(struct barrier *) barrier_list;

struct cutter {
    const struct ir *ir;
    struct version *version;
    LLVMValueRef function;
    bool at_spins; /* which then stand for the barriers */
    bool is_copying_first;
    bool has_cold_slots; /* hundreds of other blocks run while it waits */
    size_t first_slot;
    struct cfg cfg;
    barrier_list barriers;
    struct map by_resume; /* block to barrier */
    value_list variables; /* an alloca for each slot */
};

/* They are numbered in the order of the control flow. */
static void split_at_barriers(struct cutter *cutter)
{
    const struct ir *ir = cutter->ir;
    SCOPED_CFG cfg = build_cfg(cutter->function);
    SCOPED value_list calls = {0};
    FOR_EACH (node, cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block)
            if (cutter->at_spins ? may_yield_at(instruction) : has_trait(instruction, IS_BARRIER))
                APPEND(&calls, instruction);
    FOR_EACH (call, calls)
        end_block_at(ir, call);
    FOR_EACH (call, calls) {
        struct barrier *barrier = allocate(1, sizeof *barrier);
        *barrier = (struct barrier){call, call_index + 1, .resume = LLVMGetSuccessor(LLVMGetNextInstruction(call), 0)};
        APPEND(&cutter->barriers, barrier);
        map_put(&cutter->by_resume, barrier->resume, barrier);
        if (LLVMGetFirstUse(call)) {
            position_before(ir, LLVMGetFirstInstruction(barrier->resume));
            LLVMReplaceAllUsesWith(call, build_primitive(ir, PRIMITIVE_BARRIER_VOTES, ir->i32, NULL, 0));
        }
    }
}

static void walk_back(const struct cutter *cutter, const struct node *node, const struct node *definition,
                      struct map *seen, barrier_list *crossed)
{
    if (!node || node == definition || !set_add(seen, node))
        return;
    struct barrier *barrier = map_get(&cutter->by_resume, node->block);
    if (barrier)
        APPEND(crossed, barrier);
    FOR_EACH (predecessor, node->predecessors)
        walk_back(cutter, predecessor, definition, seen, crossed);
}

/* As point_of_use, but a thread reads all that it keeps before it fills any slot. */
static LLVMValueRef point_of_read(LLVMValueRef user, unsigned index)
{
    if (primitive_of(user) == PRIMITIVE_SLOT_STORE)
        FOR_EACH_INSTRUCTION (first, LLVMGetInstructionParent(user))
            if (primitive_of(first) == PRIMITIVE_SLOT_STORE)
                return first;
    return point_of_use(user, index);
}

static barrier_list barriers_crossed(const struct cutter *cutter, LLVMValueRef value)
{
    barrier_list crossed = {0};
    SCOPED struct map seen = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        for (int i = 0; i < LLVMGetNumOperands(user); i++)
            if (operand(user, i) == value)
                walk_back(cutter, node_of(&cutter->cfg, point_of_read(user, i)), node_of(&cutter->cfg, value), &seen,
                          &crossed);
    }
    return crossed;
}

/* Gives each use its own load from `variable` or, if that is null, its own copy of the instruction. */
static void replace_each_use(const struct ir *ir, LLVMValueRef value, LLVMValueRef variable)
{
    SCOPED value_list users = users_of(value);
    SCOPED struct map at_point = {0};
    FOR_EACH (user, users)
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            if (operand(user, i) != value)
                continue;
            LLVMValueRef point = point_of_read(user, i);
            if (!map_get(&at_point, point)) {
                position_before(ir, point);
                map_put(&at_point, point,
                        variable ? build_load(ir, LLVMTypeOf(value), variable) : build_copy(ir, value));
            }
            LLVMSetOperand(user, i, map_get(&at_point, point));
        }
}

static bool is_cheap(const struct cutter *cutter, LLVMValueRef instruction)
{
    if (opcode_of(instruction) == LLVMSelect ||
        CALLS_ANY(instruction, "llvm.smin.", "llvm.smax.", "llvm.umin.", "llvm.umax."))
        return cutter->has_cold_slots;
    if (opcode_of(instruction) == LLVMLoad)
        return all_roots_are(address_of(instruction), is_parameter_buffer);
    return HAS_OPCODE(instruction, LLVMAdd, LLVMSub, LLVMMul, LLVMShl, LLVMLShr, LLVMAShr, LLVMAnd, LLVMOr, LLVMXor,
                      LLVMICmp, LLVMTrunc, LLVMZExt, LLVMSExt, LLVMGetElementPtr);
}

/* Whether a value follows cheaply from the thread's indices and the kernel's parameters. */
static bool is_invariant(const struct cutter *cutter, LLVMValueRef value, unsigned depth)
{
    /* A thread's slots stay as they are until it suspends. */
    if (LLVMIsAConstant(value) || has_trait(value, IS_PURE) || primitive_of(value) == PRIMITIVE_SLOT_LOAD)
        return true;
    if (!depth || !is_cheap(cutter, value))
        return false;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
        if (!is_invariant(cutter, operand(value, i), depth - 1))
            return false;
    return true;
}

static void give_slot(struct cutter *cutter, LLVMValueRef value, const barrier_list *crossed)
{
    const struct ir *ir = cutter->ir;
    position_before(ir, value);
    LLVMValueRef variable = build_variable(ir, LLVMTypeOf(value));
    replace_each_use(ir, value, variable);

    position_after(ir, value);
    build_store(ir, value, variable);

    FOR_EACH (barrier, *crossed)
        APPEND(&barrier->live_slots, cutter->variables.count);
    APPEND(&cutter->variables, variable);
    APPEND(&cutter->version->slots, (struct slot){.type = LLVMTypeOf(value)});
}

/* A pointer that an unrolled loop steps on would otherwise take all its steps again after each barrier. */
static bool is_short_address(LLVMValueRef value)
{
    unsigned steps = 0;
    for (LLVMValueRef at = value; steps <= MOST_ADDRESS_STEPS && is_part_of_address(at); at = operand(at, 0))
        steps++;
    return steps && steps <= MOST_ADDRESS_STEPS;
}

/* Users before what they use, since recomputing a value makes its operands live longer. */
static void carry_values(struct cutter *cutter, bool by_recomputing)
{
    SCOPED value_list values = {0};
    FOR_EACH (node, cutter->cfg.nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block) {
            APPEND(&values, instruction);
            cutter->has_cold_slots |= primitive_of(instruction) == PRIMITIVE_GRID_BARRIER;
        }
    for (size_t i = values.count; i-- > 0;) {
        LLVMValueRef value = values.items[i];
        if (by_recomputing && !is_short_address(value) && !is_invariant(cutter, value, DEEPEST_RECOMPUTATION))
            continue;
        SCOPED barrier_list crossed = barriers_crossed(cutter, value);
        if (crossed.count && by_recomputing) {
            replace_each_use(cutter->ir, value, NULL);
            LLVMInstructionEraseFromParent(value);
        } else if (crossed.count) {
            give_slot(cutter, value, &crossed);
        }
    }
}

static struct barrier *barrier_ending(const struct cutter *cutter, const struct node *node)
{
    struct barrier *barrier =
        node->successors.count == 1 ? map_get(&cutter->by_resume, node->successors.items[0]->block) : NULL;
    return barrier && cutter->is_copying_first && get_metadata(barrier->call, AT_JOIN) ? NULL : barrier;
}

static node_list nodes_of_region(const struct cutter *cutter, LLVMBasicBlockRef start)
{
    node_list nodes = {0};
    SCOPED struct map seen = {0};
    APPEND(&nodes, map_get(&cutter->cfg.by_block, start));
    FOR_EACH (node, nodes)
        FOR_EACH (next, node->successors)
            if (!barrier_ending(cutter, node) && set_add(&seen, next))
                APPEND(&nodes, next);
    return nodes;
}

static LLVMBasicBlockRef new_block_to(const struct ir *ir, const char *name, LLVMBasicBlockRef next)
{
    LLVMBasicBlockRef block = new_block(ir, name);
    position_at_end(ir, block);
    LLVMBuildBr(ir->builder, next);
    return block;
}

static LLVMBasicBlockRef build_suspension(const struct cutter *cutter, struct region *region, const struct map *copies,
                                          const struct barrier *barrier)
{
    const struct ir *ir = cutter->ir;
    if (!region->suspended)
        region->suspended = new_block_to(ir, "suspended", region->end);
    LLVMBasicBlockRef block = new_block_to(ir, "suspend", region->suspended);
    position_before(ir, LLVMGetFirstInstruction(block));
    FOR_EACH (slot, barrier->live_slots) {
        LLVMValueRef value = build_load(ir, LLVMGetAllocatedType(cutter->variables.items[slot]),
                                        map_get(copies, cutter->variables.items[slot]));
        build_primitive(ir, PRIMITIVE_SLOT_STORE, ir->void_type,
                        VALUES(constant(ir->i32, cutter->first_slot + slot), value));
    }

    LLVMValueRef number = constant(ir->i32, barrier->number);
    LLVMValueRef call = map_get(copies, barrier->call);
    LLVMValueRef predicate = LLVMGetNumArgOperands(call) ? operand(call, 0) : constant(ir->i32, 0);
    take_line_of(ir, call);
    LLVMValueRef end = cutter->at_spins ? build_primitive(ir, PRIMITIVE_YIELD, ir->void_type, VALUES(number))
                                        : build_primitive(ir, PRIMITIVE_SUSPEND, ir->void_type,
                                                          VALUES(number, build_is_nonzero(ir, predicate)));
    if (get_metadata(call, WITHIN_BLOCK) || get_metadata(call, AT_JOIN))
        set_metadata(end, WITHIN_BLOCK, NULL, 0);
    LLVMInstructionEraseFromParent(call);
    return block;
}

static void connect_ends(const struct cutter *cutter, struct region *region, const node_list *nodes,
                         const struct map *copies)
{
    const struct ir *ir = cutter->ir;
    LLVMBasicBlockRef exited = NULL;
    FOR_EACH (node, *nodes) {
        const struct barrier *barrier = barrier_ending(cutter, node);
        if (!barrier && node->successors.count)
            continue;
        if (!barrier && !exited)
            exited = new_block_to(ir, "exited", region->end);
        LLVMBasicBlockRef next = barrier ? build_suspension(cutter, region, copies, barrier) : exited;
        LLVMInstructionEraseFromParent(map_get(copies, terminator_of(node)));
        position_at_end(ir, copy_of_block(copies, node->block));
        LLVMBuildBr(ir->builder, next);
    }
}

/* `barrier` is null for the region that starts with the kernel. */
static struct region *copy_region(const struct cutter *cutter, const struct barrier *barrier)
{
    const struct ir *ir = cutter->ir;
    struct region *region = allocate(1, sizeof *region);
    region->may_yield = cutter->at_spins;
    region->function = begin_function(ir, "simd.region", ir->void_type, NULL, 0);

    SCOPED struct map copies = {0};
    FOR_EACH (variable, cutter->variables)
        map_put(&copies, variable, build_variable(ir, LLVMGetAllocatedType(variable)));
    if (barrier)
        FOR_EACH (slot, barrier->live_slots) {
            LLVMTypeRef type = LLVMGetAllocatedType(cutter->variables.items[slot]);
            build_store(
                ir,
                build_primitive(ir, PRIMITIVE_SLOT_LOAD, type, VALUES(constant(ir->i32, cutter->first_slot + slot))),
                map_get(&copies, cutter->variables.items[slot]));
        }

    LLVMBasicBlockRef start = barrier ? barrier->resume : LLVMGetEntryBasicBlock(cutter->function);
    SCOPED node_list nodes = nodes_of_region(cutter, start);
    clone_blocks(ir, &nodes, &copies);
    position_at_end(ir, LLVMGetEntryBasicBlock(region->function));
    LLVMBuildBr(ir->builder, copy_of_block(&copies, start));

    region->end = new_block(ir, "end");
    position_at_end(ir, region->end);
    LLVMBuildRetVoid(ir->builder);
    FOR_EACH (passed, cutter->barriers)
        if (!barrier && get_metadata(passed->call, AT_JOIN) && map_get(&copies, passed->call))
            LLVMInstructionEraseFromParent(map_get(&copies, passed->call));
    connect_ends(cutter, region, &nodes, &copies);
    return region;
}

static struct cutter prepare_cut(const struct ir *ir, struct version *version, LLVMValueRef function, bool at_spins)
{
    struct cutter cutter = {
        .ir = ir, .version = version, .function = function, .at_spins = at_spins, .first_slot = version->slots.count};
    split_at_barriers(&cutter);
    cutter.cfg = build_cfg(function);
    if (cutter.barriers.count) {
        carry_values(&cutter, true);
        carry_values(&cutter, false);
    }
    return cutter;
}

static region_list cut(const struct ir *ir, struct version *version, LLVMValueRef function, bool at_spins)
{
    struct cutter cutter = prepare_cut(ir, version, function, at_spins);
    region_list regions = {0};
    cutter.is_copying_first = true;
    APPEND(&regions, copy_region(&cutter, NULL));
    cutter.is_copying_first = false;
    FOR_EACH (barrier, cutter.barriers)
        APPEND(&regions, copy_region(&cutter, barrier));
    free_cfg(&cutter.cfg);
    LLVMDeleteFunction(function);
    return regions;
}

void cut_into_regions(const struct ir *ir, struct version *version)
{
    version->regions = cut(ir, version, version->body, false);
    FOR_EACH (region, version->regions) {
        APPEND(&region->pieces, region);
        APPEND(&version->pieces, region);
    }
}

region_list cut_into_pieces(const struct ir *ir, struct version *version, LLVMValueRef function)
{
    return cut(ir, version, function, true);
}

void keep_in_slots(const struct ir *ir, struct version *version, LLVMValueRef function)
{
    struct cutter cutter = prepare_cut(ir, version, function, true);
    FOR_EACH (variable, cutter.variables)
        set_metadata(variable, HAS_SLOT, VALUES(constant(ir->i32, cutter.first_slot + variable_index)));
    free_cfg(&cutter.cfg);
}

bool is_idle_slot_store(LLVMValueRef instruction)
{
    return primitive_of(instruction) == PRIMITIVE_SLOT_STORE &&
           primitive_of(operand(instruction, 1)) == PRIMITIVE_SLOT_LOAD &&
           operand(operand(instruction, 1), 0) == operand(instruction, 0);
}

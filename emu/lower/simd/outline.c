/* outline.c: move a loop into a function of its own, which returns the exit that it took and that exit's values.
 *
 * The call takes the loop's place, or that of its last rounds, for the few lanes that are left:
 *
 *     while (x != 1) x = f(x);      becomes      while (x != 1) { if (few lanes) { x = loop(x); break; } x = f(x); }
 *
 * Needs: a loop with a preheader and exits of its own, in LCSSA form. */
#include "emu/lower/ir/clone.h"
#include "emu/lower/scalar/shared.h"
#include "emu/lower/simd/access.h"

struct outline {
    const struct ir *ir;
    node_list nodes, exits;
    const struct node *preheader;
    value_list inputs, outputs; /* values from before the loop, and its exits' phis */
    size_t carried;             /* so many inputs come first and are the header's phis, if the call may come late */
    struct map copies;
};

bool can_outline(const struct region *region, const struct node *header)
{
    const struct place *place = place_of(&region->tree, header);
    FOR_EACH_IN_LOOP (instruction, region->tree, header)
        /* Old code counts on lanes writing shared memory in step. */
        if (orders_memory(instruction) ||
            (opcode_of(instruction) == LLVMStore && points_to_shared(address_of(instruction))))
            return false;
    /* A call's results are varying, so none may have had a better shape. */
    FOR_EACH (exit, place->exits)
        FOR_EACH_PHI (phi, exit)
            if (shape_of(region, phi).level != VARYING)
                return false;
    return place->exits.count == 1 || (place->exits.count && place->trips == VARYING);
}

/* Only the region knows the thread's indices and its memory. */
static void hoist_primitives(const struct outline *outline)
{
    FOR_EACH (node, outline->nodes)
        for (LLVMValueRef next, at = LLVMGetFirstInstruction(node->block); at; at = next) {
            next = LLVMGetNextInstruction(at);
            if (!has_trait(at, IS_PURE))
                continue;
            LLVMInstructionRemoveFromParent(at);
            position_before(outline->ir, terminator_of(outline->preheader));
            LLVMInsertIntoBuilder(outline->ir->builder, at);
        }
}

static void find_inputs_and_outputs(struct outline *outline)
{
    SCOPED value_list users = {0};
    SCOPED struct map seen = {0};
    FOR_EACH (node, outline->nodes)
        FOR_EACH_INSTRUCTION (instruction, node->block) {
            set_add(&seen, instruction);
            APPEND(&users, instruction);
        }
    FOR_EACH (exit, outline->exits)
        FOR_EACH_PHI (phi, exit) {
            APPEND(&outline->outputs, phi);
            APPEND(&users, phi);
        }
    FOR_EACH (user, users)
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            bool is_start = user_index < outline->carried && LLVMGetIncomingBlock(user, i) == outline->preheader->block;
            if (!is_start && LLVMIsAInstruction(operand(user, i)) && set_add(&seen, operand(user, i)))
                APPEND(&outline->inputs, operand(user, i));
        }
}

static LLVMValueRef begin_outlined_function(struct outline *outline)
{
    const struct ir *ir = outline->ir;
    SCOPED LIST(LLVMTypeRef) parameters = {0}, results = {0};
    FOR_EACH (input, outline->inputs)
        APPEND(&parameters, LLVMTypeOf(input));
    FOR_EACH (output, outline->outputs)
        APPEND(&results, LLVMTypeOf(output));
    APPEND(&results, ir->i32);
    LLVMValueRef function =
        begin_function(ir, OUTLINED_LOOP, LLVMStructTypeInContext(ir->context, results.items, results.count, false),
                       parameters.items, parameters.count);
    FOR_EACH (input, outline->inputs) {
        if (input_index >= outline->carried)
            map_put(&outline->copies, input, LLVMGetParam(function, input_index));
        if (LLVMTypeOf(input) == ir->pointer && is_private(input))
            mark_private(function, input_index);
    }
    return function;
}

static LLVMValueRef build_function(struct outline *outline)
{
    const struct ir *ir = outline->ir;
    LLVMValueRef function = begin_outlined_function(outline);
    LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
    map_put(&outline->copies, LLVMBasicBlockAsValue(outline->preheader->block), LLVMBasicBlockAsValue(entry));
    FOR_EACH (exit, outline->exits)
        map_put(&outline->copies, LLVMBasicBlockAsValue(exit->block), LLVMBasicBlockAsValue(new_block(ir, "exit")));
    clone_blocks(ir, &outline->nodes, &outline->copies);
    for (unsigned i = 0; i < outline->carried; i++) {
        LLVMValueRef phi = map_get(&outline->copies, outline->inputs.items[i]);
        LLVMSetOperand(phi, incoming_index(phi, entry), LLVMGetParam(function, i));
    }
    position_at_end(ir, entry);
    LLVMBuildBr(ir->builder, copy_of_block(&outline->copies, outline->nodes.items[0]->block));

    unsigned place = 0;
    FOR_EACH (exit, outline->exits) {
        position_at_end(ir, copy_of_block(&outline->copies, exit->block));
        FOR_EACH_PHI (phi, exit)
            clone_phi(ir, phi, &outline->copies);
        LLVMValueRef result = LLVMConstNull(LLVMGetReturnType(LLVMGlobalGetValueType(function)));
        FOR_EACH_PHI (phi, exit)
            result = LLVMBuildInsertValue(ir->builder, result, map_get(&outline->copies, phi), place++, "");
        LLVMBuildRet(ir->builder, LLVMBuildInsertValue(ir->builder, result, constant(ir->i32, exit_index),
                                                       outline->outputs.count, ""));
    }
    return function;
}

/* Ends the builder's block with the call, and a jump to the exit that it took. Returns the values of the exits' phis.
 */
static value_list build_call_and_exit(const struct outline *outline, LLVMValueRef function)
{
    const struct ir *ir = outline->ir;
    LLVMValueRef result = LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(function), function, outline->inputs.items,
                                         outline->inputs.count, "");
    value_list values = {0};
    for (unsigned i = 0; i < outline->outputs.count; i++)
        APPEND(&values, LLVMBuildExtractValue(ir->builder, result, i, ""));
    LLVMValueRef jump =
        LLVMBuildSwitch(ir->builder, LLVMBuildExtractValue(ir->builder, result, outline->outputs.count, ""),
                        outline->exits.items[0]->block, outline->exits.count);
    for (size_t i = 1; i < outline->exits.count; i++)
        LLVMAddCase(jump, constant(ir->i32, i), outline->exits.items[i]->block);
    return values;
}

static void delete_blocks(const node_list *nodes)
{
    FOR_EACH (node, *nodes)
        for (LLVMValueRef last; (last = LLVMGetLastInstruction(node->block));)
            replace_instruction(last, LLVMGetFirstUse(last) ? LLVMGetPoison(LLVMTypeOf(last)) : NULL);
    FOR_EACH (node, *nodes)
        LLVMDeleteBasicBlock(node->block);
}

static void replace_loop(const struct outline *outline, LLVMValueRef function)
{
    LLVMInstructionEraseFromParent(terminator_of(outline->preheader));
    position_at_end(outline->ir, outline->preheader->block);
    SCOPED value_list values = build_call_and_exit(outline, function);
    FOR_EACH (phi, outline->outputs)
        replace_instruction(phi, values.items[phi_index]);
    delete_blocks(&outline->nodes);
}

static void replace_last_rounds(const struct outline *outline, LLVMValueRef function, unsigned most_lanes)
{
    const struct ir *ir = outline->ir;
    position_before(ir, first_after_phis(outline->nodes.items[0]->block));
    LLVMValueRef lanes = build_primitive(ir, PRIMITIVE_WARP_ACTIVE, ir->i32, NULL, 0);
    LLVMValueRef are_few =
        build_compare(ir, LLVMIntULE, build_intrinsic(ir, "llvm.ctpop", VALUES(lanes)), constant(ir->i32, most_lanes));
    end_block_at(ir, are_few);
    LLVMValueRef jump = LLVMGetNextInstruction(are_few);
    position_before(ir, jump);
    LLVMBasicBlockRef few = new_block(ir, "few");
    LLVMBuildCondBr(ir->builder, are_few, few, LLVMGetSuccessor(jump, 0));
    LLVMInstructionEraseFromParent(jump);

    position_at_end(ir, few);
    SCOPED value_list values = build_call_and_exit(outline, function);
    FOR_EACH (phi, outline->outputs)
        add_incoming(phi, values.items[phi_index], few);
}

void outline_loop(const struct ir *ir, const struct tree *tree, const struct node *header, unsigned most_lanes)
{
    struct outline outline = {.ir = ir, .exits = place_of(tree, header)->exits, .preheader = header->dominator};
    FOR_EACH (node, tree->cfg.nodes)
        if (is_in_loop(node, header))
            APPEND(&outline.nodes, node);
    assert(outline.preheader->successors.count == 1 && outline.exits.count);
    if (most_lanes < LANES)
        FOR_EACH_PHI (phi, header)
            APPEND(&outline.inputs, phi);
    outline.carried = outline.inputs.count;
    hoist_primitives(&outline);
    find_inputs_and_outputs(&outline);
    LLVMValueRef function = build_function(&outline);
    if (most_lanes < LANES)
        replace_last_rounds(&outline, function, most_lanes);
    else
        replace_loop(&outline, function);
    map_clear(&outline.copies);
    CLEAR(&outline.nodes);
    CLEAR(&outline.inputs);
    CLEAR(&outline.outputs);
}

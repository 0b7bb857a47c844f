/* callees.c: choose the functions that get wide code, and bring each into the form of a region.
 *
 * They are those that simd code calls, and that never wait: recursions, and what was too long to inline. A few lanes
 * run faster one at a time, as the deep levels of a recursion often have them, so the region starts with that choice:
 *
 *     n = argument(0);
 *     if (is_better_by_lane()) r = f(n); else r = <the body of f>;
 *     result(r);
 *
 * Needs: the versions' bodies, with no call that may wait.  Leaves: unit->callees, their regions for LLVM to tidy. */
#include "emu/lower/simd/callees.h"

#include "emu/lower/ir/clone.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

LLVMValueRef build_own_argument(const struct ir *ir, LLVMValueRef function, unsigned index, LLVMValueRef passed)
{
    LLVMAttributeRef by_value = find_attribute(function, index + 1, "byval");
    LLVMAttributeRef aligned = find_attribute(function, index + 1, "align");
    if (!by_value)
        return passed;
    LLVMTypeRef type = LLVMGetTypeAttributeValue(by_value);
    LLVMValueRef copy = LLVMBuildAlloca(ir->builder, type, "");
    unsigned alignment = aligned ? LLVMGetEnumAttributeValue(aligned) : 1;
    LLVMSetAlignment(copy, larger(LLVMGetAlignment(copy), alignment));
    LLVMBuildMemCpy(ir->builder, copy, alignment, passed, alignment, constant(ir->i64, size_of(ir, type)));
    return copy;
}

static bool deserves_wide_code(const struct unit *unit, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function);
    bool fits = !LLVMIsFunctionVarArg(type) && can_widen(LLVMGetReturnType(type));
    for (unsigned i = 0; i < LLVMCountParams(function); i++)
        fits = fits && can_widen(LLVMTypeOf(LLVMGetParam(function, i)));
    uint64_t bytes = 0, instructions = 0;
    FOR_EACH_IN_FUNCTION (instruction, function) {
        fits = fits && !obstacle_in(unit, instruction) && !moves_stack(instruction);
        bytes += LLVMIsAAllocaInst(instruction) ? size_of(&unit->device, LLVMGetAllocatedType(instruction)) : 0;
        instructions++;
    }
    return fits && bytes <= MOST_BYTES_IN_VECTOR_FUNCTION && instructions <= LONGEST_VECTOR_FUNCTION;
}

static value_list build_arguments(const struct ir *ir, LLVMValueRef function)
{
    value_list arguments = {0};
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        bool is_own = find_attribute(function, i + 1, "byval") || find_attribute(function, i + 1, "sret");
        APPEND(&arguments, build_primitive(ir, is_own ? PRIMITIVE_OWN_ARGUMENT : PRIMITIVE_ARGUMENT,
                                           LLVMTypeOf(LLVMGetParam(function, i)), VALUES(constant(ir->i32, i))));
    }
    return arguments;
}

static void build_return(const struct ir *ir, LLVMValueRef value, LLVMValueRef result, LLVMBasicBlockRef end)
{
    if (result)
        build_store(ir, value, result);
    LLVMBuildBr(ir->builder, end);
}

/* Its arrays go to the first block, where sroa looks for them. */
static void copy_code(const struct ir *ir, LLVMValueRef function, const value_list *arguments, LLVMValueRef result,
                      LLVMBasicBlockRef end)
{
    LLVMBasicBlockRef start = LLVMGetInsertBlock(ir->builder);
    LLVMValueRef body = LLVMGetBasicBlockParent(start);
    SCOPED struct map copies = {0};
    FOR_EACH (argument, *arguments)
        map_put(&copies, LLVMGetParam(function, argument_index),
                build_own_argument(ir, function, argument_index, argument));
    SCOPED_CFG cfg = build_cfg(function);
    clone_blocks(ir, &cfg.nodes, &copies);
    position_at_end(ir, start);
    LLVMBuildBr(ir->builder, copy_of_block(&copies, cfg.nodes.items[0]->block));
    FOR_EACH_OF (instruction, instructions_of(body))
        if (opcode_of(instruction) == LLVMRet) {
            position_before(ir, instruction);
            build_return(ir, result ? operand(instruction, 0) : NULL, result, end);
            LLVMInstructionEraseFromParent(instruction);
        } else if (LLVMIsAAllocaInst(instruction)) {
            LLVMInstructionRemoveFromParent(instruction);
            position_at_entry(ir, body);
            LLVMInsertIntoBuilder(ir->builder, instruction);
        }
}

static LLVMValueRef build_body(const struct ir *ir, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(function), result_type = LLVMGetReturnType(type);
    LLVMValueRef body = begin_function(ir, "simd.body", ir->void_type, NULL, 0);
    SCOPED value_list arguments = build_arguments(ir, function);
    LLVMValueRef result = result_type == ir->void_type ? NULL : build_variable(ir, result_type);
    LLVMBasicBlockRef by_lane = new_block(ir, "by_lane"), together = new_block(ir, "together"),
                      end = new_block(ir, "end");
    LLVMBuildCondBr(ir->builder, build_primitive(ir, PRIMITIVE_IS_BETTER_BY_LANE, ir->i1, NULL, 0), by_lane, together);

    position_at_end(ir, by_lane);
    LLVMValueRef call = LLVMBuildCall2(ir->builder, type, function, arguments.items, arguments.count, "");
    mark_call(call, BY_LANE);
    build_return(ir, call, result, end);

    position_at_end(ir, together);
    copy_code(ir, function, &arguments, result, end);

    position_at_end(ir, end);
    if (result)
        build_primitive(ir, PRIMITIVE_RESULT, ir->void_type, VALUES(build_load(ir, result_type, result)));
    LLVMBuildRetVoid(ir->builder);
    return body;
}

static void add_callees_of(struct unit *unit, LLVMValueRef caller, struct map *seen)
{
    FOR_EACH_IN_FUNCTION (call, caller) {
        LLVMValueRef function = callee_of(call);
        if (!calls_users_function(call) || !set_add(seen, function) || !deserves_wide_code(unit, function))
            continue;
        struct callee *callee = allocate(1, sizeof *callee);
        callee->function = function;
        callee->version = (struct version){
            .kernel = allocate(1, sizeof(struct kernel)),
            .options = &unit->options,
            .target = &unit->target,
            .geometry = {.rows = 1, .irregular = true},
            .callees = unit->callees,
            .body = build_body(&unit->device, function),
        };
        map_put(&unit->callees->by_function, function, callee);
        APPEND(&unit->callees->all, callee);
        add_callees_of(unit, function, seen);
    }
}

void choose_callees(struct unit *unit)
{
    SCOPED struct map seen = {0};
    unit->callees = allocate(1, sizeof *unit->callees);
    FOR_EACH (version, unit->versions) {
        version->callees = unit->callees;
        add_callees_of(unit, version->body, &seen);
    }
}

value_list callee_code(const struct unit *unit)
{
    value_list functions = {0};
    FOR_EACH (callee, unit->callees->all)
        APPEND(&functions,
               callee->version.regions.count ? callee->version.regions.items[0]->function : callee->version.body);
    return functions;
}

void make_callee_regions(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    FOR_EACH (callee, unit->callees->all) {
        normalise(ir, callee->version.body);
        address_shared_variables(ir, callee->version.body, NULL);
        place_locals(ir, &callee->version);
        cut_into_regions(ir, &callee->version);
    }
}

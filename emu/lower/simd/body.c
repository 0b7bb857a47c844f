/* body.c: a version's own copy of its kernel, with what the geometry fixes made constant. */
#include "emu/lower/ir/clone.h"
#include "emu/lower/ir/parameters.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/scalar/alignment.h"
#include "emu/lower/scalar/shared.h"
#include "emu/lower/simd/version.h"

static void apply_geometry(const struct ir *ir, const struct geometry *geometry, LLVMValueRef read)
{
    unsigned which = constant_argument(read, 0);
    if (which == CUSHIM_BLOCK_X)
        set_metadata(read, "range", VALUES(constant(ir->i32, 0), constant(ir->i32, widest_grid(geometry))));
    for (unsigned axis = 0; axis < 3; axis++) {
        uint32_t size = fixed_size(geometry, axis);
        if (size && which == CUSHIM_BLOCK_SIZE_X + axis)
            replace_instruction(read, constant(ir->i32, size));
        else if (size == 1 && which == CUSHIM_THREAD_X + axis)
            replace_instruction(read, constant(ir->i32, 0));
        else if (size && which == CUSHIM_THREAD_X + axis)
            set_metadata(read, "range", VALUES(constant(ir->i32, 0), constant(ir->i32, size)));
    }
}

void copy_body(const struct ir *ir, struct version *version)
{
    LLVMValueRef original = version->kernel->run_thread;
    version->body = begin_function(ir, "simd.body", ir->void_type, TYPES(ir->pointer));
    describe_parameter_buffer(version->body, version->kernel);
    LLVMBasicBlockRef entry = LLVMGetInsertBlock(ir->builder);

    SCOPED_CFG cfg = build_cfg(original);
    SCOPED struct map copies = {0};
    map_put(&copies, LLVMGetParam(original, 0), LLVMGetParam(version->body, 0));
    clone_blocks(ir, &cfg.nodes, &copies);
    LLVMDeleteBasicBlock(entry);

    FOR_EACH_OF (instruction, instructions_of(version->body))
        if (primitive_of(instruction) == PRIMITIVE_READ_REGISTER)
            apply_geometry(ir, &version->geometry, instruction);
}

static bool is_no_op_in_lockstep(LLVMValueRef instruction)
{
    if (CALLS_ANY(instruction, "llvm.lifetime.", "llvm.assume", "llvm.experimental.noalias", "llvm.invariant.",
                  "llvm.prefetch", "llvm.dbg."))
        return true;
    /* A thread that exits stops at the `unreachable` behind the call. */
    return primitive_of(instruction) == PRIMITIVE_TAKE_TURNS || primitive_of(instruction) == PRIMITIVE_EXIT_THREAD;
}

static LLVMValueRef simplify(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (is_no_op_in_lockstep(instruction))
        return LLVMGetPoison(LLVMTypeOf(instruction) == ir->void_type ? ir->i1 : LLVMTypeOf(instruction));
    /* The optimiser spells a sum without carries as an or, which would hide its stride. */
    if (opcode_of(instruction) != LLVMOr || !LLVMGetIsDisjoint(instruction) || LLVMTypeOf(instruction) == ir->i1)
        return NULL;
    LLVMValueRef sum = LLVMBuildNSWAdd(ir->builder, operand(instruction, 0), operand(instruction, 1), "");
    if (LLVMIsAInstruction(sum))
        LLVMSetNUW(sum, true);
    return sum;
}

static LLVMBasicBlockRef build_arm(const struct ir *ir, LLVMValueRef access, LLVMValueRef address, LLVMValueRef phi,
                                   LLVMBasicBlockRef next)
{
    LLVMBasicBlockRef arm = new_block(ir, "chosen");
    position_at_end(ir, arm);
    LLVMValueRef copy = build_copy(ir, access);
    LLVMSetOperand(copy, opcode_of(access) == LLVMStore, address);
    if (phi)
        add_incoming(phi, copy, arm);
    LLVMBuildBr(ir->builder, next);
    return arm;
}

/* The optimiser merges c ? *p : *q into one access, but each pointer may have a stride that their mix lacks. */
static void branch_on_chosen_address(const struct ir *ir, LLVMValueRef access)
{
    LLVMValueRef choice = address_of(access);
    if (opcode_of(choice) != LLVMSelect || is_atomic(access) || is_volatile(access))
        return;
    /* What a record's first member demands is read off its neighbours. */
    if (access_alignment(ir, access) > size_of(ir, accessed_type(access)))
        return;
    end_block_at(ir, access);
    LLVMValueRef jump = LLVMGetNextInstruction(access);
    LLVMBasicBlockRef next = LLVMGetSuccessor(jump, 0);
    position_before(ir, LLVMGetFirstInstruction(next));
    LLVMValueRef phi = opcode_of(access) == LLVMLoad ? LLVMBuildPhi(ir->builder, LLVMTypeOf(access), "") : NULL;
    LLVMBasicBlockRef yes = build_arm(ir, access, operand(choice, 1), phi, next);
    LLVMBasicBlockRef no = build_arm(ir, access, operand(choice, 2), phi, next);
    position_before(ir, jump);
    LLVMBuildCondBr(ir->builder, operand(choice, 0), yes, no);
    LLVMInstructionEraseFromParent(jump);
    replace_instruction(access, phi);
}

void normalise(const struct ir *ir, LLVMValueRef function)
{
    rewrite_function(ir, function, simplify, NULL);
    FOR_EACH_OF (instruction, instructions_of(function))
        if (address_of(instruction))
            branch_on_chosen_address(ir, instruction);
}

void prepare_body(const struct ir *ir, struct version *version)
{
    normalise(ir, version->body);
    address_shared_variables(ir, version->body, version->kernel);
    position_at_entry(ir, version->body);
    LLVMReplaceAllUsesWith(LLVMGetParam(version->body, 0),
                           build_primitive(ir, PRIMITIVE_PARAMETERS, ir->pointer, NULL, 0));
}

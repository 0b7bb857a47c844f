/* taints.c: follow values that nobody computed, from the load or shuffle that made them to where they are used.
 *
 * Moving such a value is no fault, so a taint passes through phis, selects, casts and the shifts and masks with which
 * LLVM takes a struct apart and puts it together. It ends at a local array and at a call that is not inlined. */
#include "emu/lower/instrument/instrument.h"
#include "emu/lower/ir/primitives.h"

LLVMValueRef taint_of(const struct instrumenter *in, LLVMValueRef value)
{
    LLVMValueRef taint = map_get(&in->taints, value);
    return taint ? taint : constant(in->ir->i64, 0);
}

void set_taint(struct instrumenter *in, LLVMValueRef value, LLVMValueRef taint)
{
    map_put(&in->taints, value, taint);
}

void check_use(struct instrumenter *in, LLVMValueRef instruction, LLVMValueRef value)
{
    const struct ir *ir = in->ir;
    LLVMValueRef taint = taint_of(in, value);
    if (!LLVMIsNull(taint))
        build_event(in, instruction, (struct cushim_site){.kind = CUSHIM_EVENT_USE},
                    (struct event){build_is_nonzero(ir, taint), .operand = taint});
}

static bool is_used_only_by(LLVMValueRef value, LLVMOpcode opcode)
{
    return only_user(value) && opcode_of(only_user(value)) == opcode;
}

static bool is_whole_bytes(LLVMValueRef count)
{
    return LLVMIsAConstantInt(count) && LLVMConstIntGetZExtValue(count) % 8 == 0;
}

/* The `and` with which a bit-field, or a member of a struct held in an integer, is cleared before it is set. What is
 * left of the old value is not used, and the new one counts as written. */
static bool clears_field(LLVMValueRef instruction)
{
    if (opcode_of(instruction) != LLVMAnd || !LLVMIsAConstantInt(operand(instruction, 1)))
        return false;
    LLVMValueRef old = operand(instruction, 0), user = only_user(instruction);
    return is_used_only_by(instruction, LLVMOr) ||
           (user && opcode_of(user) == LLVMStore && opcode_of(old) == LLVMLoad && address_of(user) == address_of(old));
}

static bool only_moves(LLVMValueRef instruction)
{
    switch (opcode_of(instruction)) {
    case LLVMBitCast:
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMSExt:
    case LLVMPtrToInt:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast:
    case LLVMFreeze:
        return true;
    case LLVMLShr:
        return is_whole_bytes(operand(instruction, 1)) && is_used_only_by(instruction, LLVMTrunc);
    case LLVMShl:
        return is_whole_bytes(operand(instruction, 1)) && opcode_of(operand(instruction, 0)) == LLVMZExt &&
               is_used_only_by(instruction, LLVMOr);
    default:
        return false;
    }
}

/* A shuffle of a wide value taints all its words alike, so the last one that is put in speaks for them all. Of other
 * taints nothing is passed on: one unwritten member does not spoil a struct. */
static void follow_insertion(struct instrumenter *in, LLVMValueRef insertion)
{
    LLVMValueRef word = operand(insertion, 1);
    while (only_moves(word))
        word = operand(word, 0);
    if (primitive_of(word) == PRIMITIVE_WARP_SHUFFLE)
        set_taint(in, insertion, taint_of(in, word));
}

static bool is_insertion(LLVMValueRef instruction)
{
    return opcode_of(instruction) == LLVMOr &&
           (clears_field(operand(instruction, 0)) || LLVMIsAConstant(operand(instruction, 0))) &&
           (opcode_of(operand(instruction, 1)) == LLVMZExt || only_moves(operand(instruction, 1)));
}

void follow_taints(struct instrumenter *in, LLVMValueRef instruction)
{
    const struct ir *ir = in->ir;
    LLVMOpcode opcode = opcode_of(instruction);
    if (opcode == LLVMPHI) {
        set_taint(in, instruction, LLVMBuildPhi(ir->builder, ir->i64, ""));
        APPEND(&in->tainted_phis, instruction);
    } else if (opcode == LLVMSelect) {
        check_use(in, instruction, operand(instruction, 0));
        LLVMValueRef yes = taint_of(in, operand(instruction, 1)), no = taint_of(in, operand(instruction, 2));
        bool is_scalar = LLVMTypeOf(operand(instruction, 0)) == ir->i1;
        set_taint(in, instruction, yes == no || !is_scalar ? yes : build_select(ir, operand(instruction, 0), yes, no));
    } else if (only_moves(instruction)) {
        set_taint(in, instruction, taint_of(in, operand(instruction, 0)));
    } else if (is_insertion(instruction)) {
        follow_insertion(in, instruction);
    } else if (!clears_field(instruction) && opcode != LLVMInsertValue && opcode != LLVMExtractValue &&
               opcode != LLVMRet) {
        for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
            check_use(in, instruction, operand(instruction, i));
    }
}

void connect_taint_phis(struct instrumenter *in)
{
    FOR_EACH (phi, in->tainted_phis)
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            LLVMValueRef taint = taint_of(in, LLVMGetIncomingValue(phi, i));
            LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
            LLVMAddIncoming(taint_of(in, phi), &taint, &from, 1);
        }
}

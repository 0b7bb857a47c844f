/* accesses.c: what an instruction does to memory. */
#include "emu/lower/instrument/accesses.h"

#include "emu/lower/ir/primitives.h"

enum { UPDATES = CUSHIM_SITE_READS | CUSHIM_SITE_WRITES | CUSHIM_SITE_ATOMIC, FARTHEST_SWAP = 5, WIDE_BITS = 128 };

static bool seeds_swap(LLVMValueRef value, unsigned depth)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use && depth; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (opcode_of(user) == LLVMAtomicCmpXchg && operand(user, 1) == value)
            return true;
        if ((opcode_of(user) == LLVMPHI || LLVMIsACastInst(user)) && seeds_swap(user, depth - 1))
            return true;
    }
    return false;
}

static struct memory_access plain_access(LLVMValueRef instruction)
{
    bool is_store = opcode_of(instruction) == LLVMStore;
    uint32_t flags = is_store ? CUSHIM_SITE_WRITES : CUSHIM_SITE_READS;
    flags |= is_atomic(instruction) ? CUSHIM_SITE_ATOMIC : is_volatile(instruction) ? CUSHIM_SITE_VOLATILE : 0;
    flags |= seeds_swap(instruction, FARTHEST_SWAP) ? CUSHIM_SITE_SEEDS_SWAP : 0;
    return (struct memory_access){instruction,
                                  address_of(instruction),
                                  is_store,
                                  is_store ? CUSHIM_ACTION_STORE : CUSHIM_ACTION_LOAD,
                                  flags,
                                  accessed_type(instruction),
                                  .value = is_store ? operand(instruction, 0) : NULL};
}

static struct memory_access atomic_access(LLVMValueRef instruction, enum cushim_action action, LLVMTypeRef type,
                                          LLVMValueRef value)
{
    uint32_t flags = UPDATES;
    if (LLVMGetFirstUse(instruction))
        flags |= CUSHIM_SITE_USES_RESULT;
    else if (action == CUSHIM_ACTION_EXCHANGE)
        flags &= ~CUSHIM_SITE_READS;
    return (struct memory_access){instruction, operand(instruction, 0), 0, action, flags, type, .value = value};
}

static enum cushim_action action_of(LLVMAtomicRMWBinOp operation)
{
    if (operation == LLVMAtomicRMWBinOpFAdd || operation == LLVMAtomicRMWBinOpFSub)
        return CUSHIM_ACTION_FLOAT_ADD;
    return operation == LLVMAtomicRMWBinOpXchg ? CUSHIM_ACTION_EXCHANGE : CUSHIM_ACTION_UPDATE;
}

/* The operands of memcpy, memmove and memset are the target, the source or byte, and the length. */
static struct memory_access bulk_access(LLVMValueRef call, unsigned index)
{
    return (struct memory_access){call,
                                  operand(call, index),
                                  index,
                                  index ? CUSHIM_ACTION_LOAD : CUSHIM_ACTION_STORE,
                                  CUSHIM_SITE_BULK | (index ? CUSHIM_SITE_READS : CUSHIM_SITE_WRITES),
                                  .length = operand(call, 2)};
}

static size_t find_in_call(const struct ir *ir, LLVMValueRef call, struct memory_access accesses[MOST_ACCESSES])
{
    if (is_call_to(call, "llvm.memcpy.") || is_call_to(call, "llvm.memmove.")) {
        accesses[0] = bulk_access(call, 0);
        accesses[1] = bulk_access(call, 1);
        return 2;
    }
    if (is_call_to(call, "llvm.memset.")) {
        *accesses = bulk_access(call, 0);
        accesses->flags |= CUSHIM_SITE_FILLS;
        accesses->value = operand(call, 1);
    } else if (primitive_of(call) == PRIMITIVE_ATOMIC_ADD_FLOAT) {
        *accesses = atomic_access(call, CUSHIM_ACTION_FLOAT_ADD, ir->f32, operand(call, 1));
    } else if (is_call_to(call, "cushim_atomic_exchange_128")) {
        *accesses = atomic_access(call, CUSHIM_ACTION_EXCHANGE, LLVMIntTypeInContext(ir->context, WIDE_BITS), NULL);
    } else if (is_call_to(call, "cushim_atomic_compare_exchange_128")) {
        *accesses = atomic_access(call, CUSHIM_ACTION_COMPARE_SWAP, LLVMIntTypeInContext(ir->context, WIDE_BITS), NULL);
    } else {
        return 0;
    }
    return 1;
}

size_t find_accesses(const struct ir *ir, LLVMValueRef instruction, struct memory_access accesses[MOST_ACCESSES])
{
    switch (opcode_of(instruction)) {
    case LLVMLoad:
    case LLVMStore:
        *accesses = plain_access(instruction);
        return 1;
    case LLVMAtomicRMW:
        *accesses = atomic_access(instruction, action_of(LLVMGetAtomicRMWBinOp(instruction)), LLVMTypeOf(instruction),
                                  operand(instruction, 1));
        return 1;
    case LLVMAtomicCmpXchg:
        *accesses = atomic_access(instruction, CUSHIM_ACTION_COMPARE_SWAP, LLVMTypeOf(operand(instruction, 2)),
                                  operand(instruction, 2));
        accesses->expected = operand(instruction, 1);
        return 1;
    case LLVMCall:
        return find_in_call(ir, instruction, accesses);
    default:
        return 0;
    }
}

/* obstacles.c: what keeps a kernel from running in lockstep, as far as its scalar code shows. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/simd/widen.h"

/* A block's threads keep all their arrays on one stack, which also holds their slots. */
enum { MOST_LOCAL_BYTES = CUSHIM_BLOCK_STACK_BYTES / 2 / CUSHIM_MAX_BLOCK_THREADS };

static bool can_widen(LLVMTypeRef type)
{
    if (has_kind(type, LLVMArrayTypeKind))
        return can_widen(LLVMGetElementType(type));
    for (unsigned i = 0; i < member_count(type); i++)
        if (!can_widen(member_type(type, i)))
            return false;
    return integer_bits(type) <= 128 && !has_kind(type, LLVMX86_FP80TypeKind) && !has_kind(type, LLVMVectorTypeKind) &&
           !has_kind(type, LLVMTokenTypeKind);
}

static bool waits_for_others(LLVMValueRef instruction)
{
    return has_trait(instruction, WAITS) || (is_volatile(instruction) && opcode_of(instruction) == LLVMLoad);
}

static const char *obstacle_in(const struct unit *unit, LLVMValueRef instruction)
{
    if (call_may_reach(unit, instruction, waits_for_others))
        return "it calls a function that is not inlined and may synchronise";
    if (!can_widen(accessed_type(instruction)))
        return "it computes with a vector type of the compiler's, or a long double";
    if (LLVMIsAAllocaInst(instruction) && operand(instruction, 0) != constant(LLVMTypeOf(operand(instruction, 0)), 1))
        return "it calls alloca";
    if (opcode_of(instruction) == LLVMIndirectBr)
        return "it has a computed goto";
    return NULL;
}

const char *find_obstacle(const struct unit *unit, const struct kernel *kernel)
{
    uint64_t local_bytes = 0;
    FOR_EACH_IN_FUNCTION (instruction, kernel->run_thread) {
        const char *obstacle = obstacle_in(unit, instruction);
        if (obstacle)
            return format_string("%s (%s)", obstacle, site_of(instruction));
        if (LLVMIsAAllocaInst(instruction))
            local_bytes += size_of(&unit->device, LLVMGetAllocatedType(instruction));
    }
    if (local_bytes > MOST_LOCAL_BYTES)
        return format_string("each thread has more than %d bytes of arrays", MOST_LOCAL_BYTES);
    return NULL;
}

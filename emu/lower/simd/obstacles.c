/* obstacles.c: what keeps a kernel from running in lockstep, as far as its scalar code shows. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/simd/widen.h"

bool can_widen(LLVMTypeRef type)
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

bool may_wait_within(const struct unit *unit, LLVMValueRef instruction)
{
    return call_may_reach(unit, instruction, waits_for_others);
}

bool waits_in_call(const struct unit *unit, LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (may_wait_within(unit, instruction))
            return true;
    return false;
}

const char *obstacle_in(const struct unit *unit, LLVMValueRef instruction)
{
    if (may_wait_within(unit, instruction) &&
        (!calls_users_function(instruction) || LLVMIsFunctionVarArg(LLVMGetCalledFunctionType(instruction))))
        return "it may synchronise in a call whose target is not known";
    if (!can_widen(accessed_type(instruction)))
        return "it has a vector that cannot be taken apart, or a number of over 128 bits";
    if (opcode_of(instruction) == LLVMIndirectBr)
        return "it has a computed goto";
    return NULL;
}

/* The callees that may wait become part of the kernel. */
const char *find_obstacle(const struct unit *unit, const struct kernel *kernel)
{
    SCOPED value_list functions = {0};
    SCOPED struct map seen = {0};
    uint64_t local_bytes = 0, flattened = 0, barriers = 0;
    APPEND(&functions, kernel->run_thread);
    FOR_EACH (function, functions)
        FOR_EACH_IN_FUNCTION (instruction, function) {
            const char *obstacle = obstacle_in(unit, instruction);
            if (obstacle)
                return format_string("%s (%s)", obstacle, site_of(instruction));
            if (may_wait_within(unit, instruction) && set_add(&seen, callee_of(instruction)))
                APPEND(&functions, callee_of(instruction));
            flattened += function_index != 0;
            barriers += !function_index && has_trait(instruction, IS_BARRIER);
            if (LLVMIsAAllocaInst(instruction))
                local_bytes += size_of(&unit->device, LLVMGetAllocatedType(instruction));
        }
    if (flattened * (1 + barriers) > MOST_FLATTENED_INSTRUCTIONS)
        return "it may synchronise in recursive or long functions that would take too long to compile";
    return local_bytes > CUSHIM_MAX_LOCAL_BYTES ? "its threads have more local memory than a GPU allows" : NULL;
}

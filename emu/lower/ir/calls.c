/* calls.c: which functions a call can reach, and what they may do. */
#include "emu/lower/ir/calls.h"

bool calls_device_code(LLVMValueRef instruction)
{
    if (opcode_of(instruction) != LLVMCall)
        return false;
    LLVMValueRef callee = callee_of(instruction);
    if (!callee)
        return !LLVMIsAInlineAsm(LLVMGetCalledValue(instruction));
    return !LLVMIsDeclaration(callee) || starts_with(name_of(callee), DEVICE_PREFIX);
}

bool calls_users_function(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return is_call_to(instruction, DEVICE_PREFIX) && !LLVMIsDeclaration(callee) && !has_mark(instruction, RESOLVES) &&
           LLVMGlobalGetValueType(callee) == LLVMGetCalledFunctionType(instruction);
}

bool is_tail_call(LLVMValueRef call)
{
    LLVMValueRef next = LLVMGetNextInstruction(call);
    if (opcode_of(next) == LLVMBr && !LLVMIsConditional(next))
        next = first_after_phis(LLVMGetSuccessor(next, 0));
    return LLVMIsTailCall(call) && opcode_of(next) == LLVMRet;
}

bool is_address_taken(LLVMValueRef function)
{
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use))
        if (!is_callee(use))
            return true;
    return false;
}

struct search {
    const struct unit *unit;
    struct reach reach;
    struct map seen;
};

static void add_function(struct search *search, LLVMValueRef function)
{
    if (set_add(&search->seen, function))
        APPEND(&search->reach.functions, function);
}

static void add_callees(struct search *search, LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    if (callee && !LLVMIsDeclaration(callee)) {
        add_function(search, callee);
        return;
    }
    if (has_mark(call, STRAY))
        return;
    search->reach.leaves_module |= search->unit->options.relocatable;
    if (callee)
        return;
    FOR_EACH_OF (function, thread_functions(search->unit))
        if (is_address_taken(function) && !kernel_of(search->unit, function))
            add_function(search, function);
}

static struct reach finish_search(struct search *search)
{
    FOR_EACH (function, search->reach.functions)
        FOR_EACH_OF (instruction, instructions_of(function))
            if (calls_device_code(instruction))
                add_callees(search, instruction);
    map_clear(&search->seen);
    return search->reach;
}

struct reach reach_of(const struct unit *unit, LLVMValueRef function)
{
    struct search search = {.unit = unit};
    add_function(&search, function);
    return finish_search(&search);
}

static struct reach reach_of_call(const struct unit *unit, LLVMValueRef call)
{
    struct search search = {.unit = unit};
    if (calls_device_code(call))
        add_callees(&search, call);
    return finish_search(&search);
}

bool may_recur(const struct unit *unit, LLVMValueRef function)
{
    struct search search = {.unit = unit};
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (calls_device_code(instruction))
            add_callees(&search, instruction);
    bool found = false;
    FOR_EACH_OF (reached, finish_search(&search).functions)
        found |= reached == function;
    return found;
}

bool call_may_enter(const struct unit *unit, LLVMValueRef call, LLVMValueRef function)
{
    struct reach reach = reach_of_call(unit, call);
    bool found = false;
    FOR_EACH_OF (reached, reach.functions)
        found |= reached == function;
    return found;
}

bool call_may_reach(const struct unit *unit, LLVMValueRef call, bool (*test)(LLVMValueRef instruction))
{
    struct reach reach = reach_of_call(unit, call);
    bool found = reach.leaves_module;
    FOR_EACH_OF (function, reach.functions)
        FOR_EACH_IN_FUNCTION (instruction, function)
            found = found || test(instruction);
    return found;
}

struct kernel *kernel_of(const struct unit *unit, LLVMValueRef function)
{
    FOR_EACH (kernel, unit->kernels)
        if (kernel->run_thread == function)
            return kernel;
    return NULL;
}

value_list thread_functions(const struct unit *unit)
{
    value_list functions = {0};
    SCOPED struct map simd = {0};
    FOR_EACH (function, unit->simd_functions)
        set_add(&simd, function);
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        if (!map_get(&simd, function))
            APPEND(&functions, function);
    return functions;
}

bool is_pure_call(LLVMValueRef call)
{
    LLVMValueRef callee = callee_of(call);
    LLVMAttributeRef memory = callee ? find_attribute(callee, LLVMAttributeFunctionIndex, "memory") : NULL;
    return memory && LLVMGetEnumAttributeValue(memory) == 0 && LLVMIsDeclaration(callee);
}

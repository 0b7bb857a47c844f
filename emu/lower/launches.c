/* launches.c: the block sizes with which the host code launches a kernel.
 *
 * clang turns <<<>>> into a call that pushes the configuration, followed by one of the kernel's stub. They are read
 * from a copy of the host module, simplified just enough to show constants whatever its own level of optimisation. */
#include "emu/lower/launches.h"

#include "emu/lower/passes.h"
#include "emu/lower/target.h"

#include <stdlib.h>
#include <string.h>

#define PUSH_CONFIGURATION "__cudaPushCallConfiguration"

static bool calls(LLVMValueRef instruction, const char *name)
{
    return callee_of(instruction) && strcmp(name_of(callee_of(instruction)), name) == 0;
}

/* Everything but the functions that launch, and dim3's constructors, loses its body. */
static void keep_only_launchers(LLVMModuleRef module)
{
    struct map launchers = {0};
    value_list pushes = users_of(LLVMGetNamedFunction(module, PUSH_CONFIGURATION));
    FOR_EACH (push, pushes)
        if (LLVMIsAInstruction(push))
            set_add(&launchers, function_of(push));

    value_list functions = defined_functions(module);
    FOR_EACH (function, functions) {
        bool builds_dim3 = starts_with(name_of(function), "_ZN4dim3C");
        LLVMSetLinkage(function, LLVMExternalLinkage);
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
        if (builds_dim3)
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
        else if (!map_get(&launchers, function))
            delete_body(function);
    }
}

void study_launches(struct unit *unit)
{
    if (!unit->options.simd || unit->options.check || !unit->host.module ||
        !LLVMGetNamedFunction(unit->host.module, PUSH_CONFIGURATION))
        return;
    unit->launchers = LLVMCloneModule(unit->host.module);
    keep_only_launchers(unit->launchers);
    run_passes(&unit->target, unit->launchers, "always-inline,function(sroa,instsimplify,sccp,early-cse<memssa>)");
}

/* A dim3 travels as an i64 and an i32 on x86-64, and as an array of two i64 on AArch64. */
static bool read_block_size(LLVMValueRef push, struct cushim_xyz *size)
{
    bool is_array = has_kind(LLVMTypeOf(operand(push, 0)), LLVMArrayTypeKind);
    if (is_array && !LLVMIsAConstant(operand(push, 1)))
        return false;
    LLVMValueRef xy = is_array ? LLVMGetAggregateElement(operand(push, 1), 0) : operand(push, 2);
    LLVMValueRef z = is_array ? LLVMGetAggregateElement(operand(push, 1), 1) : operand(push, 3);
    if (!LLVMIsAConstantInt(xy) || !LLVMIsAConstantInt(z))
        return false;
    uint64_t packed = LLVMConstIntGetZExtValue(xy);
    *size = (struct cushim_xyz){(uint32_t)packed, (uint32_t)(packed >> 32), (uint32_t)LLVMConstIntGetZExtValue(z)};
    return true;
}

static LLVMValueRef only_predecessor_end(LLVMBasicBlockRef block)
{
    LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
    return use && !LLVMGetNextUse(use) ? LLVMIsAInstruction(LLVMGetUser(use)) : NULL;
}

static LLVMValueRef push_before(LLVMValueRef launch)
{
    enum { FARTHEST = 1000 };
    LLVMValueRef at = launch;
    for (unsigned steps = 0; at && steps < FARTHEST; steps++) {
        if (calls(at, PUSH_CONFIGURATION))
            return at;
        LLVMValueRef previous = LLVMGetPreviousInstruction(at);
        at = previous ? previous : only_predecessor_end(LLVMGetInstructionParent(at));
    }
    return NULL;
}

static void add_size(struct launch_sizes *launches, struct cushim_xyz size)
{
    double threads = (double)size.x * size.y * size.z;
    bool is_new = threads >= 1 && threads <= CUSHIM_MAX_BLOCK_THREADS;
    FOR_EACH (known, launches->sizes)
        is_new &= memcmp(&known, &size, sizeof size) != 0;
    if (is_new)
        APPEND(&launches->sizes, size);
}

static LLVMValueRef stub_of(const struct unit *unit, const struct kernel *kernel)
{
    FOR_EACH (symbol, unit->host_symbols)
        if (unit->launchers && strcmp(symbol.device_name, kernel->name) == 0)
            return LLVMGetNamedFunction(unit->launchers, symbol.host_name);
    return NULL;
}

struct launch_sizes find_launch_sizes(const struct unit *unit, const struct kernel *kernel)
{
    struct launch_sizes launches = {0};
    LLVMValueRef stub = stub_of(unit, kernel);
    if (!stub)
        return launches;

    bool all_known = true;
    value_list users = users_of(stub);
    FOR_EACH (user, users) {
        struct cushim_xyz size;
        LLVMValueRef push = callee_of(user) == stub ? push_before(user) : NULL;
        if (push && read_block_size(push, &size))
            add_size(&launches, size);
        else if (LLVMIsAInstruction(user))
            all_known = false;
    }
    free(users.items);
    launches.all_known = all_known && launches.sizes.count;
    return launches;
}

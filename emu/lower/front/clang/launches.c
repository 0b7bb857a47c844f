/* launches.c: the block sizes with which the host code launches a kernel.
 *
 * clang turns <<<>>> into a call that pushes the configuration, followed by one of the kernel's stub; a cooperative
 * launch is one call that takes both. They are read
 * from a copy of the host module, simplified just enough to show constants whatever its own level of optimisation.
 *
 *     k<<<grid, 256>>>(...);  k<<<grid, dim3(n, 4)>>>(...);     gives k the sizes (256, 1, 1) and (0, 4, 1) */
#include "emu/lower/front/clang/host.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <string.h>

#define PUSH_CONFIGURATION "__cudaPushCallConfiguration"
#define COOPERATIVE_LAUNCH "cudaLaunchCooperativeKernel"

static bool calls(LLVMValueRef instruction, const char *name)
{
    return callee_of(instruction) && strcmp(name_of(callee_of(instruction)), name) == 0;
}

/* The function, its form for each thread's stream, or its template. */
static bool launches_cooperatively(LLVMValueRef instruction)
{
    LLVMValueRef callee = callee_of(instruction);
    return callee && LLVMGetNumArgOperands(instruction) >= 6 &&
           (starts_with(name_of(callee), COOPERATIVE_LAUNCH) ||
            starts_with(name_of(callee), "_ZL27" COOPERATIVE_LAUNCH));
}

static bool is_launcher(LLVMValueRef function)
{
    FOR_EACH_IN_FUNCTION (instruction, function)
        if (calls(instruction, PUSH_CONFIGURATION) || launches_cooperatively(instruction))
            return true;
    return false;
}

/* Everything but the functions that launch, and dim3's constructors, loses its body. */
static void keep_only_launchers(LLVMModuleRef module)
{
    FOR_EACH_OF (function, defined_functions(module)) {
        bool builds_dim3 = starts_with(name_of(function), "_ZN4dim3C");
        LLVMSetLinkage(function, LLVMExternalLinkage);
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
        if (builds_dim3)
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
        else if (!is_launcher(function))
            delete_body(function);
    }
}

struct bits {
    uint64_t known, values;
};

/* Follows the masks and shifts that pack a dim3's members into an i64. */
static struct bits known_bits(LLVMValueRef value)
{
    if (LLVMIsAConstantInt(value) || LLVMIsUndef(value))
        return (struct bits){UINT64_MAX, LLVMIsUndef(value) ? 0 : LLVMConstIntGetZExtValue(value)};
    LLVMOpcode opcode = opcode_of(value);
    if (opcode == LLVMZExt && integer_bits(LLVMTypeOf(operand(value, 0))) == 32)
        return (struct bits){~(uint64_t)UINT32_MAX, 0};
    if (opcode != LLVMAnd && opcode != LLVMOr && opcode != LLVMShl)
        return (struct bits){0};
    struct bits a = known_bits(operand(value, 0)), b = known_bits(operand(value, 1));
    if (opcode == LLVMAnd)
        return (struct bits){(a.known & b.known) | (a.known & ~a.values) | (b.known & ~b.values), a.values & b.values};
    if (opcode == LLVMOr)
        return (struct bits){(a.known & b.known) | a.values | b.values, a.values | b.values};
    return b.known == UINT64_MAX && b.values == 32 ? (struct bits){a.known << 32 | UINT32_MAX, a.values << 32}
                                                   : (struct bits){0};
}

/* 0 unless all of it is known. */
static uint32_t word_of(LLVMValueRef packed, unsigned shift)
{
    struct bits bits = known_bits(packed);
    return (uint32_t)(bits.known >> shift) == UINT32_MAX ? (uint32_t)(bits.values >> shift) : 0;
}

static LLVMValueRef member_of(LLVMValueRef array, unsigned index)
{
    while (opcode_of(array) == LLVMInsertValue && *LLVMGetIndices(array) != index)
        array = operand(array, 0);
    if (opcode_of(array) == LLVMInsertValue)
        return operand(array, 1);
    return LLVMIsAConstant(array) ? LLVMGetAggregateElement(array, index) : array;
}

/* A dim3 travels as an i64 and an i32 on x86-64, and as an array of two i64 on AArch64. */
static struct cushim_xyz read_block_size(LLVMValueRef launch)
{
    unsigned grid = launches_cooperatively(launch);
    bool is_array = has_kind(LLVMTypeOf(operand(launch, grid)), LLVMArrayTypeKind);
    LLVMValueRef xy = is_array ? member_of(operand(launch, grid + 1), 0) : operand(launch, grid + 2);
    LLVMValueRef z = is_array ? member_of(operand(launch, grid + 1), 1) : operand(launch, grid + 3);
    return (struct cushim_xyz){word_of(xy, 0), word_of(xy, 32), word_of(z, 0)};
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

static void add_size(launch_sizes *sizes, struct cushim_xyz size)
{
    bool is_new = (double)size.x * size.y * size.z <= CUSHIM_MAX_BLOCK_THREADS;
    FOR_EACH (known, *sizes)
        is_new &= memcmp(&known, &size, sizeof size) != 0;
    if (is_new)
        APPEND(sizes, size);
}

static LLVMValueRef stub_of(const struct unit *unit, LLVMModuleRef module, const struct kernel *kernel)
{
    FOR_EACH (symbol, unit->host_symbols)
        if (strcmp(symbol.device_name, kernel->name) == 0)
            return LLVMGetNamedFunction(module, symbol.host_name);
    return NULL;
}

static bool is_launched_by_device(const struct unit *unit, const struct kernel *kernel)
{
    LLVMValueRef descriptor = LLVMGetNamedGlobal(unit->device.module, kernel->descriptor_name);
    return descriptor && LLVMGetFirstUse(descriptor);
}

static launch_sizes sizes_of_launches(const struct unit *unit, LLVMModuleRef launchers, const struct kernel *kernel)
{
    launch_sizes sizes = {0};
    LLVMValueRef stub = stub_of(unit, launchers, kernel);
    SCOPED value_list users = stub ? users_of(stub) : (value_list){0};
    FOR_EACH (user, users) {
        LLVMValueRef push = callee_of(user) == stub ? push_before(user) : NULL;
        if (launches_cooperatively(user) && operand(user, 0) == stub)
            push = user;
        if (!is_handle_table(user))
            add_size(&sizes, push ? read_block_size(push) : (struct cushim_xyz){0});
    }
    if (!sizes.count || is_launched_by_device(unit, kernel))
        add_size(&sizes, (struct cushim_xyz){0});
    return sizes;
}

void find_launch_sizes(struct unit *unit)
{
    if (!LLVMGetNamedFunction(unit->host.module, PUSH_CONFIGURATION) &&
        !LLVMGetNamedFunction(unit->host.module, COOPERATIVE_LAUNCH))
        return;
    LLVMModuleRef launchers = LLVMCloneModule(unit->host.module);
    keep_only_launchers(launchers);
    run_passes(&unit->target, launchers, "always-inline,function(sroa,instsimplify,sccp,early-cse<memssa>)");
    FOR_EACH (kernel, unit->kernels) {
        LLVMValueRef stub = stub_of(unit, unit->host.module, kernel);
        kernel->launches = sizes_of_launches(unit, launchers, kernel);
        kernel->is_exported = stub && !has_local_linkage(stub);
    }
    LLVMDisposeModule(launchers);
}

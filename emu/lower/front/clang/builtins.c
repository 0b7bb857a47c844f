/* builtins.c: turn what clang emits for an NVIDIA GPU into the primitives of abi.h and ordinary IR.
 *
 * Needs: inline PTX translated.  Leaves: no llvm.nvvm intrinsic that we know, and no call that would bind to the
 * host's C library by mistake. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/primitives.h"
#include "emu/lower/passes.h"

#include <string.h>

static const struct {
    const char *from, *to;
} runtime_names[] = {
    {"vprintf", "cushim_printf"},
    {"malloc", "cushim_device_malloc"},
    {"free", "cushim_device_free"},
    {"__assert_fail", "cushim_assert_fail"},
    {"__cxa_pure_virtual", "cushim_trap"},
    {"__cxa_deleted_virtual", "cushim_trap"},
    {"abort", "cushim_trap"},
};

static const char *const register_names[CUSHIM_REGISTER_COUNT] = {
    [CUSHIM_THREAD_X] = "tid.x",       [CUSHIM_THREAD_Y] = "tid.y",       [CUSHIM_THREAD_Z] = "tid.z",
    [CUSHIM_BLOCK_X] = "ctaid.x",      [CUSHIM_BLOCK_Y] = "ctaid.y",      [CUSHIM_BLOCK_Z] = "ctaid.z",
    [CUSHIM_BLOCK_SIZE_X] = "ntid.x",  [CUSHIM_BLOCK_SIZE_Y] = "ntid.y",  [CUSHIM_BLOCK_SIZE_Z] = "ntid.z",
    [CUSHIM_GRID_SIZE_X] = "nctaid.x", [CUSHIM_GRID_SIZE_Y] = "nctaid.y", [CUSHIM_GRID_SIZE_Z] = "nctaid.z",
    [CUSHIM_LANE] = "laneid",
};

static LLVMValueRef lower_special_register(const struct ir *ir, const char *name)
{
    if (strcmp(name, "warpsize") == 0)
        return constant(ir->i32, CUSHIM_WARP_SIZE);
    for (int which = 0; which < CUSHIM_REGISTER_COUNT; which++)
        if (register_names[which] && strcmp(name, register_names[which]) == 0)
            return build_read_register(ir, which);
    return NULL;
}

static LLVMValueRef count_at_barrier(const struct ir *ir, LLVMValueRef predicate)
{
    return build_primitive(ir, PRIMITIVE_BARRIER_COUNT, ir->i32, VALUES(build_resize(ir, predicate, ir->i32)));
}

static LLVMValueRef lower_barrier(const struct ir *ir, LLVMValueRef call, const char *suffix)
{
    if (!*suffix)
        return build_primitive(ir, PRIMITIVE_BARRIER, ir->void_type, NULL, 0);
    LLVMValueRef predicate = build_is_nonzero(ir, operand(call, 0));
    if (strcmp(suffix, ".popc") == 0)
        return count_at_barrier(ir, predicate);
    if (strcmp(suffix, ".or") == 0)
        return build_resize(ir, build_is_nonzero(ir, count_at_barrier(ir, predicate)), ir->i32);
    LLVMValueRef against = count_at_barrier(ir, LLVMBuildNot(ir->builder, predicate, ""));
    return build_resize(ir, LLVMBuildIsNull(ir->builder, against, ""), ir->i32);
}

static LLVMValueRef build_atomic(const struct ir *ir, LLVMAtomicRMWBinOp operation, LLVMValueRef call)
{
    return LLVMBuildAtomicRMW(ir->builder, operation, operand(call, 0), operand(call, 1), LLVMAtomicOrderingMonotonic,
                              false);
}

static const char *after(const char *text, const char *prefix)
{
    return starts_with(text, prefix) ? text + strlen(prefix) : NULL;
}

static LLVMValueRef lower_call(const struct ir *ir, LLVMValueRef call, const char *name)
{
    const char *rest = after(name, "llvm.nvvm.read.ptx.sreg.");
    if (rest)
        return lower_special_register(ir, rest);
    rest = after(name, "llvm.nvvm.barrier0");
    if (rest)
        return lower_barrier(ir, call, rest);
    if (starts_with(name, "llvm.nvvm.barrier.cta.sync.aligned.all") && LLVMIsNull(operand(call, 0)))
        return lower_barrier(ir, call, "");
    if (starts_with(name, "llvm.nvvm.bar.warp.sync"))
        return build_primitive(ir, PRIMITIVE_WARP_SYNC, ir->void_type, VALUES(operand(call, 0)));
    if (starts_with(name, "llvm.nvvm.membar."))
        return LLVMBuildFence(ir->builder, LLVMAtomicOrderingSequentiallyConsistent, !!strstr(name, ".cta"), "");
    if (starts_with(name, "llvm.nvvm.ldg.global."))
        return build_load(ir, LLVMTypeOf(call), operand(call, 0));
    if (strcmp(name, "llvm.trap") == 0)
        return build_primitive(ir, PRIMITIVE_TRAP, ir->void_type, NULL, 0);
    if (strcmp(name, "cushim_atomic_increment") == 0)
        return build_atomic(ir, LLVMAtomicRMWBinOpUIncWrap, call);
    if (strcmp(name, "cushim_atomic_decrement") == 0)
        return build_atomic(ir, LLVMAtomicRMWBinOpUDecWrap, call);
    if (primitive_of(call) != PRIMITIVE_READ_REGISTER || !LLVMIsAConstantInt(operand(call, 0)))
        return NULL;
    return build_read_register(ir, constant_argument(call, 0));
}

static LLVMValueRef lower_instruction(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (callee_of(instruction))
        return lower_call(ir, instruction, name_of(callee_of(instruction)));
    if (opcode_of(instruction) == LLVMAtomicRMW && LLVMTypeOf(instruction) == ir->f32 &&
        LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpFAdd)
        return build_primitive(ir, PRIMITIVE_ATOMIC_ADD_FLOAT, ir->f32,
                               VALUES(operand(instruction, 0), operand(instruction, 1)));
    return NULL;
}

static void bind_to_runtime(const struct ir *ir, const char *from, const char *to)
{
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, from);
    if (!function || !LLVMIsDeclaration(function))
        return;
    LLVMValueRef existing = LLVMGetNamedFunction(ir->module, to);
    if (existing) {
        LLVMReplaceAllUsesWith(function, existing);
        LLVMDeleteFunction(function);
    } else {
        rename_value(function, to);
    }
}

void lower_builtins(struct unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(runtime_names); i++)
        bind_to_runtime(&unit->device, runtime_names[i].from, runtime_names[i].to);
    rewrite_module(&unit->device, lower_instruction, NULL);
    describe_primitives(&unit->device);
}

/* An assertion's line moves to a variable, so that the code stays the same when it moves. The tag hides the load from
 * the checker. */
static LLVMValueRef load_line(const struct ir *ir, LLVMValueRef call, void *data)
{
    enum { LINE_ARGUMENT = 2 };
    (void)data;
    if (!is_call_to(call, "cushim_assert_fail") || !LLVMIsAConstantInt(operand(call, LINE_ARGUMENT)))
        return NULL;
    LLVMValueRef variable = define_variable(ir, "line", operand(call, LINE_ARGUMENT), LLVMPrivateLinkage);
    LLVMValueRef line = build_load(ir, ir->i32, variable);
    set_metadata(line, "nosanitize", NULL, 0);
    LLVMSetOperand(call, LINE_ARGUMENT, line);
    return NULL;
}

void detach_assertion_lines(struct unit *unit)
{
    if (LLVMGetNamedFunction(unit->device.module, "cushim_assert_fail"))
        rewrite_module(&unit->device, load_line, NULL);
}

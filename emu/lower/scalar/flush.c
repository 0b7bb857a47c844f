/* flush.c: -ftz, under which single-precision arithmetic takes subnormal inputs and results for zero.
 *
 * The CPU's own flush mode costs nothing, but it flushes doubles too, which the GPU never does. So it serves only
 * kernels that compute with no doubles; in the others each operation is wrapped:
 *
 *     x * y     to     flushed(flushed(x) * flushed(y))
 *
 * The option also spares PTX without .ftz, bfloat16 and the _ieee intrinsics. These are functions of their own, which
 * are kept from being inlined until the rest has been wrapped. */
#include "emu/lower/scalar/flush.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { FLOAT_EXPONENT_BITS = 0x7f800000 };

bool is_spared(LLVMValueRef function)
{
    return LLVMGetSection(function) && strcmp(LLVMGetSection(function), SPARED_SECTION) == 0;
}

bool flushes_at(const struct unit *unit, LLVMValueRef instruction)
{
    return unit->options.flush && !is_spared(function_of(instruction));
}

static bool is_real_arithmetic(LLVMValueRef instruction)
{
    return HAS_OPCODE(instruction, LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv, LLVMFRem, LLVMFCmp, LLVMFPExt,
                      LLVMFPTrunc) ||
           CALLS_ANY(instruction, "llvm.fma.", "llvm.sqrt.", "llvm.minnum.", "llvm.maxnum.", "llvm.floor.",
                     "llvm.ceil.", "llvm.ldexp.");
}

static bool computes_with_doubles(LLVMValueRef instruction)
{
    return (is_real_arithmetic(instruction) || opcode_of(instruction) == LLVMCall) &&
           has_kind(LLVMTypeOf(operand(instruction, 0)), LLVMDoubleTypeKind);
}

/* A test for NaN, or rounding to half, comes out the same either way. */
static bool minds_subnormals(LLVMValueRef instruction)
{
    if (opcode_of(instruction) == LLVMFCmp)
        return LLVMGetFCmpPredicate(instruction) != LLVMRealUNO && LLVMGetFCmpPredicate(instruction) != LLVMRealORD;
    return (is_real_arithmetic(instruction) || is_call_to(instruction, "cushim")) &&
           !has_kind(LLVMTypeOf(instruction), LLVMHalfTypeKind);
}

static bool rules_out_flush_mode(LLVMValueRef instruction)
{
    return computes_with_doubles(instruction) || (is_spared(function_of(instruction)) && minds_subnormals(instruction));
}

LLVMValueRef build_flushed(const struct ir *ir, LLVMValueRef value)
{
    LLVMValueRef bits = build_cast(ir, LLVMBitCast, value, ir->i32);
    LLVMValueRef is_normal = build_is_nonzero(ir, build_with_constant(ir, LLVMAnd, bits, FLOAT_EXPONENT_BITS));
    LLVMValueRef sign = build_with_constant(ir, LLVMAnd, bits, UINT32_C(1) << 31);
    return build_select(ir, is_normal, value, build_cast(ir, LLVMBitCast, sign, ir->f32));
}

static void flush_operands(const struct ir *ir, LLVMValueRef instruction)
{
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++)
        if (LLVMTypeOf(operand(instruction, i)) == ir->f32)
            LLVMSetOperand(instruction, i, build_flushed(ir, operand(instruction, i)));
}

/* Before inlining */

/* The least step from zero is FLT_MIN, and from there back to zero. */
static LLVMValueRef build_next_normal(const struct ir *ir, LLVMValueRef call)
{
    flush_operands(ir, call);
    LLVMValueRef next = build_copy(ir, call), zero = LLVMConstNull(ir->f32);
    LLVMValueRef leaves_zero =
        build_binary(ir, LLVMAnd, LLVMBuildFCmp(ir->builder, LLVMRealOEQ, operand(call, 0), zero, ""),
                     LLVMBuildFCmp(ir->builder, LLVMRealONE, operand(call, 1), zero, ""));
    LLVMValueRef least = build_intrinsic(ir, "llvm.copysign", VALUES(LLVMConstReal(ir->f32, FLT_MIN), next));
    return build_select(ir, leaves_zero, least, build_flushed(ir, next));
}

static bool calls_one_of(LLVMValueRef call, const char *const *names)
{
    for (; callee_of(call) && *names; names++)
        if (strcmp(name_of(callee_of(call)), *names) == 0)
            return true;
    return false;
}

/* Some of the library's functions work on bits or in double, and those that stand apart in the runtime are not wrapped.
 */
static LLVMValueRef flush_around_call(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    static const char *const on_bits[] = {
        "cushim_asinhf",     "cushim_atanhf",       "cushim_erfcinvf", "cushim_fabsf",  "cushim_fmaxf",
        "cushim_fminf",      "cushim_fmodf",        "cushim_lgammaf",  "cushim_log1pf", "cushim_normcdfinvf",
        "cushim_remainderf", "cushim_saturate_f32", "cushim_tgammaf",  "llvm.fabs.f32", NULL};
    static const char *const rounded[] = {"cushim_add_f32",
                                          "cushim_div_f32",
                                          "cushim_f64_to_f32",
                                          "cushim_fma_f32",
                                          "cushim_mul_f32",
                                          "cushim_sqrt_f32",
                                          NULL};
    if (is_call_to(call, "cushim_nextafterf"))
        return build_next_normal(ir, call);
    bool is_directed = calls_one_of(call, rounded) && !LLVMIsNull(operand(call, LLVMGetNumArgOperands(call) - 1));
    bool is_apart = is_call_to(call, "cushim_") && LLVMIsDeclaration(callee_of(call)) && is_pure_call(call);
    if (is_directed || is_apart || calls_one_of(call, on_bits))
        flush_operands(ir, call);
    return (is_directed || is_apart) && LLVMTypeOf(call) == ir->f32 ? build_flushed(ir, build_copy(ir, call)) : NULL;
}

/* It takes in what it calls, even under -G. */
static void isolate_spared(const struct unit *unit, LLVMValueRef function)
{
    struct reach reach = reach_of(unit, function);
    FOR_EACH (callee, reach.functions)
        set_inlining(callee, !is_spared(callee));
    free(reach.functions.items);
}

void prepare_flushing(struct unit *unit)
{
    static const char *const spared[] = {"cushim_f64_to_bf16", "cushim_fma_bf16"};
    for (size_t i = 0; i < COUNT_OF(spared); i++)
        if (LLVMGetNamedFunction(unit->device.module, spared[i]))
            LLVMSetSection(LLVMGetNamedFunction(unit->device.module, spared[i]), SPARED_SECTION);
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        if (is_spared(function))
            isolate_spared(unit, function);
        else if (starts_with(name_of(function), DEVICE_PREFIX))
            rewrite_function(&unit->device, function, flush_around_call, NULL);
}

/* After fusing */

/* A negation on the GPU flushes, where the CPU's only flips a bit. The user's carry clang's permission to contract. */
static LLVMValueRef flush_negation(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (opcode_of(instruction) != LLVMFNeg || LLVMTypeOf(instruction) != ir->f32 || !LLVMGetFastMathFlags(instruction))
        return NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use; use = LLVMGetNextUse(use))
        if (!is_real_arithmetic(LLVMGetUser(use)))
            return build_flushed(ir, build_copy(ir, instruction));
    return NULL;
}

static LLVMValueRef wrap_operation(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (!is_real_arithmetic(instruction))
        return NULL;
    flush_operands(ir, instruction);
    return LLVMTypeOf(instruction) == ir->f32 ? build_flushed(ir, build_copy(ir, instruction)) : NULL;
}

static void double_operand(const struct ir *ir, LLVMValueRef instruction, unsigned index)
{
    position_before(ir, instruction);
    LLVMSetOperand(instruction, index,
                   build_binary(ir, LLVMFAdd, operand(instruction, index), operand(instruction, index)));
}

/* The GPU, like the CPU's mode, also flushes a result that reaches FLT_MIN only because subnormals are rounded more
 * coarsely. Twice that result is rounded as finely as any other. */
static LLVMValueRef wrap_exactly(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    LLVMValueRef result = wrap_operation(ir, instruction, data);
    LLVMOpcode opcode = opcode_of(instruction);
    bool is_fma = is_call_to(instruction, "llvm.fma.");
    if (!result || !(is_fma || opcode == LLVMFMul || opcode == LLVMFDiv || opcode == LLVMFPTrunc))
        return result;
    LLVMValueRef twice = build_copy(ir, instruction);
    double_operand(ir, twice, 0);
    if (is_fma)
        double_operand(ir, twice, 2);
    position_before(ir, instruction);
    LLVMValueRef is_tiny = LLVMBuildFCmp(ir->builder, LLVMRealOLT, build_intrinsic(ir, "llvm.fabs", VALUES(twice)),
                                         LLVMConstReal(ir->f32, 2 * FLT_MIN), "");
    LLVMValueRef zero = build_intrinsic(ir, "llvm.copysign", VALUES(LLVMConstNull(ir->f32), result));
    return build_select(ir, is_tiny, zero, result);
}

static bool suits_flush_mode(const struct unit *unit, const struct kernel *kernel)
{
    FOR_EACH_IN_FUNCTION (instruction, kernel->run_thread)
        if (computes_with_doubles(instruction) || call_may_reach(unit, instruction, rules_out_flush_mode))
            return false;
    return true;
}

void flush_subnormals(struct unit *unit)
{
    FOR_EACH_OF (function, defined_functions(unit->device.module)) {
        if (is_spared(function))
            continue;
        rewrite_function(&unit->device, function, flush_negation, NULL);
        struct kernel *kernel = kernel_of(unit, function);
        if (kernel && suits_flush_mode(unit, kernel))
            kernel->needs.flags |= CUSHIM_KERNEL_FLUSHES;
        else
            rewrite_function(&unit->device, function, unit->options.exact ? wrap_exactly : wrap_operation, NULL);
    }
}

void inline_spared(struct unit *unit)
{
    value_list functions = defined_functions(unit->device.module);
    bool has_any = false;
    FOR_EACH (function, functions)
        if (is_spared(function)) {
            LLVMSetSection(function, "");
            set_inlining(function, true);
            has_any = true;
        }
    if (has_any)
        run_passes(&unit->target, unit->device.module,
                   unit->options.debug ? "always-inline" : "always-inline,function(sroa,early-cse,simplifycfg,dce)");
}

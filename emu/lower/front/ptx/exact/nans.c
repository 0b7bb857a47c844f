/* nans.c: under --exact-math, give NaNs the GPU's bits.
 *
 * Float arithmetic on a GPU makes only one NaN. Further arithmetic cannot tell it from the CPU's, so a result is
 * canonicalized only where its bits can be seen. Double arithmetic passes a NaN on as x86 does, except that negation
 * and absolute value count as arithmetic, and so leave its sign alone.
 *
 *     t = a * b;              t = a * b;
 *     u = t + c;      to      u = t + c;
 *     *out = u;               *out = u != u ? GPU_NAN : u;
 *
 * Needs: multiplications fused, as a product that is canonicalized has another user. */
#include "emu/lower/front/ptx/exact/opaque.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/flush.h"

#include <math.h>
#include <stdlib.h>

enum { GPU_NAN = 0x7fffffff };

static bool changes_sign(LLVMValueRef value)
{
    return opcode_of(value) == LLVMFNeg || is_call_to(value, "llvm.fabs.");
}

static bool is_arithmetic(LLVMValueRef value)
{
    return changes_sign(value) || (LLVMIsABinaryOperator(value) && LLVMCanValueUseFastMathFlags(value)) ||
           CALLS_ANY(value, OPAQUE, "llvm.fma.", "llvm.sqrt.", "llvm.floor.", "llvm.ceil.", "llvm.trunc.", "llvm.round",
                     "llvm.rint.", "llvm.nearbyint.", "llvm.minnum.", "llvm.maxnum.", "llvm.ldexp.");
}

static bool only_tests(LLVMValueRef user)
{
    return HAS_OPCODE(user, LLVMFCmp, LLVMFPToSI, LLVMFPToUI);
}

static LLVMValueRef if_nan(const struct ir *ir, LLVMValueRef tested, LLVMValueRef nan, LLVMValueRef otherwise)
{
    return build_select(ir, LLVMBuildFCmp(ir->builder, LLVMRealUNO, tested, tested, ""), nan, otherwise);
}

/* Floats. A value is pending if any NaN in it stands for the GPU's. */

static bool holds_no_other_nan(LLVMValueRef value)
{
    return !isnan(number_in(value)) || LLVMIsUndef(value) || HAS_OPCODE(value, LLVMSIToFP, LLVMUIToFP);
}

static bool chooses_among_pending(const struct map *pending, LLVMValueRef choice)
{
    for (int i = opcode_of(choice) == LLVMSelect; i < LLVMGetNumOperands(choice); i++)
        if (!map_get(pending, operand(choice, i)) && !holds_no_other_nan(operand(choice, i)))
            return false;
    return true;
}

/* Choices are taken for pending until shown otherwise, so that a sum carried round a loop is canonicalized after it. */
static struct map find_pending(const struct ir *ir, const value_list *instructions)
{
    struct map pending = {0};
    FOR_EACH (each, *instructions)
        if (LLVMTypeOf(each) == ir->f32 && (is_arithmetic(each) || is_choice(each)))
            map_put(&pending, each, each);
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        FOR_EACH (each, *instructions)
            if (is_choice(each) && map_get(&pending, each) && !chooses_among_pending(&pending, each)) {
                map_put(&pending, each, NULL);
                has_changed = true;
            }
    }
    return pending;
}

static LLVMValueRef build_canonical(const struct ir *ir, LLVMValueRef value)
{
    return if_nan(ir, value, LLVMConstBitCast(constant(ir->i32, GPU_NAN), ir->f32), value);
}

static LLVMValueRef canonicalize_after(const struct ir *ir, LLVMValueRef value)
{
    LLVMValueRef next = LLVMGetNextInstruction(value);
    while (opcode_of(next) == LLVMPHI)
        next = LLVMGetNextInstruction(next);
    position_before(ir, next);
    return build_canonical(ir, value);
}

static void canonicalize_floats(const struct unit *unit, const value_list *instructions)
{
    struct map pending = find_pending(&unit->device, instructions), canonical = {0};
    FOR_EACH (user, *instructions) {
        if (map_get(&pending, user) || only_tests(user))
            continue;
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            LLVMValueRef value = operand(user, i);
            if (!map_get(&pending, value))
                continue;
            if (!map_get(&canonical, value))
                map_put(&canonical, value, canonicalize_after(&unit->device, value));
            LLVMSetOperand(user, i, map_get(&canonical, value));
        }
    }
    map_clear(&pending);
    map_clear(&canonical);
}

/* Under -ftz the GPU flushes a float by arithmetic before it widens it. */
static LLVMValueRef canonicalize_widened(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (opcode_of(instruction) == LLVMFPExt && LLVMTypeOf(operand(instruction, 0)) == ir->f32)
        LLVMSetOperand(instruction, 0, build_canonical(ir, operand(instruction, 0)));
    return NULL;
}

/* The library's float arithmetic that works on doubles or on bits, and so is not known as such once it is inlined. */
static bool hides_arithmetic(LLVMValueRef call)
{
    if (CALLS_ANY(call, "cushim_add_f32", "cushim_mul_f32", "cushim_fma_f32", "cushim_div_f32", "cushim_sqrt_f32"))
        return !LLVMIsNull(operand(call, LLVMGetNumArgOperands(call) - 1));
    return CALLS_ANY(call, "cushim_rsqrt_f32", "cushim_scalblnf");
}

static LLVMValueRef canonicalize_call(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    return hides_arithmetic(call) ? build_canonical(ir, build_copy(ir, call)) : NULL;
}

void canonicalize_library_nans(struct unit *unit)
{
    rewrite_module(&unit->device, canonicalize_call, NULL);
}

/* Doubles */

static bool is_only_tested(LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        if (!only_tests(LLVMGetUser(use)))
            return false;
    return true;
}

static LLVMValueRef keep_sign_of_nan(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)data;
    if (LLVMTypeOf(instruction) != ir->f64 || !changes_sign(instruction) || is_only_tested(instruction))
        return NULL;
    LLVMValueRef x = operand(instruction, 0);
    return if_nan(ir, x, build_binary(ir, LLVMFAdd, x, x), build_copy(ir, instruction));
}

void canonicalize_nans(struct unit *unit)
{
    value_list functions = defined_functions(unit->device.module);
    FOR_EACH (function, functions) {
        value_list instructions = instructions_of(function);
        canonicalize_floats(unit, &instructions);
        free(instructions.items);
        if (unit->options.flush && !is_spared(function))
            rewrite_function(&unit->device, function, canonicalize_widened, NULL);
    }
    rewrite_module(&unit->device, keep_sign_of_nan, NULL);
}

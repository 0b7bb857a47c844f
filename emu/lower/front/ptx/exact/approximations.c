/* approximations.c: under --exact-math, give the approximate instructions the GPU's bits.
 *
 * They stay opaque calls while the code is optimised and fused, as they are single instructions to ptxas.
 * Only then are the models of emu/device/sfu inlined. */
#include "emu/lower/front/ptx/exact/opaque.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/flush.h"
#include "emu/lower/scalar/library.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define APPROXIMATE "cushim_approx_"
#define MODEL "cushim_exact_"

static double reciprocal(double x)
{
    return 1 / x;
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

/* Those of one float. Each is also found with _ftz after its name. */
static const struct instruction {
    const char *name;
    double (*truth)(double x);
    bool ignores_ftz;
} instructions[] = {
    {"rcp", reciprocal, false}, {"rsqrt", reciprocal_root, false},
    {"sqrt", sqrt, false},      {"ex2", exp2, false},
    {"lg2", log2, false},       {"sin", sin, true},
    {"cos", cos, true},         {"tanh", tanh, true},
};

static const struct instruction *find_instruction(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(instructions); i++) {
        size_t length = strlen(instructions[i].name);
        if (starts_with(name, instructions[i].name) && (!name[length] || strcmp(name + length, "_ftz") == 0))
            return &instructions[i];
    }
    return NULL;
}

static const char *opaque_name(const char *name, bool flushes)
{
    const struct instruction *instruction = find_instruction(name);
    if (!instruction)
        return format_string(OPAQUE "%s", name);
    flushes = (flushes || strstr(name, "_ftz")) && !instruction->ignores_ftz;
    return format_string(OPAQUE "%s%s", instruction->name, flushes ? "_ftz" : "");
}

static void describe_as_pure(LLVMValueRef function)
{
    static const char *const attributes[] = {"memory", "nounwind", "nosync", "speculatable", "willreturn"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        add_attribute(function, LLVMAttributeFunctionIndex, attributes[i], 0);
}

static void make_opaque(const struct unit *unit, LLVMValueRef call)
{
    LLVMModuleRef module = unit->device.module;
    const char *name = opaque_name(name_of(callee_of(call)) + strlen(APPROXIMATE), flushes_at(unit, call));
    LLVMValueRef opaque = LLVMGetNamedFunction(module, name);
    opaque = opaque ? opaque : LLVMAddFunction(module, name, LLVMGetCalledFunctionType(call));
    describe_as_pure(opaque);
    set_callee(call, opaque);
}

void make_approximations_opaque(struct unit *unit)
{
    for (LLVMValueRef each = LLVMGetFirstFunction(unit->device.module); each; each = LLVMGetNextFunction(each)) {
        value_list users = starts_with(name_of(each), APPROXIMATE) ? users_of(each) : (value_list){0};
        FOR_EACH (user, users)
            if (callee_of(user) == each)
                make_opaque(unit, user);
        free(users.items);
    }
}

static LLVMValueRef build_opaque(const struct ir *ir, const char *name, bool flushes, LLVMValueRef x)
{
    LLVMValueRef call = build_call(ir, opaque_name(name, flushes), ir->f32, VALUES(x));
    describe_as_pure(callee_of(call));
    return call;
}

/* Divisions */

static LLVMValueRef scale_if(const struct ir *ir, LLVMValueRef divisor, LLVMRealPredicate test, double bound,
                             double factor, LLVMValueRef otherwise)
{
    LLVMValueRef magnitude = build_intrinsic(ir, "llvm.fabs", VALUES(divisor));
    LLVMValueRef applies = LLVMBuildFCmp(ir->builder, test, magnitude, LLVMConstReal(ir->f32, bound), "");
    return build_select(ir, applies, LLVMConstReal(ir->f32, factor), otherwise);
}

/* A product with the unit's reciprocal, which may be fused. Both operands are first scaled if the divisor is
 * subnormal or, for div.full, if its reciprocal would be. */
static LLVMValueRef build_quotient(const struct ir *ir, LLVMValueRef division, bool is_full, bool flushes)
{
    LLVMValueRef x = operand(division, 0), y = operand(division, 1), scale = LLVMConstReal(ir->f32, 1);
    if (!flushes)
        scale = scale_if(ir, y, LLVMRealOLT, FLT_MIN, 0x1p24, scale);
    if (is_full)
        scale = scale_if(ir, y, LLVMRealOGT, 1 / FLT_MIN, 0.25, scale);
    LLVMValueRef inverse = build_opaque(ir, "rcp", true, build_binary(ir, LLVMFMul, y, scale));
    LLVMValueRef quotient = build_binary(ir, LLVMFMul, build_binary(ir, LLVMFMul, x, scale), inverse);
    LLVMSetFastMathFlags(quotient, LLVMFastMathAllowContract);
    return quotient;
}

static LLVMValueRef expand_division(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    if (!is_call_to(instruction, OPAQUE "div"))
        return NULL;
    return build_quotient(ir, instruction, is_call_to(instruction, OPAQUE "div_full"), flushes_at(data, instruction));
}

/* Constants */

static float flushed_if(bool flushes, float x)
{
    return flushes && fabsf(x) < FLT_MIN ? copysignf(0, x) : x;
}

/* ptxas evaluates these instructions not as the GPU would, but correctly rounded. */
static LLVMValueRef fold_constant(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    if (!is_call_to(call, OPAQUE) || !LLVMIsAConstantFP(operand(call, 0)))
        return NULL;
    const char *name = name_of(callee_of(call)) + strlen(OPAQUE);
    const struct instruction *instruction = find_instruction(name);
    if (!instruction)
        return NULL;
    bool flushes = strstr(name, "_ftz");
    float x = flushed_if(flushes, (float)number_in(operand(call, 0)));
    float result = flushed_if(flushes, (float)instruction->truth(x));
    return isnan(result) ? NULL : LLVMConstReal(ir->f32, result);
}

/* Returns whether anything was replaced. What that lays bare is simplified. */
static bool replace_all(struct unit *unit, instruction_rewriter *replace)
{
    bool has_changed = rewrite_module(&unit->device, replace, unit);
    if (has_changed && !unit->options.debug)
        run_passes(&unit->target, unit->device.module, "function(early-cse,instsimplify)");
    return has_changed;
}

void fold_approximations(struct unit *unit)
{
    replace_all(unit, expand_division);
    while (replace_all(unit, fold_constant))
        continue;
}

void inline_models(struct unit *unit)
{
    LLVMModuleRef module = unit->device.module;
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
        if (starts_with(name_of(each), OPAQUE) && LLVMGetFirstUse(each))
            redirect_calls(each, format_string(MODEL "%s", name_of(each) + strlen(OPAQUE)));
    link_privately(module, open_library(unit, unit->options.library_path), unit->options.library_path);
    value_list functions = defined_functions(module);
    FOR_EACH (function, functions)
        if (starts_with(name_of(function), MODEL))
            add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    run_passes(&unit->target, module, "always-inline");
}

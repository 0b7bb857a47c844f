/* nvvm.c: spell libdevice's intrinsics as the PTX instructions that they stand for, which ptx/ then translates.
 *
 * A name is llvm.nvvm, a stem, modifiers as in PTX, and a type. One that is not known here is reported later, by
 * check_undefined, if a kernel reaches it. */
#include "emu/lower/front/clang/exact/nvvm.h"

#include <string.h>

#define PREFIX "llvm.nvvm."

enum { MOST_OPERANDS = 3 };

static const struct spelling {
    const char *stem, *opcode;
    const char *integer; /* the result's type, in a conversion to one */
    const char *whole;   /* the whole text, where it follows no pattern */
} spellings[] = {
    {"add", .opcode = "add"},
    {"mul", .opcode = "mul"},
    {"fma", .opcode = "fma"},
    {"div", .opcode = "div"},
    {"rcp", .opcode = "rcp"},
    {"sqrt", .opcode = "sqrt"},
    {"rsqrt", .opcode = "rsqrt"},
    {"ex2", .opcode = "ex2"},
    {"lg2", .opcode = "lg2"},
    {"sin", .opcode = "sin"},
    {"cos", .opcode = "cos"},
    {"tanh", .opcode = "tanh"},
    {"fabs", .opcode = "abs"},
    {"fmin", .opcode = "min"},
    {"fmax", .opcode = "max"},
    {"floor", .opcode = "cvt.rmi"},
    {"ceil", .opcode = "cvt.rpi"},
    {"trunc", .opcode = "cvt.rzi"},
    {"round", .opcode = "cvt.rni"},
    {"saturate", .opcode = "cvt.sat"},
    {"d2f", .opcode = "cvt"},
    {"d2i.lo", .whole = "{ .reg .b32 high; mov.b64 {$0, high}, $1; }"},
    {"d2i.hi", .whole = "{ .reg .b32 low; mov.b64 {low, $0}, $1; }"},
    {"lohi.i2d", .whole = "mov.b64 $0, {$1, $2};"},
    {"f2i", .opcode = "cvt", .integer = ".s32"},
    {"d2i", .opcode = "cvt", .integer = ".s32"},
    {"f2ui", .opcode = "cvt", .integer = ".u32"},
    {"d2ui", .opcode = "cvt", .integer = ".u32"},
    {"f2ll", .opcode = "cvt", .integer = ".s64"},
    {"d2ll", .opcode = "cvt", .integer = ".s64"},
    {"f2ull", .opcode = "cvt", .integer = ".u64"},
    {"d2ull", .opcode = "cvt", .integer = ".u64"},
};

/* With a dot after each part, the last too. */
static const char *parts_of(LLVMValueRef intrinsic)
{
    return format_string("%s.", name_of(intrinsic) + strlen(PREFIX));
}

static const struct spelling *find_spelling(LLVMValueRef function)
{
    if (!starts_with(name_of(function), PREFIX) || LLVMCountParams(function) > MOST_OPERANDS)
        return NULL;
    const char *parts = parts_of(function);
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (starts_with(parts, spellings[i].stem) && parts[strlen(spellings[i].stem)] == '.')
            return &spellings[i];
    return NULL;
}

static const char *precision_of(const char *parts)
{
    static const char *const modifiers[] = {".rn", ".rz", ".rm", ".rp", ".approx"};
    for (size_t i = 0; i < COUNT_OF(modifiers); i++)
        if (strstr(parts, format_string("%s.", modifiers[i])))
            return modifiers[i];
    return "";
}

static const char *real_suffix(LLVMTypeRef type)
{
    return has_kind(type, LLVMDoubleTypeKind) ? ".f64" : ".f32";
}

static const char *instruction_for(const struct spelling *spelling, LLVMValueRef intrinsic, bool everything_flushes)
{
    static const char *const operands[MOST_OPERANDS] = {"$1", "$1, $2", "$1, $2, $3"};
    const char *parts = parts_of(intrinsic);
    LLVMTypeRef source = LLVMTypeOf(LLVMGetParam(intrinsic, 0));
    const char *result = real_suffix(LLVMGetReturnType(LLVMGlobalGetValueType(intrinsic)));
    bool is_arithmetic = has_kind(source, LLVMFloatTypeKind) && (strstr(parts, ".rn.") || strstr(parts, ".approx."));
    bool flushes = strstr(parts, ".ftz.") && !(everything_flushes && is_arithmetic);
    return format_string("%s%s%s%s%s%s $0, %s;", spelling->opcode, precision_of(parts), spelling->integer ? "i" : "",
                         flushes ? ".ftz" : "", spelling->integer ? spelling->integer : result,
                         starts_with(spelling->opcode, "cvt") ? real_suffix(source) : "",
                         operands[LLVMCountParams(intrinsic) - 1]);
}

static LLVMValueRef define_as(const struct ir *ir, LLVMValueRef intrinsic, const char *text)
{
    /* The translator takes each register's width from its value, not from these letters. */
    static const char *const constraints[MOST_OPERANDS] = {"=r,r", "=r,r,r", "=r,r,r,r"};
    LLVMTypeRef type = LLVMGlobalGetValueType(intrinsic), parameters[MOST_OPERANDS];
    LLVMValueRef arguments[MOST_OPERANDS];
    unsigned count = LLVMCountParams(intrinsic);
    LLVMGetParamTypes(type, parameters);
    LLVMValueRef function = begin_function(ir, INTRINSIC_WRAPPER, LLVMGetReturnType(type), parameters, count);
    LLVMSetLinkage(function, LLVMPrivateLinkage);
    add_attribute(function, LLVMAttributeFunctionIndex, "alwaysinline", 0);
    LLVMGetParams(function, arguments);
    LLVMValueRef assembly =
        LLVMGetInlineAsm(type, text, strlen(text), constraints[count - 1], strlen(constraints[count - 1]), false, false,
                         LLVMInlineAsmDialectATT, false);
    LLVMBuildRet(ir->builder, LLVMBuildCall2(ir->builder, type, assembly, arguments, count, ""));
    return function;
}

void spell_intrinsics_in_ptx(const struct ir *ir, bool everything_flushes)
{
    for (LLVMValueRef each = LLVMGetFirstFunction(ir->module); each; each = LLVMGetNextFunction(each)) {
        const struct spelling *spelling = find_spelling(each);
        if (!spelling)
            continue;
        const char *text = spelling->whole ? spelling->whole : instruction_for(spelling, each, everything_flushes);
        LLVMReplaceAllUsesWith(each, define_as(ir, each, text));
    }
}

/* libdevice.c: under --exact-math, take the math API from NVIDIA's own library, as nvcc does.
 *
 * The functions in use are copied to a module of their own, and specialised there for an H100 and the user's options.
 *
 * Needs: the device module as clang left it.  Leaves: those functions in it, as if the user had written them with
 * inline PTX. */
#include "emu/lower/front/clang/exact/nvvm.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/flush.h"
#include "emu/lower/scalar/library.h"

#include <stdlib.h>
#include <string.h>

#define PREFIX "__nv_"

enum { ARCHITECTURE = 900 };

#define CUSHIM_UNARY(origin, result, name) #name, #name "f",
#define CUSHIM_BINARY(origin, name) #name, #name "f",
#define CUSHIM_OTHER(origin, result, name, ...) #name, #name "f",
static const char *const math_api[] = {
#include "emu/include/cushim/math_api.def"
};

/* libdevice names the math API and the fast intrinsics as our library does, but for the prefix. */
static const char *name_in_libdevice(const struct ir *ir, LLVMValueRef declaration)
{
    const char *name = libm_name(ir, declaration);
    if (!name || starts_with(name, PREFIX))
        return name;
    if (starts_with(name, "cushim_fast_"))
        return format_string(PREFIX "%s", name + strlen("cushim_"));
    if (starts_with(name, "cushim_"))
        name += strlen("cushim_");
    for (size_t i = 0; i < COUNT_OF(math_api); i++)
        if (strcmp(name, math_api[i]) == 0)
            return format_string(PREFIX "%s", name);
    return NULL;
}

/* Under -ftz libdevice flushes, so what that option spares keeps to our library. */
static void redirect_unless_spared(LLVMValueRef declaration, const char *name)
{
    value_list users = users_of(declaration);
    redirect_calls(declaration, name);
    FOR_EACH (user, users)
        if (LLVMIsACallInst(user) && is_spared(function_of(user)))
            LLVMSetOperand(user, LLVMGetNumArgOperands(user), declaration);
    free(users.items);
}

/* Redirects the calls that libdevice can take, and declares their targets in `wanted`. */
static void bind_calls(const struct ir *ir, LLVMModuleRef libdevice, LLVMModuleRef wanted)
{
    for (LLVMValueRef each = LLVMGetFirstFunction(ir->module); each; each = LLVMGetNextFunction(each)) {
        const char *name = LLVMIsDeclaration(each) ? name_in_libdevice(ir, each) : NULL;
        LLVMValueRef theirs = name ? LLVMGetNamedFunction(libdevice, name) : NULL;
        if (!theirs || LLVMGlobalGetValueType(theirs) != LLVMGlobalGetValueType(each))
            continue;
        if (!LLVMGetNamedFunction(wanted, name))
            LLVMAddFunction(wanted, name, LLVMGlobalGetValueType(theirs));
        redirect_unless_spared(each, name);
    }
}

static unsigned answer_to(const struct options *options, const char *question)
{
    if (strcmp(question, "__CUDA_ARCH") == 0)
        return ARCHITECTURE;
    return (strcmp(question, "__CUDA_FTZ") == 0 && options->flush) ||
           (strcmp(question, "__CUDA_PREC_DIV") == 0 && options->division == DIVISION_ROUNDED) ||
           (strcmp(question, "__CUDA_PREC_SQRT") == 0 && !options->approximate_roots);
}

static const char *question_of(LLVMValueRef call)
{
    LLVMValueRef text = operand(call, 0);
    while (LLVMIsAConstantExpr(text) || LLVMIsAInstruction(text))
        text = operand(text, 0);
    size_t length = 0;
    return LLVMGetAsString(LLVMGetInitializer(text), &length);
}

/* libdevice asks for the compiler's options through calls of __nvvm_reflect. */
static void answer_questions(const struct ir *ir, const struct options *options)
{
    LLVMValueRef reflect = LLVMGetNamedFunction(ir->module, "__nvvm_reflect");
    value_list calls = reflect ? users_of(reflect) : (value_list){0};
    FOR_EACH (call, calls)
        replace_instruction(call, constant(ir->i32, answer_to(options, question_of(call))));
}

/* Its plain operators are fused and approximated like the user's, which clang marks in this way. */
static LLVMValueRef permit_contraction(const struct ir *ir, LLVMValueRef instruction, void *data)
{
    (void)ir, (void)data;
    if (LLVMIsABinaryOperator(instruction) && LLVMCanValueUseFastMathFlags(instruction))
        LLVMSetFastMathFlags(instruction, LLVMFastMathAllowContract);
    return NULL;
}

/* In general a directed fma takes doubles, and longer than all the rest of an expf. */
static LLVMValueRef shorten_fma(const struct ir *ir, LLVMValueRef call, void *data)
{
    (void)data;
    if (!is_call_to(call, "llvm.nvvm.fma.rm.f") || !is_call_to(operand(call, 0), "llvm.nvvm.saturate."))
        return NULL;
    double factor = number_in(operand(call, 1)), addend = number_in(operand(call, 2));
    if (!(factor >= 1 && factor <= addend / 2))
        return NULL;
    return build_call(ir, "cushim_exact_fma_down", ir->f32,
                      VALUES(operand(call, 0), operand(call, 1), operand(call, 2)));
}

/* Makes the loads through a pointer, and through those derived from it, go through its generic equal. */
static void use_generic_pointer(const struct ir *ir, LLVMValueRef pointer, LLVMValueRef generic)
{
    value_list users = users_of(pointer);
    FOR_EACH (user, users) {
        if (opcode_of(user) == LLVMLoad) {
            LLVMSetOperand(user, 0, generic);
        } else if (opcode_of(user) == LLVMGetElementPtr) {
            value_list indices = {0};
            for (int i = 1; i < LLVMGetNumOperands(user); i++)
                APPEND(&indices, operand(user, i));
            position_before(ir, user);
            LLVMTypeRef type = LLVMGetGEPSourceElementType(user);
            use_generic_pointer(ir, user, LLVMBuildGEP2(ir->builder, type, generic, indices.items, indices.count, ""));
        }
    }
}

/* Leaves the tables as clang leaves constants, lest they count as __device__ variables. */
static void adopt_tables(const struct ir *ir)
{
    value_list tables = global_variables(ir->module);
    FOR_EACH (table, tables) {
        LLVMSetGlobalConstant(table, true);
        if (LLVMTypeOf(table) != ir->pointer)
            use_generic_pointer(ir, table, LLVMConstAddrSpaceCast(table, ir->pointer));
    }
}

static void adopt_target(LLVMModuleRef module, LLVMModuleRef from)
{
    LLVMSetTarget(module, LLVMGetTarget(from));
    LLVMSetDataLayout(module, LLVMGetDataLayoutStr(from));
}

static void set_linkage_of_entries(LLVMModuleRef module, LLVMLinkage linkage)
{
    value_list functions = defined_functions(module);
    FOR_EACH (function, functions)
        if (starts_with(name_of(function), PREFIX))
            LLVMSetLinkage(function, linkage);
}

void link_libdevice(struct unit *unit)
{
    const char *path = unit->options.libdevice_path;
    LLVMModuleRef libdevice = open_library(unit, path);
    if (!LLVMGetNamedFunction(libdevice, PREFIX "expf"))
        fail("%s is not NVIDIA's libdevice", path);

    struct ir wanted = ir_open(LLVMModuleCreateWithNameInContext("libdevice", unit->device.context));
    adopt_target(wanted.module, libdevice);
    bind_calls(&unit->device, libdevice, wanted.module);
    link_privately(wanted.module, libdevice, path);
    set_linkage_of_entries(wanted.module, LLVMExternalLinkage);

    answer_questions(&wanted, &unit->options);
    run_passes(&unit->target, wanted.module, "function(sccp,simplifycfg,instsimplify),globaldce");
    adopt_tables(&wanted);
    rewrite_module(&wanted, permit_contraction, NULL);
    rewrite_module(&wanted, shorten_fma, NULL);
    spell_intrinsics_in_ptx(&wanted, unit->options.flush);

    set_linkage_of_entries(wanted.module, LLVMLinkOnceODRLinkage);
    adopt_target(wanted.module, unit->device.module);
    link_privately(unit->device.module, wanted.module, path);
}

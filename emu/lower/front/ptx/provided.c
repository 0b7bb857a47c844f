/* provided.c: give a body to each function that PTX may call without defining it: a call of the runtime's own.
 *
 * Needs: a module of PTX translated, where a scalar parameter is an integer and a struct is passed by its address. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"

#include <driver_types.h>
#include <string.h>

enum { MOST_PARAMETERS = 8 };

static const struct provided {
    const char *name, *definition, *signature;
} provided_functions[] = {
#define PROVIDED(name, definition, signature) {name, definition, signature},
#include "emu/ptx/provided.def"
#undef PROVIDED
};

static LLVMTypeRef type_in_runtime(const struct ir *ir, char letter)
{
    return letter == 'v' ? ir->void_type : letter == 'i' ? ir->i32 : letter == 'l' ? ir->i64 : ir->pointer;
}

static bool suits(const struct ir *ir, char letter, LLVMTypeRef type)
{
    return letter == '-' || type == (letter == 'p' || letter == 't' ? ir->i64 : type_in_runtime(ir, letter));
}

static const char *parameters_of(const struct provided *provided)
{
    return strchr(provided->signature, ':') + 1;
}

/* A result may be left out. */
static bool is_declared_rightly(const struct ir *ir, const struct provided *provided, LLVMValueRef function)
{
    const char *letters = parameters_of(provided);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    bool is_right = LLVMCountParams(function) == strlen(letters) &&
                    (result == ir->void_type || suits(ir, provided->signature[0], result));
    for (unsigned i = 0; is_right && letters[i]; i++)
        is_right = suits(ir, letters[i], LLVMTypeOf(LLVMGetParam(function, i)));
    return is_right;
}

static LLVMValueRef build_argument(const struct ir *ir, char letter, LLVMValueRef value)
{
    if (letter == 't')
        value = build_select(ir, build_is_nonzero(ir, value), value, constant(ir->i64, (uintptr_t)cudaStreamPerThread));
    return letter == 'p' || letter == 't' ? build_cast(ir, LLVMIntToPtr, value, ir->pointer) : value;
}

static void define(const struct ir *ir, const struct provided *provided, LLVMValueRef function)
{
    /* It would call itself. */
    if (strcmp(provided->name, provided->definition) == 0)
        rename_value(function, format_string("provided.%s", provided->name));
    LLVMSetLinkage(function, LLVMInternalLinkage);
    set_inlining(function, true);
    position_at_end(ir, LLVMAppendBasicBlockInContext(ir->context, function, ""));
    LLVMSetCurrentDebugLocation2(ir->builder, NULL);
    LLVMValueRef arguments[MOST_PARAMETERS];
    const char *letters = parameters_of(provided);
    size_t count = 0;
    for (unsigned i = 0; letters[i]; i++)
        if (letters[i] != '-')
            arguments[count++] = build_argument(ir, letters[i], LLVMGetParam(function, i));
    char result = provided->signature[0];
    LLVMValueRef call = build_call(ir, provided->definition, type_in_runtime(ir, result), arguments, count);
    if (LLVMGetReturnType(LLVMGlobalGetValueType(function)) == ir->void_type)
        LLVMBuildRetVoid(ir->builder);
    else
        LLVMBuildRet(ir->builder, result == 'p' ? build_cast(ir, LLVMPtrToInt, call, ir->i64) : call);
}

void define_provided_functions(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    for (const struct provided *each = provided_functions; each < provided_functions + COUNT_OF(provided_functions);
         each++) {
        LLVMValueRef function = LLVMGetNamedFunction(ir->module, each->name);
        if (!function || !LLVMIsDeclaration(function) || !LLVMGetFirstUse(function))
            continue;
        LLVMValueRef user = LLVMGetUser(LLVMGetFirstUse(function));
        if (!each->definition)
            report_error(user, "cushim lacks %s in device code", each->name);
        else if (!is_declared_rightly(ir, each, function))
            report_error(user, "%s is declared with other parameters than it has", each->name);
        else
            define(ir, each, function);
    }
}

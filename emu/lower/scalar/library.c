/* library.c: link in the device library, and refuse what neither it nor the runtime defines.
 *
 * Leaves: the user's functions named with DEVICE_PREFIX, and internal unless -rdc exports them. */
#include "emu/lower/scalar/library.h"

#include "emu/lower/ir/calls.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Comdat.h>
#include <llvm-c/Linker.h>
#include <string.h>

/* Libraries' inline functions reach these through clang's builtins; the backend would hand them to the host's libm. */
static const char *const libm_intrinsics[] = {"sin",  "cos", "tan",  "asin",  "acos", "atan", "sinh",  "cosh",
                                              "tanh", "exp", "exp2", "exp10", "log",  "log2", "log10", "pow"};

LLVMModuleRef open_library(const struct unit *unit, const char *path)
{
    LLVMModuleRef library = NULL;
    LLVMMemoryBufferRef bytes = read_file(path);
    /* LLVM's own complaint does not name the file. */
    if (LLVMGetBufferSize(bytes) < 4 || memcmp(LLVMGetBufferStart(bytes), "BC\xc0\xde", 4) != 0 ||
        LLVMGetBitcodeModuleInContext2(unit->device.context, bytes, &library))
        fail("%s is not LLVM bitcode", path);
    retarget(&unit->target, library);
    value_list functions = defined_functions(library), variables = global_variables(library);
    FOR_EACH (variable, variables)
        APPEND(&functions, variable);
    FOR_EACH (symbol, functions)
        if (!LLVMIsDeclaration(symbol) && LLVMGetLinkage(symbol) == LLVMExternalLinkage)
            LLVMSetLinkage(symbol, LLVMLinkOnceODRLinkage);
    return library;
}

void link_privately(LLVMModuleRef module, LLVMModuleRef library, const char *path)
{
    struct map own = {0};
    FOR_EACH_OF (function, defined_functions(module))
        set_add(&own, function);
    if (LLVMLinkModules2(module, library))
        fail("cannot link %s", path);
    FOR_EACH_OF (function, defined_functions(module))
        if (!map_get(&own, function) && !has_local_linkage(function))
            LLVMSetLinkage(function, LLVMInternalLinkage);
}

void redirect_calls(LLVMValueRef declaration, const char *name)
{
    LLVMModuleRef module = LLVMGetGlobalParent(declaration);
    LLVMValueRef target = LLVMGetNamedFunction(module, name);
    if (target != declaration)
        LLVMReplaceAllUsesWith(declaration,
                               target ? target : LLVMAddFunction(module, name, LLVMGlobalGetValueType(declaration)));
}

static const char *libm_name(const struct ir *ir, LLVMValueRef declaration)
{
    if (!LLVMGetIntrinsicID(declaration))
        return name_of(declaration);
    bool is_float = LLVMGetReturnType(LLVMGlobalGetValueType(declaration)) == ir->f32;
    for (size_t i = 0; i < COUNT_OF(libm_intrinsics); i++)
        if (strcmp(name_of(declaration), format_string("llvm.%s.f%d", libm_intrinsics[i], is_float ? 32 : 64)) == 0)
            return format_string("%s%s", libm_intrinsics[i], is_float ? "f" : "");
    return NULL;
}

/* Sends a call of sinf to the library's cushim_sinf. */
static bool bind_to_library(const struct ir *ir, LLVMModuleRef library, LLVMValueRef declaration)
{
    const char *plain = libm_name(ir, declaration);
    const char *name = plain ? format_string("cushim_%s", plain) : NULL;
    LLVMValueRef ours = name ? LLVMGetNamedFunction(library, name) : NULL;
    if (!ours || LLVMGlobalGetValueType(ours) != LLVMGlobalGetValueType(declaration))
        return false;
    redirect_calls(declaration, name);
    return true;
}

/* The rest of what those builtins reach is rare enough to be left to the host's. */
static bool is_in_libm(const char *name)
{
    Dl_info found;
    void *libm = dlopen(LIBM_SO, RTLD_LAZY), *address = libm ? dlsym(libm, name) : NULL;
    return address && dladdr(address, &found) && strstr(found.dli_fname, LIBM_SO);
}

static bool is_provided(LLVMValueRef symbol)
{
    const char *name = name_of(symbol);
    return starts_with(name, "llvm.") || starts_with(name, "cushim") || (LLVMIsAFunction(symbol) && is_in_libm(name));
}

static void bind_function(struct unit *unit, LLVMModuleRef library, LLVMValueRef function)
{
    if (!LLVMIsDeclaration(function)) {
        /* The user's __noinline__ is a hint for a GPU; the library's marks a slow path. */
        remove_attribute(function, LLVMAttributeFunctionIndex, "optnone");
        if (!unit->options.debug || unit->options.check)
            remove_attribute(function, LLVMAttributeFunctionIndex, "noinline");
    } else if ((library && bind_to_library(&unit->device, library, function)) || is_provided(function)) {
        return;
    }
    LLVMSetComdat(function, NULL);
    rename_value(function, format_string(DEVICE_PREFIX "%s", name_of(function)));
}

static void hide_definitions(const struct unit *unit)
{
    value_list symbols = defined_functions(unit->device.module), variables = global_variables(unit->device.module);
    FOR_EACH (variable, variables)
        if (!LLVMIsDeclaration(variable) && LLVMGetLinkage(variable) != LLVMAppendingLinkage)
            APPEND(&symbols, variable);
    FOR_EACH (symbol, symbols) {
        bool is_users = LLVMIsAGlobalVariable(symbol) || starts_with(name_of(symbol), DEVICE_PREFIX);
        LLVMSetComdat(symbol, NULL);
        if (!kernel_of(unit, symbol) && !has_local_linkage(symbol) && !(unit->options.relocatable && is_users))
            LLVMSetLinkage(symbol, LLVMInternalLinkage);
    }
}

void retarget_device(struct unit *unit)
{
    retarget(&unit->target, unit->device.module);
}

void link_library(struct unit *unit)
{
    LLVMModuleRef module = unit->device.module;
    LLVMModuleRef library = unit->options.library_path ? open_library(unit, unit->options.library_path) : NULL;
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        bind_function(unit, library, function);
    if (library && LLVMLinkModules2(module, library))
        fail("cannot link %s", unit->options.library_path);
    retarget(&unit->target, module);
    hide_definitions(unit);
}

/* An instruction that uses a symbol, perhaps through constants; else the symbol itself. */
static LLVMValueRef first_use_of(LLVMValueRef symbol)
{
    for (LLVMUseRef use = LLVMGetFirstUse(symbol); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAConstant(user) && !LLVMIsAGlobalValue(user))
            user = first_use_of(user);
        if (LLVMIsAInstruction(user) || LLVMIsAGlobalValue(user))
            return user;
    }
    return symbol;
}

/* Reports a function that is used although __attribute__((error)) forbids it, as cushim/refused.h does. */
static bool report_if_refused(LLVMValueRef symbol)
{
    LLVMValueRef use = LLVMIsAFunction(symbol) ? first_use_of(symbol) : symbol;
    LLVMAttributeRef refusal =
        use != symbol ? find_attribute(symbol, LLVMAttributeFunctionIndex, "dontcall-error") : NULL;
    if (!refusal)
        return false;
    unsigned length = 0;
    const char *message = LLVMGetStringAttributeValue(refusal, &length);
    report_error(use, "%.*s", (int)length, message);
    return true;
}

/* One of the C or C++ library's, or of those that the compiler calls: no file of the user's will define it. */
static bool is_systems(const char *name)
{
    return starts_with(name, "__") || starts_with(name, "_ZSt") || starts_with(name, "_ZNSt") ||
           starts_with(name, "_ZNKSt") || dlsym(dlopen(LIBC_SO, RTLD_LAZY), name);
}

static void report_undefined(LLVMValueRef use, const char *name)
{
    if (is_systems(name))
        report_error(use, "device code uses %s, which only the host's libraries have", cushim_demangle(name));
    else
        report_error(use, "device code uses %s, which this file does not define; if another does, build with -rdc=true",
                     cushim_demangle(name));
}

static void check_declaration(const struct unit *unit, LLVMValueRef symbol)
{
    const char *name = name_of(symbol);
    LLVMValueRef use = first_use_of(symbol);
    if (use == symbol || report_if_refused(symbol))
        return;
    if (starts_with(name, "llvm.nvvm.")) {
        report_error(use, "cushim lacks the builtin %s", name);
    } else if (strcmp(name, DEVICE_PREFIX "va_arg_of_this_type") == 0) {
        report_error(use, "cushim lacks va_arg of anything but numbers and pointers in device code");
    } else if (!unit->options.relocatable) {
        bool is_users_function = starts_with(name, DEVICE_PREFIX);
        if (is_users_function || (LLVMIsAGlobalVariable(symbol) && !is_provided(symbol)))
            report_undefined(use, name + (is_users_function ? strlen(DEVICE_PREFIX) : 0));
    }
}

void check_undefined(struct unit *unit)
{
    LLVMModuleRef module = unit->device.module;
    value_list symbols = global_variables(module);
    for (LLVMValueRef function = LLVMGetFirstFunction(module); function; function = LLVMGetNextFunction(function))
        APPEND(&symbols, function);
    FOR_EACH (symbol, symbols)
        if (LLVMIsDeclaration(symbol))
            check_declaration(unit, symbol);
}

void check_host_calls(struct unit *unit)
{
    for (LLVMValueRef function = LLVMGetFirstFunction(unit->host.module); function;
         function = LLVMGetNextFunction(function))
        report_if_refused(function);
}

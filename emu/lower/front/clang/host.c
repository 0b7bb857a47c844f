/* host.c: replace clang's registration of a GPU binary in the host module, and merge the device code into it. */
#include "emu/lower/front/clang/host.h"

#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <llvm-c/Linker.h>
#include <string.h>

/* An exported array of the handles, in the order of unit->host_symbols, which keeps them through optimisation. */
#define HANDLES "cushim.handles"
#define HANDLE_PREFIX "cushim.handle."

static void collect_handles(struct unit *unit, LLVMValueRef registration, value_list *handles)
{
    FOR_EACH_IN_FUNCTION (call, registration) {
        if (!CALLS_ANY(call, "__cudaRegisterFunction", "__cudaRegisterVar"))
            continue;
        size_t length = 0;
        const char *name = LLVMGetAsString(LLVMGetInitializer(operand(call, 2)), &length);
        APPEND(&unit->host_symbols,
               (struct host_symbol){format_string("%s", name), format_string("%s", name_of(operand(call, 1)))});
        APPEND(handles, operand(call, 1));
    }
}

bool is_handle_table(LLVMValueRef value)
{
    LLVMUseRef use = LLVMIsAConstantArray(value) ? LLVMGetFirstUse(value) : NULL;
    return use && !LLVMGetNextUse(use) && strcmp(name_of(LLVMGetUser(use)), HANDLES) == 0;
}

void detach_host_registration(struct unit *unit)
{
    const struct ir *ir = &unit->host;
    value_list handles = {0};
    LLVMValueRef registration = LLVMGetNamedFunction(ir->module, "__cuda_register_globals");
    if (registration)
        collect_handles(unit, registration, &handles);
    LLVMValueRef array = LLVMConstArray2(ir->pointer, handles.items, handles.count);
    LLVMSetInitializer(LLVMAddGlobal(ir->module, LLVMTypeOf(array), HANDLES), array);

    LLVMValueRef constructor = LLVMGetNamedFunction(ir->module, "__cuda_module_ctor");
    if (constructor)
        make_empty(ir, constructor);
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(ir->module); alias; alias = LLVMGetNextGlobalAlias(alias))
        if (starts_with(name_of(alias), "__fatbinwrap"))
            LLVMSetLinkage(alias, LLVMPrivateLinkage);
    delete_global(ir, "llvm.global.annotations");
}

void optimize_host(struct unit *unit)
{
    run_passes(&unit->target, unit->host.module, format_string("default<O%u>", unit->options.host_level));
}

LLVMValueRef host_handle(const struct unit *unit, const char *name)
{
    const struct ir *ir = &unit->device;
    FOR_EACH (symbol, unit->host_symbols)
        if (strcmp(symbol.device_name, name) == 0)
            return LLVMAddGlobal(ir->module, ir->i8, format_string(HANDLE_PREFIX "%s", name));
    return LLVMConstNull(ir->pointer);
}

/* Host and device share a managed variable, so the host's shadow becomes another name for it. */
static void share_managed(const struct ir *ir, LLVMValueRef shadow, LLVMValueRef storage)
{
    const char *name = format_string("%s", name_of(shadow));
    LLVMValueRef alias = LLVMAddAlias2(ir->module, LLVMGlobalGetValueType(shadow), 0, storage, "");
    LLVMSetLinkage(alias, LLVMGetLinkage(shadow));
    replace_global(shadow, alias);
    rename_value(alias, name);
}

static void bind_handle(const struct unit *unit, const char *name, LLVMValueRef handle)
{
    const struct ir *ir = &unit->host;
    LLVMValueRef stand_in = LLVMGetNamedGlobal(ir->module, format_string(HANDLE_PREFIX "%s", name));
    if (stand_in)
        replace_global(stand_in, handle);
    else if (LLVMIsAFunction(handle))
        report_error(handle,
                     "kernel %s exists for the host but not for the device; look for a kernel, a launch or a lambda "
                     "that depends on __CUDA_ARCH__",
                     cushim_demangle(name));
    FOR_EACH (variable, unit->variables)
        if (variable.kind == CUSHIM_VARIABLE_MANAGED && strcmp(variable.name, name) == 0)
            share_managed(ir, handle, LLVMGetNamedGlobal(ir->module, format_string(DEVICE_PREFIX "%s", name)));
}

/* clang ends each dynamic OpenMP loop with a call that only matters on a GPU, and that libomp lacks before release 19.
 */
static void stub_dispatch_deinit(const struct ir *ir)
{
    LLVMValueRef function = LLVMGetNamedFunction(ir->module, "__kmpc_dispatch_deinit");
    if (!function)
        return;
    make_empty(ir, function);
    LLVMSetLinkage(function, LLVMInternalLinkage);
}

void merge_into_host(struct unit *unit)
{
    if (LLVMLinkModules2(unit->host.module, unit->device.module))
        fail("cannot merge the device code with the host's");
    unit->device = unit->host;
    LLVMValueRef handles = LLVMGetNamedGlobal(unit->host.module, HANDLES);
    FOR_EACH (symbol, unit->host_symbols)
        bind_handle(unit, symbol.device_name, operand(LLVMGetInitializer(handles), symbol_index));
    LLVMDeleteGlobal(handles);
    stub_dispatch_deinit(&unit->host);
}

/* links.c: the addresses that a late unit takes from the runtime and from its module.
 *
 * Each unit has its own copies of functions, yet a function has one address for all kernels. So that address is only a
 * token which the module hands out, and a call through a pointer first looks for the unit's copy:
 *
 *     store f, slot                 store link.f, slot
 *     call p(x)                     call resolve(p)(x)
 *                                   resolve(p) = p == link.f ? f : p == link.g ? g : cushim_stray_call
 *
 * Until the code is final a link is a declared variable. Then its address is loaded from the unit's table. */
#include "emu/abi/unit.h"
#include "emu/lower/ir/calls.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/indirect_calls.h"

#include <string.h>

#define LINK_PREFIX "cushim.link."
#define KERNEL_PREFIX "cushim.kernel."
#define RUNTIME_PREFIX "cushim_"

/* Before the code is optimised */

static LLVMValueRef link_named(const struct ir *ir, const char *name)
{
    const char *spelling = format_string(LINK_PREFIX "%s", name);
    LLVMValueRef link = LLVMGetNamedGlobal(ir->module, spelling);
    return link ? link : LLVMAddGlobal(ir->module, ir->i8, spelling);
}

static LLVMValueRef build_resolver(const struct ir *ir, const value_list *targets)
{
    LLVMValueRef resolver = begin_function(ir, "resolve.pointer", ir->pointer, TYPES(ir->pointer));
    LLVMValueRef pointer = LLVMGetParam(resolver, 0);
    LLVMValueRef found =
        LLVMAddFunction(ir->module, "cushim_stray_call", LLVMFunctionType(ir->void_type, NULL, 0, false));
    FOR_EACH (target, *targets)
        found = build_select(ir, build_compare(ir, LLVMIntEQ, pointer, link_named(ir, name_of(target))), target, found);
    LLVMBuildRet(ir->builder, found);
    return resolver;
}

/* The resolver is never inlined, so even a pointer that can lead to no function is loaded, and that load may fault. */
static LLVMValueRef resolve_callee(const struct ir *ir, LLVMValueRef instruction, void *resolver)
{
    if (!calls_device_code(instruction) || callee_of(instruction))
        return NULL;
    LLVMValueRef found = LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(resolver), resolver,
                                        VALUES(LLVMGetCalledValue(instruction)), "");
    mark_call(found, RESOLVES);
    mark_call(found, "noinline");
    set_callee(instruction, found);
    return NULL;
}

/* Needs: functions and variables named as in the PTX, and the slice's roots external. */
void declare_links(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    SCOPED value_list targets = {0};
    FOR_EACH_OF (variable, global_variables(ir->module)) {
        const char *name = name_of(variable);
        if (starts_with(name, KERNEL_PREFIX))
            rename_value(variable, format_string(LINK_PREFIX "%s", name + strlen(KERNEL_PREFIX)));
        else if (LLVMIsDeclaration(variable) && !LLVMIsThreadLocal(variable) && !strchr(name, '.'))
            rename_value(variable, format_string(LINK_PREFIX "%s", name));
    }
    for (LLVMValueRef each = LLVMGetFirstFunction(ir->module); each; each = LLVMGetNextFunction(each)) {
        bool is_target = !LLVMIsDeclaration(each) && !has_local_linkage(each);
        if (kernel_of(unit, each) || !(is_target || is_address_taken(each)))
            continue;
        LLVMValueRef link = link_named(ir, name_of(each));
        if (LLVMIsDeclaration(each))
            LLVMSetLinkage(link, LLVMExternalWeakLinkage);
        set_address(each, link);
        if (is_target)
            APPEND(&targets, each);
    }
    rewrite_module(ir, resolve_callee, build_resolver(ir, &targets));
}

/* Once it is final */

struct binder {
    struct unit *unit;
    struct map slots; /* from each declaration to the place of its address */
};

static void add_link(struct binder *binder, LLVMValueRef declaration, const char *name, bool is_runtimes)
{
    const struct ir *ir = &binder->unit->device;
    LLVMValueRef slot = LLVMAddGlobal(ir->module, ir->pointer, "cushim.slot");
    APPEND(&binder->unit->links, (struct link){format_string("%s", name), is_runtimes, slot});
    map_put(&binder->slots, declaration, slot);
}

static LLVMValueRef build_linked(const struct binder *binder, LLVMValueRef declaration)
{
    const struct ir *ir = &binder->unit->device;
    LLVMValueRef address = build_load(ir, ir->pointer, map_get(&binder->slots, declaration));
    set_metadata(address, "invariant.load", NULL, 0);
    if (!LLVMIsAGlobalVariable(declaration) || !LLVMIsThreadLocal(declaration))
        return address;
    return LLVMBuildCall2(ir->builder, LLVMFunctionType(ir->pointer, NULL, 0, false), address, NULL, 0, "");
}

/* A call loads its target where it stands, so that it takes no register until then. */
static void bind_function(struct binder *binder, LLVMValueRef function)
{
    const struct ir *ir = &binder->unit->device;
    LLVMValueRef variable = LLVMAddGlobal(ir->module, ir->i8, "cushim.function");
    add_link(binder, variable, name_of(function), true);
    FOR_EACH_OF (call, calls_of(function)) {
        position_before(ir, call);
        set_callee(call, build_linked(binder, variable));
    }
    LLVMReplaceAllUsesWith(function, variable);
}

static void load_links_at_entry(const struct binder *binder, LLVMValueRef function)
{
    SCOPED value_list instructions = instructions_of(function), globals = {0};
    SCOPED struct map addresses = {0};
    find_globals_in(&instructions, &globals);
    position_at_entry(&binder->unit->device, function);
    FOR_EACH (global, globals)
        if (map_get(&binder->slots, global))
            map_put(&addresses, global, build_linked(binder, global));
    replace_globals_in(&binder->unit->device, &instructions, &addresses);
}

/* Leaves: no use of a declaration but the C library's, and unit->links filled. */
void bind_links(struct unit *unit)
{
    LLVMModuleRef module = unit->device.module;
    struct binder binder = {.unit = unit};
    FOR_EACH_OF (variable, global_variables(module))
        if (starts_with(name_of(variable), LINK_PREFIX))
            add_link(&binder, variable, name_of(variable) + strlen(LINK_PREFIX), false);
        else if (LLVMIsDeclaration(variable) && starts_with(name_of(variable), RUNTIME_PREFIX))
            add_link(&binder, variable, LLVMIsThreadLocal(variable) ? "cushim_locate_thread" : name_of(variable), true);
    for (LLVMValueRef each = LLVMGetFirstFunction(module); each; each = LLVMGetNextFunction(each))
        if (LLVMIsDeclaration(each) && starts_with(name_of(each), RUNTIME_PREFIX))
            bind_function(&binder, each);
    FOR_EACH_OF (function, defined_functions(module))
        load_links_at_entry(&binder, function);
    map_clear(&binder.slots);
}

/* variables.c: move the module's variables out of the GPU's address spaces, and list those that the core must know.
 *
 * A __shared__ variable becomes a declaration, so that the optimiser can tell one from another but assumes nothing of
 * its contents; lower_thread_state gives it its address.
 *
 * Leaves: every pointer generic, and unit->variables filled. */
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMValueRef without_casts(LLVMValueRef value)
{
    return LLVMIsAConstantExpr(value) ? without_casts(operand(value, 0)) : value;
}

static struct map find_managed(const struct ir *ir)
{
    struct map managed = {0};
    LLVMValueRef annotations = LLVMGetNamedGlobal(ir->module, "llvm.global.annotations");
    if (!annotations)
        return managed;
    LLVMValueRef entries = LLVMGetInitializer(annotations);
    for (int i = 0; i < LLVMGetNumOperands(entries); i++) {
        LLVMValueRef entry = operand(entries, i);
        size_t length = 0;
        if (strcmp(LLVMGetAsString(LLVMGetInitializer(without_casts(operand(entry, 1))), &length), "cushim.managed") ==
            0)
            set_add(&managed, without_casts(operand(entry, 0)));
    }
    LLVMDeleteGlobal(annotations);
    return managed;
}

static void replace_variable(LLVMValueRef old, LLVMValueRef generic)
{
    replace_global(old, LLVMConstAddrSpaceCast(generic, LLVMTypeOf(old)));
}

static void copy_debug_info(LLVMValueRef from, LLVMValueRef to)
{
    size_t count = 0;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(from, &count);
    for (unsigned i = 0; i < count; i++)
        LLVMGlobalSetMetadata(to, LLVMValueMetadataEntriesGetKind(entries, i),
                              LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
}

static LLVMValueRef move_to_generic(const struct ir *ir, LLVMValueRef old)
{
    const char *name = format_string("%s", name_of(old));
    LLVMValueRef generic = LLVMAddGlobal(ir->module, LLVMGlobalGetValueType(old), "");
    LLVMSetInitializer(generic, LLVMGetInitializer(old));
    LLVMSetLinkage(generic, LLVMGetLinkage(old));
    LLVMSetGlobalConstant(generic, LLVMIsGlobalConstant(old));
    LLVMSetAlignment(generic, LLVMGetAlignment(old));
    copy_debug_info(old, generic);
    replace_variable(old, generic);
    rename_value(generic, name);
    return generic;
}

static void list_variable(struct unit *unit, LLVMValueRef storage, enum cushim_variable_kind kind)
{
    /* The host may write it, and the optimiser must keep it whether or not a kernel reads it. */
    LLVMSetGlobalConstant(storage, false);
    LLVMSetExternallyInitialized(storage, true);
    if (LLVMIsUndef(LLVMGetInitializer(storage)))
        LLVMSetInitializer(storage, LLVMConstNull(LLVMGlobalGetValueType(storage)));
    if (LLVMGetLinkage(storage) == LLVMLinkOnceODRLinkage)
        LLVMSetLinkage(storage, LLVMWeakODRLinkage);
    APPEND(&unit->variables, (struct variable){
                                 .name = format_string("%s", name_of(storage)),
                                 .storage = storage,
                                 .size = size_of(&unit->device, LLVMGlobalGetValueType(storage)),
                                 .alignment = LLVMGetAlignment(storage),
                                 .kind = kind,
                             });
}

static void flatten(struct unit *unit, LLVMValueRef global, bool is_managed)
{
    unsigned space = LLVMGetPointerAddressSpace(LLVMTypeOf(global));
    if (space == SHARED_SPACE) {
        replace_variable(global, declare_shared(unit, global));
        return;
    }
    bool host_may_write = LLVMIsExternallyInitialized(global);
    LLVMValueRef generic = move_to_generic(&unit->device, global);
    if (LLVMIsDeclaration(generic) || (LLVMIsGlobalConstant(generic) && !host_may_write))
        return;
    enum cushim_variable_kind kind = space == CONSTANT_SPACE ? CUSHIM_VARIABLE_CONSTANT : CUSHIM_VARIABLE_DEVICE;
    list_variable(unit, generic, is_managed ? CUSHIM_VARIABLE_MANAGED : kind);
}

/* Pins the listed variables in place of what clang pinned, which included functions that we want inlined and gone. */
static void pin_variables(struct unit *unit)
{
    value_list pinned = {0};
    FOR_EACH (variable, unit->variables)
        APPEND(&pinned, variable.storage);
    set_used_globals(&unit->device, &pinned);
}

/* Under -rdc clang renames a static variable once it sees host code use it. Kernels before that keep the old name. */
static void unite_renamed_statics(const struct ir *ir)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global; global = LLVMGetNextGlobal(global)) {
        const char *name = name_of(global), *suffix = strstr(name, "__static__");
        LLVMValueRef old =
            suffix ? LLVMGetNamedGlobal(ir->module, format_string("%.*s", (int)(suffix - name), name)) : NULL;
        if (old && LLVMIsDeclaration(old))
            replace_global(old, global);
    }
}

void flatten_variables(struct unit *unit)
{
    const struct ir *ir = &unit->device;
    delete_global(ir, "llvm.compiler.used");
    delete_global(ir, "llvm.used");
    unite_renamed_statics(ir);
    struct map managed = find_managed(ir);
    FOR_EACH_OF (global, global_variables(ir->module))
        if (LLVMGetPointerAddressSpace(LLVMTypeOf(global)) != GENERIC_SPACE)
            flatten(unit, global, map_get(&managed, global));
    pin_variables(unit);
}

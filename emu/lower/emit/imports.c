/* imports.c: what a kernel's own unit takes from its file, and what it gives.
 *
 * It gives its entries. It takes the variables, and the strings that hold a line. Its object names those by number, and
 * a list beside the object says what each is. */
#include "emu/lower/ir/part.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"
#include "emu/lower/scalar/shared.h"

#include <assert.h>
#include <string.h>

enum { UNWIND_FROM_ANYWHERE = 2 };

/* In the unit */

void export_entries(struct unit *unit)
{
    FOR_EACH (kernel, unit->kernels)
        if (kernel->find_block_entry) {
            rename_value(kernel->find_block_entry, format_string("%s.find", name_of(kernel->run_thread)));
            LLVMSetLinkage(kernel->find_block_entry, LLVMExternalLinkage);
        }
    /* With no host code beside them, LLVM would describe their frames only for debuggers. */
    FOR_EACH_OF (function, defined_functions(unit->device.module))
        add_attribute(function, LLVMAttributeFunctionIndex, "uwtable", UNWIND_FROM_ANYWHERE);
}

static void import(struct unit *unit, LLVMValueRef variable, enum import_kind kind, const char *text)
{
    const char *name = format_string(IMPORT_PREFIX "%zu", unit->imports.count);
    APPEND(&unit->imports, format_string("%c%s", kind, text));
    bool is_local = has_local_linkage(variable);
    LLVMSetInitializer(variable, NULL);
    LLVMSetLinkage(variable, LLVMExternalLinkage);
    if (is_local)
        LLVMSetVisibility(variable, LLVMHiddenVisibility);
    rename_value(variable, name);
}

static const char *text_with_line(LLVMValueRef variable)
{
    LLVMValueRef contents = LLVMGetInitializer(variable);
    size_t length = 0;
    const char *text =
        LLVMIsAConstantDataArray(contents) && LLVMIsConstantString(contents) ? LLVMGetAsString(contents, &length) : "";
    return starts_with(name_of(variable), STRING_NAME) && memchr(text, *STAND_IN_OPENS, length) ? text : NULL;
}

void list_imports(struct unit *unit)
{
    FOR_EACH (variable, unit->variables) {
        assert(variable.kind == CUSHIM_VARIABLE_COMMON_SHARED);
        import(unit, variable.storage, IMPORT_COMMON_OFFSET, variable.name);
    }
    run_passes(&unit->target, unit->device.module, "globaldce");
    FOR_EACH_OF (variable, global_variables(unit->device.module))
        if (LLVMIsDeclaration(variable))
            continue;
        else if (LLVMGetLinkage(variable) == LLVMAvailableExternallyLinkage)
            import(unit, variable, IMPORT_VARIABLE, name_of(variable));
        else if (text_with_line(variable))
            import(unit, variable, IMPORT_TEXT, text_with_line(variable));
        else if (!has_local_linkage(variable))
            LLVMSetLinkage(variable, LLVMInternalLinkage);
}

/* In the file */

static LLVMValueRef find_import(struct unit *file, const struct part *part, const char *spelling)
{
    const char *text = spelling + 1;
    if (*spelling == IMPORT_TEXT)
        return constant_string(&file->device, fill_in_lines(&part->lines, text));
    if (*spelling == IMPORT_COMMON_OFFSET)
        return define_common_offset(file, text);
    FOR_EACH (renaming, part->renamings)
        if (strcmp(renaming.in_unit, text) == 0)
            return LLVMGetNamedGlobal(file->device.module, renaming.in_file);
    return LLVMGetNamedGlobal(file->device.module, text);
}

/* Gives it a symbol, under the name that it will keep beside the host's. */
static const char *symbol_of(LLVMValueRef variable)
{
    if (LLVMGetLinkage(variable) == LLVMPrivateLinkage)
        LLVMSetLinkage(variable, LLVMInternalLinkage);
    if (!starts_with(name_of(variable), DEVICE_PREFIX) &&
        (has_local_linkage(variable) || !starts_with(name_of(variable), "cushim")))
        rename_value(variable, format_string(DEVICE_PREFIX "%s", name_of(variable)));
    return format_string("%s", name_of(variable));
}

static LLVMValueRef declare_entry(const struct ir *ir, const char *name)
{
    return LLVMAddFunction(ir->module, name, LLVMFunctionType(ir->void_type, NULL, 0, false));
}

static int by_position(const void *left, const void *right)
{
    const struct kernel *a = *(struct kernel *const *)left, *b = *(struct kernel *const *)right;
    return (a->position > b->position) - (a->position < b->position);
}

/* All else that was kept for the units' sake may now go. */
static void keep_with_table(const struct unit *file, value_list kept)
{
    FOR_EACH (variable, file->variables)
        APPEND(&kept, variable.storage);
    FOR_EACH (kernel, file->kernels) {
        APPEND(&kept, kernel->run_thread);
        if (kernel->find_block_entry)
            APPEND(&kept, kernel->find_block_entry);
    }
    set_used_globals(&file->device, &kept);
}

void provide_imports(struct unit *file)
{
    const struct ir *ir = &file->device;
    value_list imports = {0};
    FOR_EACH (part, file->parts) {
        part->kernel->run_thread = declare_entry(ir, part->entry_name);
        if (file->options.simd)
            part->kernel->find_block_entry = declare_entry(ir, format_string("%s.find", part->entry_name));
        APPEND(&file->kernels, part->kernel);
        FOR_EACH (spelling, part->imports)
            APPEND(&imports, find_import(file, part, spelling));
    }
    if (file->parts.count)
        qsort(file->kernels.items, file->kernels.count, sizeof(struct kernel *), by_position);
    size_t next = 0;
    FOR_EACH (part, file->parts)
        while (part->import_symbols.count < part->imports.count)
            APPEND(&part->import_symbols, symbol_of(imports.items[next++]));

    keep_with_table(file, imports);
}

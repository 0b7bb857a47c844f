/* variables.c: a module's variables in .global, .const and .shared, with their initial values. */
#include "emu/lower/front/ptx/module.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/scalar/shared.h"

enum { ADDRESS_BYTES = 8 };

LLVMLinkage linkage_of(const struct symbol *symbol)
{
    if (!symbol->is_defined || symbol->linkage == LINKAGE_VISIBLE)
        return LLVMExternalLinkage;
    return symbol->linkage == LINKAGE_PRIVATE ? LLVMInternalLinkage : LLVMWeakODRLinkage;
}

static LLVMValueRef declare_variable(struct unit *unit, const struct symbol *symbol)
{
    const struct ir *ir = &unit->device;
    LLVMTypeRef type = LLVMArrayType2(ir->i8, symbol->size);
    LLVMValueRef variable = LLVMAddGlobal(ir->module, type, symbol->name);
    LLVMSetAlignment(variable, symbol->alignment);
    if (symbol->space != SPACE_SHARED)
        return variable;
    LLVMSetInitializer(variable, symbol->is_defined ? LLVMGetUndef(type) : NULL);
    LLVMSetLinkage(variable, linkage_of(symbol));
    LLVMValueRef shared = declare_shared(unit, variable);
    LLVMDeleteGlobal(variable);
    return shared;
}

/* How many relocations from this one on make one whole address; nvcc spells an unaligned one byte by byte. */
static size_t parts_of_address(const struct ptx_relocation *first, const struct ptx_relocation *end)
{
    uint64_t bytes = 0;
    const struct ptx_relocation *part = first;
    for (; part < end && bytes < ADDRESS_BYTES; bytes += part++->size)
        if (part->target != first->target || part->addend != first->addend || part->shift != 8 * bytes ||
            part->offset != first->offset + bytes)
            return 0;
    bool is_absolute = first->target->kind != SYMBOL_VARIABLE || first->target->space != SPACE_SHARED;
    return bytes == ADDRESS_BYTES && is_absolute ? part - first : 0;
}

/* Null after an error. */
static LLVMValueRef build_initial_value(const struct unit *unit, const struct symbol *symbol)
{
    const struct ir *ir = &unit->device;
    if (!symbol->text)
        return LLVMConstNull(LLVMArrayType2(ir->i8, symbol->size));
    SCOPED char *bytes = allocate(symbol->size + 1, 1);
    SCOPED relocation_list relocations = {0};
    SCOPED value_list pieces = {0};
    struct ptx_error error;
    if (!cushim_ptx_initial_value(symbol, bytes, &relocations, &error)) {
        report_error_at(ir->context, unit->source, "%s", error.log);
        return NULL;
    }
    uint64_t done = 0;
    for (size_t i = 0, count = 0; i < relocations.count; i += count) {
        const struct ptx_relocation *first = &relocations.items[i];
        count = parts_of_address(first, relocations.items + relocations.count);
        if (!count) {
            report_error_at(ir->context, unit->source, "cushim lacks part of an address as the initial value of %s",
                            symbol->name);
            return NULL;
        }
        APPEND(&pieces, LLVMConstStringInContext2(ir->context, bytes + done, first->offset - done, true));
        APPEND(&pieces, LLVMConstGEP2(ir->i8, first->target->storage, VALUES(constant(ir->i64, first->addend))));
        done = first->offset + ADDRESS_BYTES;
    }
    APPEND(&pieces, LLVMConstStringInContext2(ir->context, bytes + done, symbol->size - done, true));
    return done ? LLVMConstStructInContext(ir->context, pieces.items, pieces.count, true) : pieces.items[0];
}

/* The value decides the variable's type, and may name the declaration that it replaces. */
static void define(struct unit *unit, struct symbol *symbol)
{
    LLVMValueRef value = build_initial_value(unit, symbol);
    if (!value)
        return;
    LLVMValueRef variable = define_variable(&unit->device, "", value, linkage_of(symbol));
    replace_global(symbol->storage, variable);
    symbol->storage = variable;
    rename_value(variable, symbol->name);
    LLVMSetAlignment(variable, symbol->alignment);
    LLVMSetExternallyInitialized(variable, true);
    enum cushim_variable_kind kind = symbol->is_managed                ? CUSHIM_VARIABLE_MANAGED
                                     : symbol->space == SPACE_CONSTANT ? CUSHIM_VARIABLE_CONSTANT
                                                                       : CUSHIM_VARIABLE_DEVICE;
    APPEND(&unit->variables, (struct variable){symbol->name, variable, symbol->size, symbol->alignment, kind});
}

void translate_variables(struct unit *unit)
{
    FOR_EACH (symbol, unit->ptx->symbols)
        if (symbol->kind == SYMBOL_VARIABLE)
            symbol->storage = declare_variable(unit, symbol);
    SCOPED value_list defined = {0};
    FOR_EACH (symbol, unit->ptx->variables) {
        define(unit, symbol);
        APPEND(&defined, symbol->storage);
    }
    set_used_globals(&unit->device, &defined);
}

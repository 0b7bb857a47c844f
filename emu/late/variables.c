/* variables.c: one mapping holds them all: a margin, those with initial values, those without, and a margin. */
#include "emu/late/variables.h"

#include "emu/core/os/pages.h"
#include "emu/support/arithmetic.h"

#include <string.h>

/* Programs read vectors from arrays that they declared with less. */
enum { LEAST_ALIGNMENT = 16, ARRAY_ALIGNMENT = 256 };

static uint64_t alignment_of(const struct symbol *variable)
{
    return larger(variable->alignment, variable->size >= ARRAY_ALIGNMENT ? ARRAY_ALIGNMENT : LEAST_ALIGNMENT);
}

static bool map_storage(struct late_module *module)
{
    size_t bytes = 2 * (size_t)CUSHIM_VARIABLE_MARGIN_BYTES;
    FOR_EACH (variable, module->ptx.variables)
        if (__builtin_add_overflow(bytes, variable->size, &bytes) ||
            __builtin_add_overflow(bytes, alignment_of(variable), &bytes))
            return false;
    module->storage_bytes = bytes;
    return (module->storage = cushim_pages_map(bytes));
}

static enum cushim_variable_kind kind_of(const struct symbol *variable)
{
    if (variable->is_managed)
        return CUSHIM_VARIABLE_MANAGED;
    return variable->space == SPACE_CONSTANT ? CUSHIM_VARIABLE_CONSTANT : CUSHIM_VARIABLE_DEVICE;
}

/* Returns where they end. */
static char *place(struct late_module *module, char *end, bool with_values)
{
    FOR_EACH (variable, module->ptx.variables) {
        if (with_values != (variable->text != NULL))
            continue;
        char *address = align_up(end, alignment_of(variable));
        module->row_of[variable->index] = variable_index;
        module->variable_rows.items[variable_index] = (struct cushim_variable){
            variable->name, NULL, address, variable->size, (uint32_t)variable->alignment, kind_of(variable)};
        end = address + larger(variable->size, 1);
    }
    return end;
}

static bool initialise(const struct late_module *module, const struct symbol *variable, struct ptx_error *error)
{
    char *bytes = (char *)cushim_late_address(module, variable);
    relocation_list relocations = {0};
    bool is_sound = cushim_ptx_initial_value(variable, bytes, &relocations, error);
    FOR_EACH (relocation, relocations) {
        const struct symbol *target = relocation.target;
        if (is_sound && target->kind == SYMBOL_VARIABLE && target->space == SPACE_SHARED)
            is_sound = cushim_ptx_fail(error, PTX_INVALID, variable->input->name, variable->line,
                                       "%s cannot start with the address of shared memory", variable->name);
        uint64_t value = ((uintptr_t)cushim_late_address(module, target) + relocation.addend) >> relocation.shift;
        memcpy(bytes + relocation.offset, &value, relocation.size);
    }
    CLEAR(&relocations);
    return is_sound;
}

bool cushim_late_create_variables(struct late_module *module, struct ptx_error *error)
{
    if (!module->ptx.variables.count)
        return true;
    if (!map_storage(module))
        return cushim_ptx_fail(error, PTX_OUT_OF_MEMORY, NULL, 0, "out of memory for its variables");
    char *zeros = place(module, module->storage + CUSHIM_VARIABLE_MARGIN_BYTES, true);
    place(module, zeros, false);
    module->table.zeros = zeros;
    module->variable_rows.count = module->ptx.variables.count;
    FOR_EACH (variable, module->ptx.variables)
        if (variable->text && !initialise(module, variable, error))
            return false;
    return true;
}

void cushim_late_free_variables(struct late_module *module)
{
    if (module->storage)
        cushim_pages_unmap(module->storage, module->storage_bytes);
}

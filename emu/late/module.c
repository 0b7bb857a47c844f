/* module.c: builds from PTX the table that a compiler would, less the code. */
#include "emu/core/module/module.h"
#include "emu/core/exec/grid.h"
#include "emu/core/sched/queue.h"
#include "emu/late/prebuilt.h"
#include "emu/late/registers.h"
#include "emu/late/variables.h"
#include "emu/late/versions.h"
#include "emu/support/arithmetic.h"

#include <string.h>

static bool lack_memory(struct ptx_error *error)
{
    return cushim_ptx_fail(error, PTX_OUT_OF_MEMORY, NULL, 0, "out of memory");
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && memcmp(text, word, length) == 0;
}

/* Only these reach cushim-lower, whatever an image says. ptxas's travel in the slice. */
static bool read_options(struct late_module *module, const char *options)
{
    for (size_t length; *(options += strspn(options, " \t")); options += length) {
        length = strcspn(options, " \t");
        module->wants_fibers |= is_word(options, length, "--engine=fiber");
        module->wants_exact_math |= is_word(options, length, "--exact-math");
        if (!module->cpu_option && strncmp(options, "--cpu=", strlen("--cpu=")) == 0 &&
            !(module->cpu_option = strndup(options, length)))
            return false;
    }
    return true;
}

/* Kernels */

static struct cushim_xyz shape_of(const unsigned sides[3])
{
    return (struct cushim_xyz){sides[0], sides[1], sides[2]};
}

static uint32_t most_threads(const struct ptx_directives *directives)
{
    const unsigned *sides = directives->reqntid[0] ? directives->reqntid : directives->maxntid;
    return (uint32_t)smaller(cushim_xyz_volume(shape_of(sides)), CUSHIM_MAX_BLOCK_THREADS);
}

static bool add_kernel(struct late_module *module, struct symbol *symbol, struct ptx_error *error)
{
    const struct ptx_function *function = symbol->function;
    struct ptx_needs needs = {0};
    if (!cushim_ptx_find_needs(&module->ptx, symbol, &needs, error))
        return false;
    uint32_t shared_bytes = (uint32_t)needs.shared_bytes;
    cushim_ptx_free_needs(&needs);
    struct cushim_parameter *parameters = calloc(function->parameters.count + 1, sizeof *parameters);
    if (!parameters)
        return lack_memory(error);
    FOR_EACH (parameter, function->parameters)
        parameters[parameter_index] = (struct cushim_parameter){(uint32_t)parameter->offset, (uint32_t)parameter->size};

    size_t row = module->row_of[symbol->index] = module->kernel_rows.count++;
    module->kernels[row] = (struct late_kernel){
        .shown = {.listed = &module->kernel_rows.items[row],
                  .lower = cushim_late_lower,
                  .count_registers = cushim_late_count_registers,
                  .required_block = shape_of(function->directives.reqntid),
                  .required_cluster = shape_of(function->directives.reqnctapercluster)},
        .module = module,
        .symbol = symbol,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .registers = -1,
        .virtual_registers = -1,
    };
    module->kernel_rows.items[row] = (struct cushim_kernel){
        .name = symbol->name,
        .parameters = parameters,
        .parameter_count = (uint32_t)function->parameters.count,
        .parameter_bytes = (uint32_t)function->parameter_bytes,
        .static_shared_bytes = shared_bytes,
        .local_bytes = (uint32_t)function->local_bytes,
        .max_threads = most_threads(&function->directives),
        .architecture = 10 * symbol->input->target,
        .late = &module->kernels[row].shown,
    };
    return true;
}

/* Names */

static struct cushim_kernel *kernel_row(const struct late_module *module, const struct symbol *symbol)
{
    bool has_row = symbol && symbol->is_defined && symbol->kind == SYMBOL_KERNEL;
    return has_row ? &module->kernel_rows.items[module->row_of[symbol->index]] : NULL;
}

static struct cushim_variable *variable_row(const struct late_module *module, const struct symbol *symbol)
{
    bool has_row = symbol && symbol->is_defined && symbol->kind == SYMBOL_VARIABLE && symbol->space != SPACE_SHARED;
    return has_row ? &module->variable_rows.items[module->row_of[symbol->index]] : NULL;
}

/* Nothing is ever read at a function's address, so its symbol's will do. */
const void *cushim_late_address(const struct late_module *module, const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_FUNCTION)
        return symbol->is_defined || symbol->linkage != LINKAGE_WEAK ? symbol : NULL;
    const struct cushim_variable *variable = variable_row(module, symbol);
    return variable ? variable->address : (const void *)kernel_row(module, symbol);
}

/* There is room for a further row. */
#define GIVE_HANDLE(rows, row, given)                                                                                  \
    do {                                                                                                               \
        if ((row)->handle && (row)->handle != (given)) {                                                               \
            (rows).items[(rows).count] = *(row);                                                                       \
            (row) = &(rows).items[(rows).count++];                                                                     \
        }                                                                                                              \
        (row)->handle = (given);                                                                                       \
    } while (0)

static void give_handle(struct late_module *module, const struct cushim_late_handle *given)
{
    const struct symbol *symbol = cushim_ptx_find(&module->ptx, given->name);
    struct cushim_kernel *kernel = kernel_row(module, symbol);
    struct cushim_variable *variable = variable_row(module, symbol);
    if (kernel) {
        GIVE_HANDLE(module->kernel_rows, kernel, given->handle);
    } else if (variable && given->managed) {
        variable->handle = *given->managed = variable->address;
        variable->kind = CUSHIM_VARIABLE_MANAGED;
    } else if (variable) {
        GIVE_HANDLE(module->variable_rows, variable, given->handle);
    }
}

/* Loading and unloading */

static void destroy(struct late_module *module)
{
    for (size_t i = 0; i < smaller(module->kernel_rows.count, module->ptx.kernels.count); i++) {
        cushim_late_free_versions(&module->kernels[i]);
        free((void *)module->kernel_rows.items[i].parameters);
    }
    cushim_late_free_variables(module);
    cushim_ptx_free_module(&module->ptx);
    CLEAR(&module->kernel_rows);
    CLEAR(&module->variable_rows);
    free(module->kernels);
    free(module->row_of);
    free(module->cpu_option);
    free(module->source);
    free(module);
}

/* Rows are pointed to, so their lists never grow after this. */
static bool allocate(struct late_module *module, const char *source, size_t handle_count)
{
    const struct ptx_module *ptx = &module->ptx;
    FOR_EACH (input, ptx->inputs)
        if (input->options && !read_options(module, input->options))
            return false;
    return (module->source = strdup(source ? source : "a module")) &&
           (module->kernels = calloc(ptx->kernels.count + 1, sizeof *module->kernels)) &&
           (module->row_of = calloc(ptx->symbols.count + 1, sizeof *module->row_of)) &&
           RESERVE(&module->kernel_rows, ptx->kernels.count + handle_count) &&
           RESERVE(&module->variable_rows, ptx->variables.count + handle_count);
}

static bool enrol(struct late_module *module)
{
    struct cushim_module *table = &module->table;
    table->abi_version = CUSHIM_ABI_VERSION;
    table->kernel_count = (uint32_t)module->kernel_rows.count;
    table->variable_count = (uint32_t)module->variable_rows.count;
    table->kernels = module->kernel_rows.items;
    table->variables = module->variable_rows.items;
    table->source = module->source;
    struct cushim_loaded_module *loaded;
    return cushim_module_create(table, &loaded) == CUSHIM_LOADED;
}

const struct cushim_module *cushim_late_load_with_handles(struct ptx_module *linked, const char *source,
                                                          const struct cushim_late_handle *handles, size_t count,
                                                          struct ptx_error *error)
{
    struct late_module *module = calloc(1, sizeof *module);
    if (!module) {
        cushim_ptx_free_module(linked);
        lack_memory(error);
        return NULL;
    }
    module->ptx = *linked;
    *linked = (struct ptx_module){0};
    bool is_sound = allocate(module, source, count) || lack_memory(error);
    FOR_EACH (symbol, module->ptx.kernels)
        is_sound = is_sound && add_kernel(module, symbol, error);
    is_sound = is_sound && cushim_late_create_variables(module, error);
    for (size_t i = 0; is_sound && i < count; i++)
        give_handle(module, &handles[i]);
    if (is_sound && (enrol(module) || lack_memory(error)))
        return &module->table;
    destroy(module);
    return NULL;
}

const struct cushim_module *cushim_late_load(struct ptx_module *linked, const char *source, struct ptx_error *error)
{
    if (cushim_prebuilt_is_wrapped_in(linked))
        return cushim_prebuilt_load(linked, source, error);
    return cushim_late_load_with_handles(linked, source, NULL, 0, error);
}

void cushim_late_unload(const struct cushim_module *table)
{
    if (cushim_is_prebuilt(table)) {
        cushim_prebuilt_unload(table);
        return;
    }
    cushim_module_unload(table);
    /* At exit it stays. */
    if (!cushim_module_find(table))
        destroy((struct late_module *)table);
}

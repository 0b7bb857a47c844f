/* link.c: gives each name of a module's inputs one meaning.
 *
 * Of the symbols that share a name, a definition beats a declaration; .visible beats .common, which beats .weak; the
 * largest .common wins, and the first .weak. Private symbols share nothing, and are renamed where they must be. */
#include "emu/ptx/parser.h"
#include "emu/ptx/walk.h"
#include "emu/support/arithmetic.h"

#define FOR_EACH_SYMBOL(symbol, module)                                                                                \
    FOR_EACH (input, (module)->inputs)                                                                                 \
        FOR_EACH (symbol, input->symbols)

static bool beats(const struct symbol *symbol, const struct symbol *other)
{
    if (symbol->linkage == LINKAGE_COMMON && other->linkage == LINKAGE_COMMON)
        return symbol->size > other->size;
    return symbol->linkage > other->linkage;
}

static bool check_pair(const struct symbol *symbol, const struct symbol *earlier, struct ptx_error *error)
{
    const char *fault = NULL;
    if (symbol->linkage == LINKAGE_VISIBLE && earlier->linkage == LINKAGE_VISIBLE)
        fault = "is defined already";
    else if (symbol->kind != earlier->kind || symbol->space != earlier->space)
        fault = "is another kind of thing";
    else if (symbol->function && !cushim_ptx_same_signature(symbol->function, earlier->function))
        fault = "has other parameters or results";
    return !fault || cushim_ptx_fail(error, PTX_CONFLICTING_SYMBOL, symbol->input->name, symbol->line,
                                     "%s %s in %s, line %u", symbol->name, fault, earlier->input->name, earlier->line);
}

static bool share_name(struct ptx_names *names, struct symbol *symbol, struct ptx_error *error)
{
    struct ptx_name *name = cushim_ptx_intern(names, symbol->name, strlen(symbol->name));
    if (!name)
        return cushim_ptx_fail_for_memory(error);
    struct symbol *earlier = name->value;
    if (earlier && !check_pair(symbol, earlier, error))
        return false;
    if (!earlier || beats(symbol, earlier))
        name->value = symbol;
    if (earlier)
        symbol->alignment = earlier->alignment = larger(symbol->alignment, earlier->alignment);
    return true;
}

static bool name_privately(const struct ptx_module *module, bool statics, struct ptx_error *error)
{
    FOR_EACH_SYMBOL (symbol, module) {
        if (symbol->linkage != LINKAGE_PRIVATE || symbol->is_static != statics)
            continue;
        const struct ptx_name *name = cushim_ptx_claim(module->names, symbol->name, strlen(symbol->name), symbol);
        if (!name)
            return cushim_ptx_fail_for_memory(error);
        symbol->name = name->text;
    }
    return true;
}

static bool give_names(struct ptx_module *module, struct ptx_error *error)
{
    struct ptx_arena *memory = &module->inputs.items[0]->tables->memory;
    module->names = cushim_ptx_allocate(memory, sizeof *module->names);
    if (!module->names)
        return cushim_ptx_fail_for_memory(error);
    module->names->memory = memory;
    FOR_EACH_SYMBOL (symbol, module)
        if (symbol->linkage != LINKAGE_PRIVATE && !share_name(module->names, symbol, error))
            return false;
    /* The host may ask for a private name, but not for one inside a function, so those come last. */
    return name_privately(module, false, error) && name_privately(module, true, error);
}

static void redirect(symbol_list *symbols)
{
    FOR_EACH (symbol, *symbols)
        symbols->items[symbol_index] = symbol->definition;
}

/* Having no other input to look in, ptxas defines such a variable itself. */
static bool is_defined_by_default(const struct ptx_module *module, const struct symbol *symbol, enum ptx_link_mode mode)
{
    return mode == LINK_WHOLE && module->inputs.count == 1 && !symbol->input->ptxas.relocatable &&
           symbol->kind == SYMBOL_VARIABLE && symbol->space != SPACE_SHARED && symbol->size;
}

static bool list_symbol(struct ptx_module *module, struct symbol *symbol)
{
    symbol->index = module->symbols.count;
    if (!TRY_APPEND(&module->symbols, symbol))
        return false;
    if (symbol->is_defined && symbol->kind == SYMBOL_KERNEL)
        return TRY_APPEND(&module->kernels, symbol);
    if (symbol->is_defined && symbol->kind == SYMBOL_VARIABLE && symbol->space != SPACE_SHARED)
        return TRY_APPEND(&module->variables, symbol);
    return true;
}

static bool list_definitions(struct ptx_module *module, enum ptx_link_mode mode)
{
    FOR_EACH_SYMBOL (symbol, module) {
        struct symbol *chosen = cushim_ptx_value_of(module->names, symbol->name, strlen(symbol->name));
        symbol->definition = chosen->original ? chosen->original : chosen;
    }
    FOR_EACH_SYMBOL (symbol, module) {
        if (symbol->definition != symbol)
            continue;
        symbol->is_defined |= is_defined_by_default(module, symbol, mode);
        if (!list_symbol(module, symbol))
            return false;
        redirect(&symbol->mentions);
        if (symbol->function)
            redirect(&symbol->function->callees);
        FOR_EACH (mentioned, symbol->mentions)
            mentioned->is_address_taken = mentioned->function;
    }
    FOR_EACH (symbol, module->symbols)
        if (symbol->is_address_taken && !TRY_APPEND(&module->address_taken, symbol))
            return false;
    return true;
}

static bool may_be_undefined(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_VARIABLE)
        return symbol->space == SPACE_SHARED;
    return cushim_ptx_is_provided(symbol->name);
}

static bool follow_uses(struct walk *walk, const struct symbol *user, const symbol_list *used, struct ptx_error *error)
{
    FOR_EACH (symbol, *used) {
        if (!symbol->is_defined && !walk->is_reached[symbol->index] && !may_be_undefined(symbol))
            return cushim_ptx_fail(error, PTX_UNDEFINED_SYMBOL, user->input->name, user->line,
                                   "%s is not defined, and %s uses it", symbol->name, user->name);
        reach(walk, symbol);
    }
    return true;
}

/* Like NVIDIA's linker, it overlooks what only dead code uses. */
static bool check_uses(const struct ptx_module *module, struct ptx_error *error)
{
    struct walk walk;
    bool is_whole = start_walk(&walk, module) || cushim_ptx_fail_for_memory(error);
    if (is_whole) {
        reach_all(&walk, &module->kernels);
        reach_all(&walk, &module->variables);
    }
    for (size_t i = 0; is_whole && i < walk.reached.count; i++) {
        const struct symbol *user = walk.reached.items[i];
        is_whole = follow_uses(&walk, user, &user->mentions, error) &&
                   (!user->function || follow_uses(&walk, user, &user->function->callees, error));
    }
    end_walk(&walk);
    return is_whole;
}

/* Only what the kernel names itself, which takes no search; a launch checks the rest. */
static bool check_shared_memory(const struct symbol *kernel, struct ptx_error *error)
{
    uint64_t most = kernel->input->is_specific ? 227 * KIB : 48 * KIB, bytes = 0;
    FOR_EACH (symbol, kernel->mentions)
        if (symbol->space == SPACE_SHARED && symbol->is_defined && (bytes += symbol->size) > most)
            return cushim_ptx_fail(error, PTX_INVALID, kernel->input->name, kernel->line,
                                   "%s uses more than %u bytes of static shared memory", kernel->name, (unsigned)most);
    return true;
}

bool cushim_ptx_link(struct ptx_module *module, enum ptx_link_mode mode, struct ptx_error *error)
{
    if (!module->inputs.count)
        return true;
    if (!give_names(module, error))
        return false;
    if (!list_definitions(module, mode))
        return cushim_ptx_fail_for_memory(error);
    if (mode == LINK_PARTIAL)
        return true;
    FOR_EACH (kernel, module->kernels)
        if (!check_shared_memory(kernel, error))
            return false;
    return check_uses(module, error);
}

/* needs.c: what a kernel reaches, from the lists that loading left. */
#include "emu/ptx/walk.h"
#include "emu/support/arithmetic.h"

/* A kernel whose address is used is launched, and does not run as part of this one. */
static void find_functions(const struct ptx_module *module, struct walk *running, struct ptx_needs *needs)
{
    FOR_EACH (symbol, running->reached) {
        reach_all(running, &symbol->function->callees);
        if (!symbol->function->calls_indirectly || needs->calls_indirectly)
            continue;
        needs->calls_indirectly = true;
        FOR_EACH (target, module->address_taken)
            if (target->kind == SYMBOL_FUNCTION)
                reach(running, target);
    }
}

static bool sort_out(const struct walk *running, struct walk *used, struct ptx_needs *needs)
{
    FOR_EACH (function, running->reached)
        reach_all(used, &function->mentions);
    FOR_EACH (symbol, used->reached) {
        if (symbol->space == SPACE_SHARED) {
            if (symbol->is_defined)
                needs->shared_bytes = round_up(needs->shared_bytes, symbol->alignment) + symbol->size;
            continue;
        }
        symbol_list *list = symbol->function ? &needs->address_taken : &needs->variables;
        if (!TRY_APPEND(list, symbol))
            return false;
        if (!symbol->function)
            reach_all(used, &symbol->mentions);
    }
    return TRY_EXTEND(&needs->functions, running->reached.items, running->reached.count);
}

bool cushim_ptx_find_needs(const struct ptx_module *module, const struct symbol *kernel, struct ptx_needs *needs,
                           struct ptx_error *error)
{
    struct walk running = {0}, used = {0};
    *needs = (struct ptx_needs){0};
    bool is_found = start_walk(&running, module) && start_walk(&used, module);
    if (is_found) {
        reach(&running, kernel->definition);
        find_functions(module, &running, needs);
        is_found = sort_out(&running, &used, needs);
    }
    end_walk(&running);
    end_walk(&used);
    if (!is_found)
        cushim_ptx_free_needs(needs);
    return is_found || cushim_ptx_fail_for_memory(error);
}

void cushim_ptx_free_needs(struct ptx_needs *needs)
{
    CLEAR(&needs->functions);
    CLEAR(&needs->variables);
    CLEAR(&needs->address_taken);
}

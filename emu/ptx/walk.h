/* walk.h: a list of a linked module's symbols that grows while it is read, and holds each once. */
#ifndef CUSHIM_PTX_WALK_H
#define CUSHIM_PTX_WALK_H

#include "emu/ptx/module.h"

struct walk {
    symbol_list reached;
    bool *is_reached; /* by a symbol's index */
};

/* It takes all the memory that it can need, and returns false if there is none. It must be ended either way. */
static inline bool start_walk(struct walk *walk, const struct ptx_module *module)
{
    *walk = (struct walk){.is_reached = calloc(module->symbols.count + 1, sizeof(bool))};
    return walk->is_reached && RESERVE(&walk->reached, module->symbols.count);
}

static inline void reach(struct walk *walk, struct symbol *symbol)
{
    if (!walk->is_reached[symbol->index])
        walk->reached.items[walk->reached.count++] = symbol;
    walk->is_reached[symbol->index] = true;
}

static inline void reach_all(struct walk *walk, const symbol_list *symbols)
{
    FOR_EACH (symbol, *symbols)
        reach(walk, symbol);
}

static inline void end_walk(struct walk *walk)
{
    CLEAR(&walk->reached);
    free(walk->is_reached);
}

#endif

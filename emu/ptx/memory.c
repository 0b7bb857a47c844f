/* memory.c: allocation for the parser, which escapes if it fails. */
#include "emu/ptx/parser.h"

void *cushim_ptx_checked(struct parser *parser, void *memory)
{
    if (memory)
        return memory;
    cushim_ptx_fail_for_memory(parser->lexer.error);
    longjmp(parser->lexer.escape, 1);
}

/* The list is full. */
void *cushim_ptx_grown(struct parser *parser, struct ptx_arena *arena, const void *items, size_t *capacity,
                       size_t item_size)
{
    size_t count = *capacity;
    *capacity = count ? 2 * count : 4;
    void *moved = cushim_ptx_checked(parser, cushim_ptx_allocate(arena, *capacity * item_size));
    return count ? memcpy(moved, items, count * item_size) : moved;
}

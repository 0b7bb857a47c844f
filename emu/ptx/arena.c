/* arena.c: allocation from chunks, which start small since most asm statements are. */
#include "emu/ptx/arena.h"

#include "emu/support/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CHUNK = 2 * KIB, LARGEST_CHUNK = 64 * KIB };

struct ptx_chunk {
    struct ptx_chunk *older;
    size_t size;
    char bytes[];
};

void *cushim_ptx_allocate(struct ptx_arena *arena, size_t size)
{
    size = round_up(size, sizeof(uint64_t));
    struct ptx_chunk *chunk = arena->newest;
    if (!chunk || size > chunk->size - arena->used) {
        size_t room = larger(size, chunk ? smaller(2 * chunk->size, LARGEST_CHUNK) : FIRST_CHUNK);
        chunk = malloc(sizeof *chunk + room);
        if (!chunk)
            return NULL;
        *chunk = (struct ptx_chunk){.older = arena->newest, .size = room};
        *arena = (struct ptx_arena){.newest = chunk};
    }
    arena->used += size;
    return memset(chunk->bytes + arena->used - size, 0, size);
}

char *cushim_ptx_copy_text(struct ptx_arena *arena, const char *text, size_t length)
{
    char *copy = cushim_ptx_allocate(arena, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void cushim_ptx_reset_arena(struct ptx_arena *arena)
{
    while (arena->newest && arena->newest->older) {
        struct ptx_chunk *chunk = arena->newest->older;
        arena->newest->older = chunk->older;
        free(chunk);
    }
    arena->used = 0;
}

void cushim_ptx_free_arena(struct ptx_arena *arena)
{
    cushim_ptx_reset_arena(arena);
    free(arena->newest);
    arena->newest = NULL;
}

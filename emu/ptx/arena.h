/* arena.h: memory that is freed all at once, so that a parser may give up anywhere. */
#ifndef CUSHIM_PTX_ARENA_H
#define CUSHIM_PTX_ARENA_H

#include <stddef.h>

/* All zeros is the empty one. */
struct ptx_arena {
    struct ptx_chunk *newest;
    size_t used; /* of that chunk */
};

/* These return null if memory is short. The first gives zeros, and the second adds a final zero. */
void *cushim_ptx_allocate(struct ptx_arena *arena, size_t size);
char *cushim_ptx_copy_text(struct ptx_arena *arena, const char *text, size_t length);

/* Takes back all that was allocated, but keeps a chunk for what comes next. */
void cushim_ptx_reset_arena(struct ptx_arena *arena);
void cushim_ptx_free_arena(struct ptx_arena *arena);

#endif

/* window.c: maps the window once, and moves its start instead of its guard, which would take a system call. */
#include "emu/core/exec/window.h"

#include "emu/core/exec/readers.h"
#include "emu/core/os/pages.h"
#include "emu/support/arithmetic.h"

/* A multiple of every page size in use. */
#define MARGIN_BYTES round_up(CUSHIM_SHARED_MARGIN_BYTES, 64 * KIB)
#define BYTES_BEFORE_GUARD (MARGIN_BYTES + CUSHIM_SHARED_OWN_BYTES)
#define GUARD_BYTES (CUSHIM_SHARED_COMMON_START - BYTES_BEFORE_GUARD)
#define MAPPING_BYTES (BYTES_BEFORE_GUARD + CUSHIM_SHARED_WINDOW_BYTES + MARGIN_BYTES)

/* A GPU's dynamic bytes start at a multiple of the first, and it grants a block a multiple of the second. */
enum { DYNAMIC_ALIGNMENT = 16, GRANULE_BYTES = 128 };

bool cushim_window_map(struct cushim_window *window)
{
    char *mapping = cushim_pages_map(MAPPING_BYTES);
    if (!mapping)
        return false;
    cushim_pages_prefer_huge(mapping, MAPPING_BYTES, false);
    window->guard = mapping + BYTES_BEFORE_GUARD;
    return cushim_pages_protect(window->guard, GUARD_BYTES, false);
}

void cushim_window_unmap(struct cushim_window *window)
{
    if (window->guard)
        cushim_pages_unmap(window->guard - BYTES_BEFORE_GUARD, MAPPING_BYTES);
    window->guard = NULL;
}

char *cushim_window_start(const struct cushim_window *window, const struct cushim_grid *grid)
{
    /* Such a reader reports an overrun itself, and lets the kernel go on. */
    if (cushim_readers.report_faults)
        return window->guard - CUSHIM_SHARED_OWN_BYTES;
    const struct cushim_kernel *kernel = grid->kernel;
    uint64_t end = kernel->dynamic_shared_offset + grid->dynamic_shared_bytes;
    if (grid->dynamic_shared_bytes) {
        uint64_t on_gpu = round_up(kernel->static_shared_bytes, DYNAMIC_ALIGNMENT) + grid->dynamic_shared_bytes;
        end += round_up(on_gpu, GRANULE_BYTES) - on_gpu;
    }
    bool is_loose = kernel->flags & CUSHIM_KERNEL_LOOSE_SHARED;
    return window->guard - round_up(end, is_loose ? CUSHIM_SHARED_LOOSE_ALIGNMENT : CUSHIM_SHARED_ALIGNMENT);
}

bool cushim_window_is_overrun(const struct cushim_window *window, const void *address)
{
    return (uintptr_t)address - (uintptr_t)window->guard < GUARD_BYTES;
}

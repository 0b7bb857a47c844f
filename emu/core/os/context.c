/* context.c: maps stacks with guards below them, and tells the sanitizers and Valgrind which one is running. */
#include "emu/core/os/context.h"

#include "emu/support/arithmetic.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>

#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_STACK_REGISTER(start, end) 0
#define VALGRIND_STACK_DEREGISTER(id) (void)(id)
#endif

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif
#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* since Linux 6.13 */
#endif

/* A multiple of every page size in use. */
#define GUARD_BYTES (64 * KIB)

#if defined(CUSHIM_ADDRESS_SANITIZER)
#include <sanitizer/asan_interface.h>

/* The pthread's own stack, which ASan describes when we leave it. */
static __thread const void *own_bottom;
static __thread size_t own_bytes;
static __thread bool is_leaving_own;

static void announce_arrival(const struct cushim_context *context)
{
    __sanitizer_finish_switch_fiber(context->sanitizer_state, is_leaving_own ? &own_bottom : NULL,
                                    is_leaving_own ? &own_bytes : NULL);
}

static void announce_end(struct cushim_context *context)
{
    __asan_unpoison_memory_region(context->bottom, context->bytes);
    context->sanitizer_state = NULL;
}

uint32_t cushim_context_switch(struct cushim_context *from, struct cushim_context *to, uint32_t message)
{
    is_leaving_own = !from->bottom;
    __sanitizer_start_switch_fiber(&from->sanitizer_state, to->bottom ? to->bottom : own_bottom,
                                   to->bottom ? to->bytes : own_bytes);
    message = cushim_cpu_switch_stack(&from->suspended, to->suspended, message);
    announce_arrival(from);
    return message;
}

#else

static void announce_arrival(const struct cushim_context *context)
{
    (void)context;
}

#if defined(CUSHIM_THREAD_SANITIZER)
#include <sanitizer/tsan_interface.h>

static void announce_end(struct cushim_context *context)
{
    if (context->sanitizer_state)
        __tsan_destroy_fiber(context->sanitizer_state);
    context->sanitizer_state = NULL;
}

uint32_t cushim_context_switch(struct cushim_context *from, struct cushim_context *to, uint32_t message)
{
    void *resumed = to->suspended;
    void **suspended = &from->suspended;
    from->sanitizer_state = __tsan_get_current_fiber();
    if (!to->sanitizer_state)
        to->sanitizer_state = __tsan_create_fiber(0);
    __tsan_switch_to_fiber(to->sanitizer_state, 0);
    return cushim_cpu_switch_stack(suspended, resumed, message);
}

#else

static void announce_end(struct cushim_context *context)
{
    (void)context;
}

#endif
#endif

/* On older kernels each guard splits a mapping in two, and a process may have 65530 mappings. Stacks past this many go
 * unguarded there, rather than making the program's own mmap calls fail. */
enum { MAX_GUARD_MAPPINGS = 20000 };
static atomic_uint guard_mappings;

/* An emulator of another CPU may accept the advice and ignore it, so the first guard is tried with a system call. */
static bool install_guard(char *guard)
{
    static atomic_bool is_trusted;
    if (madvise(guard, GUARD_BYTES, MADV_GUARD_INSTALL) != 0)
        return false;
    if (!is_trusted && madvise(guard, GUARD_BYTES, MADV_POPULATE_READ) != 0 && errno == EFAULT)
        is_trusted = true;
    return is_trusted;
}

static bool protect_guard(char *guard)
{
    if (atomic_fetch_add(&guard_mappings, 1) < MAX_GUARD_MAPPINGS && mprotect(guard, GUARD_BYTES, PROT_NONE) == 0)
        return true;
    atomic_fetch_sub(&guard_mappings, 1);
    return false;
}

static void enter(void *argument)
{
    const struct cushim_context *context = argument;
    announce_arrival(context);
    context->entry(context->argument);
}

static void prepare(struct cushim_context *context)
{
    /* Stacks that all began at the same offset in a page would compete for the same cache sets. */
    size_t stagger = scramble((uintptr_t)context->bottom) % 48 * 64;
    context->suspended =
        cushim_cpu_prepare_stack(context->bottom, context->bottom + context->bytes - stagger, enter, context);
}

bool cushim_context_create(struct cushim_context *context, size_t bytes, void (*entry)(void *), void *argument)
{
    /* Stacks lie end to end. An odd number of pages apart, their tops spread over the sets of the TLB. */
    bytes = round_up(bytes, 2 * GUARD_BYTES) + (size_t)sysconf(_SC_PAGESIZE);
    char *guard = mmap(NULL, GUARD_BYTES + bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return false;
    madvise(guard, GUARD_BYTES + bytes, MADV_NOHUGEPAGE); /* most stacks only ever touch their top page */
    *context = (struct cushim_context){
        .bottom = guard + GUARD_BYTES,
        .bytes = bytes,
        .guard_is_mapping = !install_guard(guard) && protect_guard(guard),
        .valgrind_id = VALGRIND_STACK_REGISTER(guard + GUARD_BYTES, guard + GUARD_BYTES + bytes - 1),
        .entry = entry,
        .argument = argument,
    };
    prepare(context);
    return true;
}

void cushim_context_restart(struct cushim_context *context)
{
    announce_end(context);
    prepare(context);
}

void cushim_context_destroy(struct cushim_context *context)
{
    announce_end(context);
    VALGRIND_STACK_DEREGISTER(context->valgrind_id);
    munmap(context->bottom - GUARD_BYTES, GUARD_BYTES + context->bytes);
    if (context->guard_is_mapping)
        atomic_fetch_sub(&guard_mappings, 1);
}

bool cushim_context_holds(const struct cushim_context *context, const void *address)
{
    return (uintptr_t)address - (uintptr_t)context->bottom < context->bytes;
}

bool cushim_context_is_overflow(const struct cushim_context *context, const void *address)
{
    return (uintptr_t)context->bottom - (uintptr_t)address <= GUARD_BYTES;
}

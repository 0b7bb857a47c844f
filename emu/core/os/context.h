/* context.h: a guarded stack and the code suspended on it. Switches are announced to the sanitizers. */
#ifndef CUSHIM_CORE_CONTEXT_H
#define CUSHIM_CORE_CONTEXT_H

#include "emu/core/os/cpu/cpu.h"

#include <stddef.h>

#ifdef __has_feature
#define CUSHIM_HAS_FEATURE(name) __has_feature(name)
#else
#define CUSHIM_HAS_FEATURE(name) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || CUSHIM_HAS_FEATURE(address_sanitizer)
#define CUSHIM_ADDRESS_SANITIZER
#elif defined(__SANITIZE_THREAD__) || CUSHIM_HAS_FEATURE(thread_sanitizer)
#define CUSHIM_THREAD_SANITIZER
#endif
#if defined(CUSHIM_ADDRESS_SANITIZER) || defined(CUSHIM_THREAD_SANITIZER)
#define CUSHIM_IS_SANITIZED 1
#else
#define CUSHIM_IS_SANITIZED 0
#endif

/* All zeros stands for the pthread's own stack. */
struct cushim_context {
    void *suspended;
    char *bottom; /* the guard lies just below */
    size_t bytes;
    bool guard_is_mapping;
    void (*entry)(void *);
    void *argument;
    void *sanitizer_state;
    unsigned valgrind_id;
};

/* The first switch to it calls entry(argument), which never returns. Fails if the host is out of memory. */
bool cushim_context_create(struct cushim_context *context, size_t bytes, void (*entry)(void *), void *argument);
/* Forgets what is suspended there, so that the next switch starts over. */
void cushim_context_restart(struct cushim_context *context);
void cushim_context_destroy(struct cushim_context *context);

bool cushim_context_holds(const struct cushim_context *context, const void *address);
/* Whether a fault at this address means that the stack has overflowed. */
bool cushim_context_is_overflow(const struct cushim_context *context, const void *address);

#if CUSHIM_IS_SANITIZED
uint32_t cushim_context_switch(struct cushim_context *from, struct cushim_context *to, uint32_t message);
#else
static inline uint32_t cushim_context_switch(struct cushim_context *from, struct cushim_context *to, uint32_t message)
{
    return cushim_cpu_switch_stack(&from->suspended, to->suspended, message);
}
#endif

#endif

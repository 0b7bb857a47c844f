/* generic.c: the core's processor functions in portable C. Each switch costs a system call. */
#include "emu/core/os/cpu/cpu.h"

#ifdef CUSHIM_CPU_GENERIC

#include <fenv.h>
#include <string.h>
#include <sys/auxv.h>
#include <ucontext.h>

/* It lies at the top of a stack that has not started. */
struct start {
    ucontext_t context;
    void (*entry)(void *);
    void *argument;
};

/* makecontext cannot pass a pointer. */
static __thread void *last_resumed;
static __thread uint32_t last_message;

static void enter_stack(void)
{
    const struct start *start = last_resumed;
    fesetenv(FE_DFL_ENV); /* a context carries the modes of whoever made it */
    start->entry(start->argument);
}

void *cushim_cpu_prepare_stack(char *bottom, char *top, void (*entry)(void *), void *argument)
{
    struct start *volatile start = (struct start *)top - 1;
    start->entry = entry;
    start->argument = argument;
    getcontext(&start->context);
    start->context.uc_stack = (stack_t){.ss_sp = bottom, .ss_size = (size_t)((char *)start - bottom)};
    start->context.uc_link = NULL;
    makecontext(&start->context, enter_stack, 0);
    return start;
}

uint32_t cushim_cpu_switch_stack(void **suspended, void *resumed, uint32_t message)
{
    ucontext_t here = {.uc_link = NULL};
    *suspended = &here;
    last_resumed = resumed;
    last_message = message;
    swapcontext(&here, resumed);
    *suspended = NULL;
    return last_message;
}

_Static_assert(sizeof(fenv_t) <= sizeof(struct cushim_float_modes), "the floating-point environment must fit");

void cushim_cpu_set_float_modes(bool flush_subnormals, struct cushim_float_modes *saved)
{
    (void)flush_subnormals; /* C has no way to ask for it */
    fenv_t environment;
    fegetenv(&environment);
    memcpy(saved, &environment, sizeof environment);
    fesetenv(FE_DFL_ENV);
}

void cushim_cpu_restore_float_modes(const struct cushim_float_modes *saved)
{
    fenv_t environment;
    memcpy(&environment, saved, sizeof environment);
    fesetenv(&environment);
}

void cushim_cpu_relax(void)
{
}

const void *cushim_cpu_interrupted_at(const void *signal_context)
{
    (void)signal_context;
    return NULL;
}

bool cushim_cpu_lacks(const char *feature)
{
    (void)feature;
    return false;
}

struct cushim_cpu_signature cushim_cpu_signature(void)
{
    return (struct cushim_cpu_signature){{getauxval(AT_HWCAP), getauxval(AT_HWCAP2)}};
}

#endif

/* cpu.h: all that the core needs of the processor. One file of this folder implements it, and the others are empty. */
#ifndef CUSHIM_CORE_CPU_CPU_H
#define CUSHIM_CORE_CPU_CPU_H

#include <stdbool.h>
#include <stdint.h>

/* Define CUSHIM_CPU_GENERIC to try the fallback on a processor that has a file of its own. */
#if defined(CUSHIM_CPU_GENERIC)
#elif defined(__x86_64__)
#define CUSHIM_CPU_X86_64
#elif defined(__aarch64__)
#define CUSHIM_CPU_AARCH64
#else
#define CUSHIM_CPU_GENERIC
#endif

/* Readies a stack so that switching to the result calls entry(argument), which never returns. */
void *cushim_cpu_prepare_stack(char *bottom, char *top, void (*entry)(void *), void *argument);

/* Suspends the caller into *suspended, and resumes an earlier switch, which returns `message`. That lets callers end
 * in a jump to this function, and leave no frames of their own on a stack that is about to go cold. */
uint32_t cushim_cpu_switch_stack(void **suspended, void *resumed, uint32_t message);

/* Kernels round to nearest and never trap, whatever the host thread has set. */
struct cushim_float_modes {
    uint64_t words[8];
};

void cushim_cpu_set_float_modes(bool flush_subnormals, struct cushim_float_modes *saved);
void cushim_cpu_restore_float_modes(const struct cushim_float_modes *saved);

/* A hint, for each round of a busy wait. */
void cushim_cpu_relax(void);

/* The instruction that a signal interrupted, from the handler's third argument; null if that is not known. */
const void *cushim_cpu_interrupted_at(const void *signal_context);

/* Whether this processor is known to lack a feature, given in LLVM's spelling. */
bool cushim_cpu_lacks(const char *feature);

/* Code that was made for one processor runs on any with the same signature. */
struct cushim_cpu_signature {
    uint64_t words[8];
};

struct cushim_cpu_signature cushim_cpu_signature(void);

#endif

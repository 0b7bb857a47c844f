/* signals.h: turns a kernel's crash into a fault, and passes every other signal on to the program. */
#ifndef CUSHIM_CORE_SIGNALS_H
#define CUSHIM_CORE_SIGNALS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

/* Puts the core's handlers in front, again if the program has installed its own since. Usually one system call. */
void cushim_signals_claim(void);

/* Whether the calling thread leaves the signals of faults unblocked. */
bool cushim_signals_reach_thread(void);
void cushim_signals_block_all_but_faults(sigset_t *previous);

/* Gives the calling thread a stack for handlers, unless it has one, so that an overflow can be caught. Returns what
 * cushim_signals_remove_stack takes. */
void *cushim_signals_add_stack(void);
void cushim_signals_remove_stack(void *stack);

/* Asks a runner to stop its kernel if that should stop, or else to say where it is. One that is inside the core does
 * not stop, so ask until it has. */
void cushim_signals_interrupt(pthread_t thread);

#endif

/* signals.h: shows the core each bad instruction and interruption, and passes what it leaves on to the program. */
#ifndef CUSHIM_CORE_SIGNALS_H
#define CUSHIM_CORE_SIGNALS_H

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

enum cushim_signal_cause {
    CUSHIM_SIGNAL_INTERRUPTION,
    CUSHIM_SIGNAL_ADDRESS,
    CUSHIM_SIGNAL_MISALIGNED,
    CUSHIM_SIGNAL_INSTRUCTION
};

struct cushim_signal {
    enum cushim_signal_cause cause;
    const void *instruction, *address;
    bool has_address;
    void *context; /* the system's own */
};

/* The kernels' handler is called first. Set each before it is needed. */
enum cushim_signal_owner { CUSHIM_SIGNALS_OF_KERNELS, CUSHIM_SIGNALS_OF_HOST, CUSHIM_SIGNAL_OWNERS };
typedef void cushim_signal_handler(const struct cushim_signal *signal);
void cushim_signals_set_handler(enum cushim_signal_owner owner, cushim_signal_handler *handler);
/* For a handler that will not return. */
void cushim_signals_dismiss(const struct cushim_signal *signal);

/* Puts the core's handlers in front, again if the program has installed its own since. Usually one system call. */
void cushim_signals_claim(void);

/* Whether the calling thread leaves the signals of faults unblocked. */
bool cushim_signals_reach_thread(void);
void cushim_signals_block_all_but_faults(sigset_t *previous);

/* Gives the calling thread a stack for handlers, unless it has one, so that an overflow can be caught. Returns what
 * cushim_signals_remove_stack takes. */
void *cushim_signals_add_stack(void);
void cushim_signals_remove_stack(void *stack);

/* Makes the thread call the handlers, wherever it is. */
void cushim_signals_interrupt(pthread_t thread);

#endif

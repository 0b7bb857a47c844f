/* signals.c: the handler for the signals that a bad instruction raises, chained in front of the program's. */
#include "emu/core/os/signals.h"

#include "emu/core/os/context.h"
#include "emu/core/os/pages.h"
#include "emu/core/os/report.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

#include <stdatomic.h>

#define HANDLER_STACK_BYTES (256 * KIB)

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};

/* A program's handler that displaced ours may call ours in turn. So the handlers that we displaced form a stack, and
 * si_errno, which these signals leave at 0, counts how far down it a signal has been passed. */
enum { SIGNAL_COUNT = COUNT_OF(fault_signals), MOST_DISPLACED = 8 };

static struct displaced {
    struct sigaction actions[MOST_DISPLACED];
    atomic_int count;
} displaced[SIGNAL_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cushim_signal_handler *_Atomic handlers[CUSHIM_SIGNAL_OWNERS];

/* Its address tells our own interruptions from signals that others send. */
static char interruption;

static void take_default_action(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
}

static void call_handler(struct sigaction *stored, int number, siginfo_t *info, void *context)
{
    struct sigaction action = *stored;
    if (action.sa_flags & SA_RESETHAND)
        stored->sa_handler = SIG_DFL;
    if (!(action.sa_flags & SA_NODEFER))
        sigaddset(&action.sa_mask, number);
    pthread_sigmask(SIG_BLOCK, &action.sa_mask, NULL);
    if (action.sa_flags & SA_SIGINFO)
        action.sa_sigaction(number, info, context);
    else
        action.sa_handler(number);
}

static void pass_on(int number, siginfo_t *info, void *context)
{
    struct displaced *stack = displaced;
    while (fault_signals[stack - displaced] != number)
        stack++;
    int index = stack->count - 1 - info->si_errno++;
    struct sigaction *action = index >= 0 && index < MOST_DISPLACED ? &stack->actions[index] : NULL;
    bool was_sent = info->si_code <= 0;
    if (!action || action->sa_handler == SIG_DFL || (action->sa_handler == SIG_IGN && !was_sent))
        take_default_action(number);
    else if (action->sa_handler != SIG_IGN)
        call_handler(action, number, info, context);
}

void cushim_signals_set_handler(enum cushim_signal_owner owner, cushim_signal_handler *handler)
{
    handlers[owner] = handler;
}

void cushim_signals_dismiss(const struct cushim_signal *signal)
{
    pthread_sigmask(SIG_SETMASK, &((ucontext_t *)signal->context)->uc_sigmask, NULL);
}

static enum cushim_signal_cause classify(const siginfo_t *info)
{
    if (info->si_code == SI_QUEUE && info->si_value.sival_ptr == &interruption)
        return CUSHIM_SIGNAL_INTERRUPTION;
    if (info->si_signo == SIGBUS && info->si_code == BUS_ADRALN)
        return CUSHIM_SIGNAL_MISALIGNED;
    return info->si_signo == SIGSEGV || info->si_signo == SIGBUS ? CUSHIM_SIGNAL_ADDRESS : CUSHIM_SIGNAL_INSTRUCTION;
}

static void handle(int number, siginfo_t *info, void *context)
{
    enum cushim_signal_cause cause = classify(info);
    bool is_access = cause == CUSHIM_SIGNAL_ADDRESS || cause == CUSHIM_SIGNAL_MISALIGNED;
    const struct cushim_signal signal = {cause, cushim_cpu_interrupted_at(context), info->si_addr,
                                         is_access && info->si_code != SI_KERNEL, context};
    /* Not what another process sent, nor what comes back from a program's handler. */
    bool is_ours = cause == CUSHIM_SIGNAL_INTERRUPTION || (info->si_code > 0 && !info->si_errno);
    for (int owner = 0; is_ours && owner < CUSHIM_SIGNAL_OWNERS; owner++) {
        cushim_signal_handler *handler = handlers[owner]; /* GCC's call through an atomic pointer is a plain load */
        if (handler)
            handler(&signal);
    }
    if (cause != CUSHIM_SIGNAL_INTERRUPTION)
        pass_on(number, info, context);
}

static bool is_claimed(int number)
{
    struct sigaction current;
    return sigaction(number, NULL, &current) == 0 && current.sa_sigaction == handle;
}

/* A handler that is installed again takes its old place, and those that were above it are gone. */
static void remember(struct displaced *stack, const struct sigaction *action)
{
    int index = 0;
    while (index < stack->count && index < MOST_DISPLACED - 1 && stack->actions[index].sa_handler != action->sa_handler)
        index++;
    stack->actions[index] = *action;
    stack->count = index + 1;
}

void cushim_signals_claim(void)
{
    if (is_claimed(SIGSEGV))
        return;
    /* Its first use loads a library, which a handler must not do. */
    cushim_trail_follow(&(struct cushim_trail){.count = 0}, NULL);
    pthread_mutex_lock(&lock);
    const struct sigaction ours = {.sa_sigaction = handle,
                                   .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART | SA_NODEFER};
    for (int i = SIGNAL_COUNT - 1; i >= 0; i--) {
        struct sigaction previous;
        if (sigaction(fault_signals[i], NULL, &previous) != 0 || previous.sa_sigaction == handle)
            continue;
        remember(&displaced[i], &previous);
        sigaction(fault_signals[i], &ours, NULL);
    }
    pthread_mutex_unlock(&lock);
}

bool cushim_signals_reach_thread(void)
{
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        if (sigismember(&blocked, fault_signals[i]))
            return false;
    return true;
}

void cushim_signals_block_all_but_faults(sigset_t *previous)
{
    sigset_t blocked;
    sigfillset(&blocked);
    for (int i = 0; i < SIGNAL_COUNT; i++)
        sigdelset(&blocked, fault_signals[i]);
    sigdelset(&blocked, SIGPROF); /* profilers sample with it */
    pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

void *cushim_signals_add_stack(void)
{
    stack_t stack;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE))
        return NULL;
    void *memory = cushim_pages_map(HANDLER_STACK_BYTES);
    if (!memory)
        return NULL;
    sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = HANDLER_STACK_BYTES}, NULL);
    return memory;
}

void cushim_signals_remove_stack(void *stack)
{
    if (!stack)
        return;
    stack_t current;
    if (sigaltstack(NULL, &current) == 0 && current.ss_sp == stack)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    cushim_pages_unmap(stack, HANDLER_STACK_BYTES);
}

void cushim_signals_interrupt(pthread_t thread)
{
    /* A sanitizer's own code cannot be shielded, and must not be left half done. */
    if (CUSHIM_IS_SANITIZED)
        return;
    cushim_signals_claim();
    pthread_sigqueue(thread, SIGSEGV, (union sigval){.sival_ptr = &interruption});
}

/* signals.c: the handler for the signals that a bad instruction raises, chained in front of the program's. */
#include "emu/core/os/signals.h"

#include "emu/core/exec/runner.h"
#include "emu/core/memory/protection.h"
#include "emu/core/report.h"
#include "emu/core/sched/overtime.h"
#include "emu/support/arithmetic.h"

#include <execinfo.h>
#include <stdlib.h>
#include <sys/mman.h>

#define HANDLER_STACK_BYTES (256 * KIB)

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE};

/* A program's handler that displaced ours may call ours in turn. So the handlers that we displaced form a stack, and
 * si_errno, which these signals leave at 0, counts how far down it a signal has been passed. */
enum { SIGNAL_COUNT = sizeof fault_signals / sizeof *fault_signals, MOST_DISPLACED = 8 };

static struct displaced {
    struct sigaction actions[MOST_DISPLACED];
    atomic_int count;
} displaced[SIGNAL_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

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

static enum cushim_fault classify(const siginfo_t *info)
{
    if (info->si_signo == SIGBUS && info->si_code == BUS_ADRALN)
        return CUSHIM_FAULT_MISALIGNED;
    return info->si_signo == SIGSEGV || info->si_signo == SIGBUS ? CUSHIM_FAULT_ADDRESS : CUSHIM_FAULT_INSTRUCTION;
}

/* The thread stands at an access of the program's own, so it may be asked to do more than a handler usually can. */
static void explain_host_access(const void *address, const void *context)
{
    enum { MOST_FRAMES = 12 };
    void *frames[MOST_FRAMES];
    int depth = backtrace(frames, MOST_FRAMES), first = 0;
    const void *instruction = cushim_cpu_interrupted_at(context);
    while (first < depth && frames[first] != instruction)
        first++;
    char *site = cushim_report_code_site((const void *const *)frames + first, (size_t)(depth - first));
    cushim_report_error(site, "host code touches device memory at %p; use cudaMemcpy, or cudaMallocManaged", address);
    free(site);
}

static void handle(int number, siginfo_t *info, void *context)
{
    bool is_interruption = info->si_code == SI_QUEUE && info->si_value.sival_ptr == &interruption;
    struct cushim_runner *runner = cushim_runner_in_kernel();
    if (runner && (is_interruption ? cushim_runner_may_be_interrupted(runner) : info->si_code > 0)) {
        /* The handler never returns, so it must undo the mask itself. */
        pthread_sigmask(SIG_SETMASK, &((ucontext_t *)context)->uc_sigmask, NULL);
        struct cushim_crash crash = {.instruction = cushim_cpu_interrupted_at(context)};
        if (!is_interruption) {
            crash.fault = classify(info);
            crash.address = info->si_addr;
            crash.has_address = crash.fault != CUSHIM_FAULT_INSTRUCTION && info->si_code != SI_KERNEL;
        }
        cushim_runner_crash(runner, &crash);
    }
    if (number == SIGSEGV && info->si_code > 0 && !info->si_errno && cushim_protection_covers(info->si_addr))
        explain_host_access(info->si_addr, context);
    if (!is_interruption)
        pass_on(number, info, context);
    else if (runner)
        cushim_overtime_sample(runner, cushim_cpu_interrupted_at(context));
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
    /* Its first call loads a library, which a handler must not do. */
    backtrace(&(void *){NULL}, 1);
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
    void *memory = mmap(NULL, HANDLER_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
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
    munmap(stack, HANDLER_STACK_BYTES);
}

void cushim_signals_interrupt(pthread_t thread)
{
    /* A sanitizer's own code cannot be shielded, and must not be left half done. */
    if (CUSHIM_IS_SANITIZED)
        return;
    cushim_signals_claim();
    pthread_sigqueue(thread, SIGSEGV, (union sigval){.sival_ptr = &interruption});
}

/* crash.c: name the kernel behind a crash of this tool, and the way round it. */
#include "emu/lower/crash.h"

#include "emu/lower/ir/diagnostic.h"

#include <errno.h>
#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SIGNAL_STACK_BYTES = 64 * 1024 };

/* A signal's handler can be handed nothing. */
static _Thread_local const char *message = "cushim-lower: error: cushim crashed, which is a bug in cushim\n";

static void report_crash(int signal_number)
{
    /* LLVM aborts when it has no memory. */
    const char *text = signal_number == SIGABRT && errno == ENOMEM ? "cushim-lower: error: out of memory\n" : message;
    if (write(STDERR_FILENO, text, strlen(text)) > 0)
        quick_exit(EXIT_FAILURE);
    raise(signal_number);
}

static void abort_for_llvm(const char *reason)
{
    fprintf(stderr, "cushim-lower: note: LLVM says: %s\n", reason);
    abort();
}

void add_signal_stack(void)
{
    sigaltstack(&(stack_t){.ss_sp = allocate(SIGNAL_STACK_BYTES, 1), .ss_size = SIGNAL_STACK_BYTES}, NULL);
}

void catch_crashes(void)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    add_signal_stack();
    struct sigaction action = {.sa_handler = report_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
    LLVMInstallFatalErrorHandler(abort_for_llvm);
}

void blame_crashes_on(const struct unit *file, const struct kernel *kernel)
{
    if (file->options.late) {
        message = format_string("cushim-lower: error: cushim crashed, which is a bug in cushim%s\n",
                                file->options.simd ? "; CUSHIM_FIBERS=1 may get round it" : "");
        return;
    }
    message = format_string(
        "%s: error: cushim crashed on %s%s, which is a bug in cushim; %s--engine=portable may get round it\n",
        kernel ? kernel->site : file->source, kernel ? "kernel " : "this file",
        kernel ? cushim_demangle(kernel->name) : "", file->options.simd ? "--engine=fiber or " : "");
}

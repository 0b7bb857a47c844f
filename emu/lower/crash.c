/* crash.c: find the kernel behind a crash of this tool.
 *
 * Most passes, and all of LLVM's, take a whole module, so the crash itself does not tell. The tool therefore starts
 * afresh, and lowers each kernel alone in a process of its own. */
#include "emu/lower/crash.h"

#include "emu/lower/front/clang/kernels.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/passes.h"

#include <errno.h>
#include <llvm-c/ErrorHandling.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static const int crash_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};

static LIST(char *) blaming_command;

static void start_again(int signal_number)
{
    /* LLVM aborts when it has no memory. */
    static const char no_memory[] = "cushim-lower: error: out of memory\n";
    if (signal_number == SIGABRT && errno == ENOMEM && write(STDERR_FILENO, no_memory, sizeof no_memory - 1) > 0)
        _exit(EXIT_FAILURE);
    execv("/proc/self/exe", blaming_command.items);
    raise(signal_number);
}

static void abort_for_llvm(const char *reason)
{
    fprintf(stderr, "cushim-lower: note: LLVM says: %s\n", reason);
    abort();
}

void catch_crashes(char *const *arguments)
{
    for (; *arguments; arguments++)
        APPEND(&blaming_command, *arguments);
    APPEND(&blaming_command, "--" BLAME_OPTION);
    APPEND(&blaming_command, NULL);

    static char stack[64 * 1024];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    struct sigaction action = {.sa_handler = start_again, .sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(crash_signals); i++)
        sigaction(crash_signals[i], &action, NULL);
    LLVMInstallFatalErrorHandler(abort_for_llvm);
}

_Noreturn static void lower_alone(struct unit unit, const value_list *kernels, LLVMValueRef kept, bool simd)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (!freopen("/dev/null", "w", stderr))
        _exit(EXIT_FAILURE);
    FOR_EACH (kernel, *kernels)
        if (kernel != kept)
            make_empty(&unit.device, kernel);
    unit.options.simd = simd;
    unit.options.output_path = "/dev/null";
    unit.options.dump_folder = NULL;
    LLVMInstallFatalErrorHandler(abort_for_llvm);
    lower_unit(&unit);
    _exit(EXIT_SUCCESS);
}

/* With the other kernels emptied; with all of them, if `kept` is null. */
static bool crashes(const struct unit *unit, const value_list *kernels, LLVMValueRef kept, bool simd)
{
    pid_t child = fork();
    if (child == 0)
        lower_alone(*unit, kernels, kept, simd);
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status);
}

void blame_crash(const struct unit *unit)
{
    struct unit loaded = *unit;
    load_unit(&loaded);
    value_list kernels = find_kernels(&loaded.device), none = {0};
    LLVMValueRef culprit = NULL;
    if (!crashes(&loaded, &kernels, NULL, unit->options.simd))
        FOR_EACH (kernel, kernels)
            if (!culprit && crashes(&loaded, &kernels, kernel, unit->options.simd))
                culprit = kernel;

    const char *way_round = unit->options.simd && !crashes(&loaded, &none, NULL, false)
                                ? "--engine=fiber gets round it"
                                : "--engine=portable may get round it";
    size_t length = 0;
    report_error_at(culprit ? site_of(culprit) : LLVMGetSourceFileName(loaded.device.module, &length),
                    "cushim crashed on %s, which is a bug in cushim; %s",
                    culprit ? format_string("kernel %s", cushim_demangle(name_of(culprit))) : "this file", way_round);
    exit(EXIT_FAILURE);
}

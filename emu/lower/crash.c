/* crash.c: find the kernel behind a crash of this tool.
 *
 * Most passes, and all of LLVM's, take a whole module, so the crash itself does not tell. The tool therefore starts
 * afresh, and lowers each kernel alone in a process of its own. */
#include "emu/lower/crash.h"

#include "emu/lower/file.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/pipeline.h"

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

enum { ALL = 1 << 30, NONE };

_Noreturn static void lower_alone(struct unit unit, size_t kept, bool simd)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    if (!freopen("/dev/null", "w", stderr))
        _exit(EXIT_FAILURE);
    run_phase(&unit, FRONT);
    FOR_EACH (kernel, unit.kernels)
        if (kernel_index != kept && kept != ALL)
            make_empty(&unit.device, kernel->run_thread);
    unit.options.simd = simd;
    unit.dump_stem = NULL;
    LLVMInstallFatalErrorHandler(abort_for_llvm);
    run_phase(&unit, KERNELS);
    generate_code(&unit.target, unit.device.module);
    _exit(EXIT_SUCCESS);
}

/* With the other kernels emptied. */
static bool crashes(const struct unit *unit, size_t kept, bool simd)
{
    pid_t child = fork();
    if (child == 0)
        lower_alone(*unit, kept, simd);
    int status = 0;
    return child > 0 && waitpid(child, &status, 0) == child && WIFSIGNALED(status);
}

void blame_crash(const struct unit *unit)
{
    const struct kernel *culprit = NULL;
    if (!crashes(unit, NONE, unit->options.simd)) {
        struct unit loaded = load_file(&unit->options);
        run_phase(&loaded, FRONT);
        FOR_EACH (kernel, loaded.kernels)
            if (!culprit && crashes(unit, kernel_index, unit->options.simd))
                culprit = kernel;
    }
    const char *way_round = unit->options.simd && !crashes(unit, ALL, false) ? "--engine=fiber gets round it"
                                                                             : "--engine=portable may get round it";
    size_t length = 0;
    report_error_at(unit->device.context, culprit ? culprit->site : LLVMGetSourceFileName(unit->device.module, &length),
                    "cushim crashed on %s, which is a bug in cushim; %s",
                    culprit ? format_string("kernel %s", cushim_demangle(culprit->name)) : "this file", way_round);
    exit(EXIT_FAILURE);
}

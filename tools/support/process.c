/* process.c: running other programs, and passing interrupts on to them. */
#include "tools/support/support.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_CHILDREN = 8 };

static bool showing, only_showing;
static int last_signal; /* that ended a child */
/* Shared with the signal handler. A free slot holds 0. */
static volatile sig_atomic_t children[MAX_CHILDREN], interrupt;

static void pass_interrupt_on(int number)
{
    interrupt = number;
    for (int i = 0; i < MAX_CHILDREN; i++)
        if (children[i])
            kill(children[i], number);
}

/* They may still be writing into the scratch folder, which is about to go. */
static void wait_for_all_children(void)
{
    while (wait(NULL) > 0 || errno == EINTR)
        continue;
}

static void exit_if_interrupted(void)
{
    if (!interrupt)
        return;
    wait_for_all_children();
    exit(SIGNAL_STATUS + interrupt);
}

/* make and shells stop only if they see that their child died of the signal. */
static void die_of_interrupt(void)
{
    if (interrupt) {
        signal(interrupt, SIG_DFL);
        raise(interrupt);
    }
}

void defer_interrupts(void)
{
    static const int signals[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction old;
        if (sigaction(signals[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(signals[i], &(struct sigaction){.sa_handler = pass_interrupt_on}, NULL);
    }
    atexit(die_of_interrupt);
}

static void replace_child(pid_t old, pid_t new)
{
    for (int i = 0; i < MAX_CHILDREN; i++)
        if (children[i] == old) {
            children[i] = new;
            return;
        }
}

void show_commands(bool only)
{
    showing = true;
    only_showing = only;
}

static void redirect(posix_spawn_file_actions_t *actions, int stream, const char *path)
{
    if (path)
        posix_spawn_file_actions_addopen(actions, stream, path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
}

static pid_t spawn(const struct words *command, const char *output, const char *errors)
{
    exit_if_interrupted();
    fflush(stdout);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    redirect(&actions, STDOUT_FILENO, output);
    redirect(&actions, STDERR_FILENO, errors);
    pid_t process;
    int error = posix_spawnp(&process, command->items[0], &actions, NULL, (char *const *)command->items, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error) {
        wait_for_all_children();
        fail("cannot run %s: %s", command->items[0], strerror(error));
    }
    replace_child(0, process);
    if (interrupt)
        kill(process, interrupt);
    return process;
}

pid_t start_process(const struct words *command, const char *output, const char *errors)
{
    /* nvcc's prefix, by which build systems find the commands. */
    if (showing)
        fprintf(stderr, "#$ %s\n", command_line(command));
    return only_showing ? 0 : spawn(command, output, errors);
}

static int reap(pid_t process, int *signal)
{
    int status = 0;
    while (process && waitpid(process, &status, 0) < 0)
        if (errno != EINTR)
            fail("lost a child process: %s", strerror(errno));
    replace_child(process, 0);
    *signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    return *signal ? SIGNAL_STATUS + *signal : WEXITSTATUS(status);
}

int wait_for_process(pid_t process)
{
    int signal, status = reap(process, &signal);
    exit_if_interrupted();
    if (signal)
        last_signal = signal;
    return status;
}

int run_to_end(const struct words *command, int *signal)
{
    return reap(start_process(command, NULL, NULL), signal);
}

int run(const struct words *command)
{
    return wait_for_process(start_process(command, NULL, NULL));
}

void report_signal(const char *program, int status)
{
    if (status == SIGNAL_STATUS + last_signal && last_signal != 0 && last_signal != SIGPIPE)
        note("%s was ended by a signal: %s", name_of(program), strsignal(last_signal));
}

void require_success(const char *program, int status)
{
    report_signal(program, status);
    if (status != 0)
        exit(EXIT_FAILURE);
}

void run_or_exit(const struct words *command)
{
    require_success(command->items[0], run(command));
}

char *output_of(const struct words *command)
{
    const char *path = scratch_path("output");
    require_success(command->items[0], wait_for_process(spawn(command, path, NULL)));
    return read_file(path).bytes;
}

void become(const struct words *command)
{
    fflush(stdout);
    execvp(command->items[0], (char *const *)command->items);
    fail("cannot run %s: %s", command->items[0], strerror(errno));
}

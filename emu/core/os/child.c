/* child.c: the child gets none of the program's streams, signal settings or environment, and the program's handlers may
 * interrupt the wait at will. */
#include "emu/core/os/child.h"

#include "emu/core/os/files.h"
#include "emu/core/os/pthreads.h"
#include "emu/core/os/report.h"
#include "emu/support/arithmetic.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child's standard streams, and the end of a pipe that only it holds open. */
enum { INPUT, OUTPUT, LOG, LIFELINE, FILE_COUNT };
_Static_assert((int)FILE_COUNT <= CUSHIM_LOWEST_FILE, "giving the child one file must not close the next");

enum { MILLISECONDS_BETWEEN_LOOKS = 100 };

static char *read_whole(int file, size_t *size)
{
    struct stat status;
    char *bytes = fstat(file, &status) == 0 ? calloc(status.st_size + 1, 1) : NULL;
    if (bytes)
        *size = pread(file, bytes, status.st_size, 0) == status.st_size ? (size_t)status.st_size : 0;
    return bytes;
}

/* It has a process group of its own, since a program may well outlive a Ctrl-C. */
static int spawn(const struct cushim_child *child, const int files[FILE_COUNT], pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int problem = 0;
    for (int i = 0; i < FILE_COUNT && !problem; i++)
        problem = posix_spawn_file_actions_adddup2(&actions, files[i], i);
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    if (!problem)
        problem = posix_spawn(pid, child->words[0], &actions, &attributes, (char *const *)child->words,
                              (char *const *)child->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

/* The lifeline only makes the wait prompt: a process that another thread forked meanwhile keeps it open. */
static void await(const struct cushim_child *child, pid_t pid, int lifeline)
{
    uint64_t due = cushim_nanoseconds() + child->patience;
    while (poll(&(struct pollfd){.fd = lifeline}, 1, MILLISECONDS_BETWEEN_LOOKS) <= 0) {
        if (waitpid(pid, NULL, WNOHANG) != 0)
            return;
        if (cushim_nanoseconds() > due) {
            cushim_report_warning("%s", child->excuse);
            due = UINT64_MAX;
        }
    }
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
}

static int run_on(struct cushim_child *child, int files[FILE_COUNT])
{
    int ends[2];
    if (files[INPUT] < 0 || files[OUTPUT] < 0 || files[LOG] < 0 || pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    int lifeline = cushim_file_move_up(ends[0]);
    files[LIFELINE] = cushim_file_move_up(ends[1]);
    pid_t pid;
    int problem = spawn(child, files, &pid);
    close(files[LIFELINE]);
    if (!problem)
        await(child, pid, lifeline);
    close(lifeline);
    return problem;
}

int cushim_child_run(struct cushim_child *child)
{
    int cancellation;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    int files[FILE_COUNT] = {cushim_memory_file(child->input, child->input_bytes), cushim_memory_file(NULL, 0),
                             cushim_memory_file(NULL, 0)};
    int problem = run_on(child, files);
    child->output = problem ? NULL : read_whole(files[OUTPUT], &child->output_bytes);
    child->log = child->output ? read_whole(files[LOG], &(size_t){0}) : NULL;
    if (!problem && !child->log) {
        free(child->output);
        problem = ENOMEM;
    }
    for (int i = 0; i < LIFELINE; i++)
        close(files[i]);
    pthread_setcancelstate(cancellation, NULL);
    return problem;
}

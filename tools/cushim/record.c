/* record.c: cushim record. The trace grows under another name, and replaces the old one only when it is whole.
 * However the program ends, the tool then closes the trace after the last launch that was written in full. */
#include "tools/cushim/commands.h"
#include "tools/cushim/tracing.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { DEFAULT_WAIT_SECONDS = 3 };

/* Renaming would replace a link rather than its target, and a device rather than write to it. */
static const char *final_path(const char *path)
{
    const char *resolved = realpath(path, NULL);
    if (resolved && !is_file(resolved))
        fail("%s is not a regular file", path);
    return resolved ? resolved : absolute_path(path);
}

static int create_partial(const char *path, char partial[PATH_MAX])
{
    snprintf(partial, PATH_MAX, "%s.partial-XXXXXX", final_path(path));
    int file = mkostemp(partial, O_CLOEXEC);
    if (file < 0)
        fail("cannot write %s: %s", path, strerror(errno));
    begin_output(partial);
    mode_t mask = umask(0);
    umask(mask);
    fchmod(file, DEFFILEMODE & ~mask);
    return file;
}

/* The program may outlive a wrapper that started it. It then gets the signal that ended the wrapper. */
static void await_writer(int file, int signal)
{
    struct flock held = {.l_type = F_WRLCK};
    if (signal && fcntl(file, F_GETLK, &held) == 0 && held.l_type != F_UNLCK && held.l_pid > 0)
        kill(held.l_pid, signal);
    fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK});
}

static void publish(const struct traced_run *traced, int file, const char *path)
{
    const struct trace_checkpoint *reached = &traced->mailbox->checkpoints[traced->mailbox->checkpoint];
    struct trace_writer writer = {file, reached->position};
    struct trace_record end = {
        .type = TRACE_END,
        .end = {reached->launches, (uint64_t)traced->ending.status, (uint64_t)traced->ending.signal},
    };
    if (ftruncate(file, (off_t)writer.position.offset) != 0 || !cushim_trace_write(&writer, &end) || fsync(file) != 0 ||
        close(file) != 0 || rename(traced->mailbox->trace, final_path(path)) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    finish_output();
}

int record_trace(const char *path, const struct words *command, int output, double wait_seconds)
{
    if (is_same_file(path, command->items[0]))
        fail("the trace would replace the program, %s", path);
    struct traced_run traced = new_traced_run();
    int file = create_partial(path, traced.mailbox->trace);
    traced.mailbox->wait_seconds = wait_seconds;
    run_traced(&traced, command, output);
    await_writer(file, traced.ending.signal);

    const char *trouble = trouble_with(&traced, command);
    if (!trouble && traced.mailbox->checkpoints[traced.mailbox->checkpoint].launches == 0)
        trouble = format("%s launched no kernel that ended, and %s", command->items[0], describe_ending(traced.ending));
    if (trouble)
        fail("%s; no trace is written", trouble);
    publish(&traced, file, path);
    if (traced.ending.signal)
        note("%s %s; the trace holds its launches until then", command->items[0], describe_ending(traced.ending));
    return traced.ending.status;
}

int record_command(const struct arguments *arguments)
{
    set_failure_status(TRACE_COULD_NOT_COMPARE);
    const char *path = NULL, *value;
    double wait_seconds = DEFAULT_WAIT_SECONDS;
    for (const char **words = arguments->own.items; words && *words;) {
        if ((value = take_option("-o", &words)))
            path = value;
        else if ((value = take_option("--wait", &words)))
            wait_seconds = parse_wait(value);
        else
            fail_with_usage();
    }
    if (!path || !arguments->program.count)
        fail_with_usage();
    return record_trace(path, &arguments->program, STDOUT_FILENO, wait_seconds);
}

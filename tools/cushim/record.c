/* record.c: cushim record. The trace grows under another name, and replaces the old one only when it is whole. */
#include "tools/cushim/commands.h"
#include "tools/cushim/tracing.h"
#include "tools/support/files.h"
#include "tools/support/message.h"
#include "tools/support/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

static void publish(const struct traced_run *traced, int file, const char *path)
{
    struct trace_writer writer = {file, traced->mailbox->position};
    struct trace_record end = {.type = TRACE_END, .end = {traced->mailbox->launches, (uint64_t)traced->status}};
    if (ftruncate(file, (off_t)writer.position.offset) != 0 || !cushim_trace_write(&writer, &end) || fsync(file) != 0 ||
        close(file) != 0 || rename(traced->mailbox->trace, final_path(path)) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
    finish_output();
}

int record_trace(const char *path, const struct words *command, int output)
{
    if (is_same_file(path, command->items[0]))
        fail("the trace would replace the program, %s", path);
    struct traced_run traced = new_traced_run();
    int file = create_partial(path, traced.mailbox->trace);
    run_traced(&traced, command, output);

    const char *trouble = trouble_with(&traced, command);
    if (!trouble && traced.mailbox->launches == 0)
        trouble = format("%s launched no kernel, and exited with status %d", command->items[0], traced.status);
    if (trouble)
        fail("%s; no trace is written", trouble);
    publish(&traced, file, path);
    return traced.status;
}

int record_command(const struct arguments *arguments)
{
    set_failure_status(TRACE_COULD_NOT_COMPARE);
    const char **words = arguments->own.items, *path = words ? take_option("-o", &words) : NULL;
    if (!path || *words || !arguments->program.count)
        fail_with_usage();
    return record_trace(path, &arguments->program, STDOUT_FILENO);
}

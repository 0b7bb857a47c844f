/* tracing.c: runs a program with a mailbox through which its tracer takes orders and answers. */
#include "tools/cushim/tracing.h"

#include "tools/cushim/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const char *describe_ending(struct ending ending)
{
    return ending.signal ? format("was ended by a signal: %s", strsignal(ending.signal))
                         : format("exited with status %d", ending.status);
}

struct traced_run new_traced_run(void)
{
    const char *path = scratch_path(TRACE_MAILBOX_FILE);
    /* Written out now, so that a full disk shows here rather than as a bus error later. */
    write_file(path, allocate(sizeof(struct trace_mailbox)), sizeof(struct trace_mailbox));
    int file = open(path, O_RDWR | O_CLOEXEC);
    struct trace_mailbox *mailbox = mmap(NULL, sizeof *mailbox, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (mailbox == MAP_FAILED)
        fail("cannot map %s: %s", path, strerror(errno));
    close(file);
    mailbox->protocol = TRACE_MAILBOX_PROTOCOL;
    snprintf(mailbox->folder, sizeof mailbox->folder, "%s", folder_of(path));
    snprintf(mailbox->tracer, sizeof mailbox->tracer, "%s", toolkit_path("libexec/cushim-tracer.so"));
    return (struct traced_run){.mailbox = mailbox};
}

void run_traced(struct traced_run *traced, const struct words *command, int output)
{
    int own_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    steer_loader(command->items[0]);
    setenv(TRACE_FOLDER_VARIABLE, traced->mailbox->folder, true);
    dup2(output, STDOUT_FILENO);
    traced->ending.status = run_to_end(command, &traced->ending.signal);
    dup2(own_output, STDOUT_FILENO);
    close(own_output);
    unsetenv(TRACE_FOLDER_VARIABLE);
}

const char *trouble_with(const struct traced_run *traced, const struct words *command)
{
    const char *program = command->items[0];
    if (traced->mailbox->problem[0])
        return traced->mailbox->problem;
    if (!traced->mailbox->attached)
        return format("%s cannot be traced: it was not built by cushim-cc, or used no device", program);
    return NULL;
}

void open_trace(struct trace_reader *reader, const char *path)
{
    if (!cushim_trace_open(reader, path))
        fail("%s %s", path, reader->problem);
}

bool read_record(struct trace_reader *reader, const char *path, struct trace_record *record)
{
    if (!cushim_trace_read(reader, record))
        fail("%s %s", path, reader->problem);
    if (record->type == TRACE_END && reader->launches == 0)
        fail("%s holds no launches", path);
    return record->type != TRACE_END;
}

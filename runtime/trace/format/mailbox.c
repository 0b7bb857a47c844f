/* mailbox.c: the program's ways to reach the tool. */
#include "runtime/trace/format/mailbox.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

_Noreturn void cushim_trace_fail(struct trace_mailbox *mailbox, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!mailbox->problem[0])
        vsnprintf(mailbox->problem, sizeof mailbox->problem, format, arguments);
    va_end(arguments);
    fflush(stdout);
    _exit(TRACE_COULD_NOT_COMPARE);
}

static struct trace_mailbox *_Atomic memory_mailbox;

void cushim_trace_report_memory_to(struct trace_mailbox *mailbox)
{
    memory_mailbox = mailbox;
}

_Noreturn void cushim_trace_out_of_memory(void)
{
    if (memory_mailbox)
        cushim_trace_fail(memory_mailbox, "out of memory");
    fputs("cushim: error: out of memory\n", stderr);
    _exit(TRACE_COULD_NOT_COMPARE);
}

char *cushim_trace_scratch_path(const char *folder, const char *name)
{
    char *path;
    return trace_allocated(asprintf(&path, "%s/%s", folder, name) < 0 ? NULL : path);
}

int cushim_trace_scratch_file(struct trace_mailbox *mailbox, const char *name)
{
    char *path = cushim_trace_scratch_path(mailbox->folder, name);
    int file = open(path, O_RDWR | O_CLOEXEC | O_CREAT, S_IRUSR | S_IWUSR);
    if (file < 0)
        cushim_trace_fail(mailbox, "cannot create a file in %s: %s", mailbox->folder, strerror(errno));
    free(path);
    return file;
}

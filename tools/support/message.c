/* message.c: errors, warnings and notes under the program's name. */
#include "tools/support/support.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int failure_status = EXIT_FAILURE;

void say(const char *severity, const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    fprintf(stderr, "%s: %s: ", program_invocation_short_name, severity);
    vfprintf(stderr, pattern, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void exit_failed(void)
{
    exit(failure_status);
}

void set_failure_status(int status)
{
    failure_status = status;
}

static void check_output(void)
{
    errno = 0;
    if (fflush(stdout) == 0 && !ferror(stdout))
        return;
    fprintf(stderr, "%s: error: cannot write the output%s%s\n", program_invocation_short_name, errno ? ": " : "",
            errno ? strerror(errno) : "");
    _exit(failure_status);
}

void check_output_at_exit(void)
{
    atexit(check_output);
}

/* status.c: what each status means, and the particulars of each thread's latest failure. */
#include "runtime/backend.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static __thread struct {
    cushim_status status;
    char message[512];
} latest;

cushim_status cushim_fail(cushim_status status, const char *format, ...)
{
    char message[sizeof latest.message]; /* an argument may be the previous message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    memcpy(latest.message, message, sizeof message);
    latest.status = status;
    return status;
}

const char *cushim_status_string(cushim_status status)
{
    if (status != CUSHIM_OK && status == latest.status)
        return latest.message;
    switch (status) {
    case CUSHIM_OK:
        return "no error";
    case CUSHIM_ERROR_ARGUMENT:
        return "an argument is not valid";
    case CUSHIM_ERROR_BACKEND:
        return "the back end is not available";
    case CUSHIM_ERROR_MEMORY:
        return "out of memory";
    case CUSHIM_ERROR_KERNEL_NAME:
        return "no one kernel has that name";
    case CUSHIM_ERROR_CONFIGURATION:
        return "the launch's configuration is missing or out of range";
    case CUSHIM_ERROR_DEVICE:
        return "the device has failed";
    }
    return "not a cushim_status";
}

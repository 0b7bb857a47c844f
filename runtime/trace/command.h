/* command.h: runs a helper program from inside a traced one. */
#ifndef CUSHIM_TRACE_COMMAND_H
#define CUSHIM_TRACE_COMMAND_H

#include <stdbool.h>

/* Returns all that it printed, to be freed, once it has ended; or null if it could not start. There is no status, since
 * the program may ignore or reap its children. */
char *cushim_trace_command_output(const char *const *words, bool with_errors);

#endif

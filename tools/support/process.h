/* process.h: running other programs, never through a shell. */
#ifndef TOOLS_SUPPORT_PROCESS_H
#define TOOLS_SUPPORT_PROCESS_H

#include "tools/support/words.h"

#include <sys/types.h>

/* From now on, print each command on standard error. With `only`, nothing is run and everything succeeds. */
void show_commands(bool only);

/* `output` and `errors` name files for the standard streams; null leaves a stream as ours. Ends the tool if the
 * program cannot be started. */
pid_t start_process(const struct words *command, const char *output, const char *errors);
/* The exit status, or SIGNAL_STATUS plus the signal that ended it. */
enum { SIGNAL_STATUS = 128 };
int wait_for_process(pid_t process);

/* As run, but if an interrupt comes, it ends the tool only when that exits. Sets the signal that ended the command, or
 * 0.
 */
int run_to_end(const struct words *command, int *signal);

/* Says so if a signal ended the program. */
void report_signal(const char *program, int status);
/* A program that fails has explained itself, so the tool then just exits. */
void require_success(const char *program, int status);

int run(const struct words *command);
void run_or_exit(const struct words *command);
/* What the command prints on standard output. It runs even if commands are only shown. */
char *output_of(const struct words *command);
/* Replaces the tool by the command. */
__attribute__((noreturn)) void become(const struct words *command);

/* Makes SIGINT and the other signals that end a job go to the running children and then end the tool through exit(), so
 * that its exit handlers run. Call this before registering them. */
void defer_interrupts(void);

#endif

/* tracing.h: what the subcommands that make and use traces have in common. Their failures have status 2. */
#ifndef TOOLS_CUSHIM_TRACING_H
#define TOOLS_CUSHIM_TRACING_H

#include "runtime/trace/format/mailbox.h"
#include "runtime/trace/format/reader.h"
#include "tools/support/support.h"

/* How verify and crosscheck compare and report. */
struct verify_options {
    struct trace_rules rules;
    bool json;
    const char *pictures;
    double wait_seconds;
};

struct verify_options *new_verify_options(void);

/* If **words is one of the comparison's options, applies it and moves past it. */
bool take_verify_option(struct verify_options *options, const char ***words);

/* The value of --wait. */
double parse_wait(const char *text);

/* If **words is "NAME=VALUE", or NAME and then a value, moves past it and returns the value; else null. */
const char *take_option(const char *name, const char ***words);

struct ending {
    int status, signal; /* the status is as a shell gives it; the signal is 0 after an exit */
};

/* "exited with status 3", or "was ended by a signal: Aborted". */
const char *describe_ending(struct ending ending);

struct traced_run {
    struct trace_mailbox *mailbox; /* fill in the tool's part before running */
    struct ending ending;
};

struct traced_run new_traced_run(void);

/* The program's standard output goes to this descriptor. */
void run_traced(struct traced_run *traced, const struct words *command, int output);

/* Why nothing can be concluded from the run, or null. */
const char *trouble_with(const struct traced_run *traced, const struct words *command);

/* These end the tool if the trace is unusable. The second returns false when it has read the end. */
void open_trace(struct trace_reader *reader, const char *path);
bool read_record(struct trace_reader *reader, const char *path, struct trace_record *record);

/* Each returns the tool's exit status. */
int record_trace(const char *path, const struct words *command, int output, double wait_seconds);
int verify_trace(const char *path, const struct words *command, const struct verify_options *options);

#endif

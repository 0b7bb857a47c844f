/* mailbox.h: what `cushim record` or `cushim verify` shares with the program that it runs.
 *
 * The tool makes a private folder and names it in CUSHIM_TRACE, so that wrapper scripts pass it on. Both map the
 * mailbox there, and so the tool learns how far the program came however it ends. */
#ifndef CUSHIM_TRACE_MAILBOX_H
#define CUSHIM_TRACE_MAILBOX_H

#include "runtime/trace/format/element.h"
#include "runtime/trace/format/writer.h"

#include <limits.h>
#include <stdatomic.h>

/* How the user wants kernels compared. */

enum { TRACE_MAX_RULES = 64, TRACE_RULE_NAME_BYTES = 256, TRACE_TYPED_ARGUMENTS = 32 };

struct trace_rule {
    char kernel[TRACE_RULE_NAME_BYTES]; /* a plain name; empty in the first rule, which is for all other kernels */
    struct tolerance tolerance;
    bool any_order;                                          /* what the order of atomics explains is tolerated */
    enum element_type type;                                  /* of elements whose type nothing else tells */
    enum element_type argument_types[TRACE_TYPED_ARGUMENTS]; /* of what each argument points to, whatever else tells */
    uint64_t width;                                          /* of 2-D buffers, in elements; 0 to guess */
};

struct trace_rules {
    struct trace_rule each[TRACE_MAX_RULES];
    size_t count;
};

#define TRACE_FOLDER_VARIABLE "CUSHIM_TRACE"
#define TRACE_MAILBOX_FILE "mailbox"
#define TRACE_REPORT_FILE "report"

/* Raise it when a field moves, here or in what a tap and the tracer pass each other: programs outlive the cushim that
 * built them. */
enum { TRACE_MAILBOX_PROTOCOL = 3 };

enum trace_status { TRACE_AGREES, TRACE_DIFFERS, TRACE_COULD_NOT_COMPARE };

/* As far as a trace is whole. */
struct trace_checkpoint {
    struct trace_position position;
    uint64_t launches;
};

struct trace_mailbox {
    uint32_t protocol;
    char problem[1020]; /* why the program gave up. These two fields never move. */

    /* From the tool. */
    bool verifying, json;
    char folder[PATH_MAX];   /* the private one */
    char tracer[PATH_MAX];   /* the library that the program loads */
    char trace[PATH_MAX];    /* the file to write or read */
    char tool[PATH_MAX];     /* cushim itself, which builds twins */
    char pictures[PATH_MAX]; /* a folder, or empty */
    uint64_t threads;        /* how many host threads launch in the trace */
    bool has_library_calls, was_killed;
    double wait_seconds;
    struct trace_rules rules;

    /* From the program. */
    atomic_bool attached;
    atomic_int owner; /* the one process that is traced: the first to launch */
    char backend[32], device[256];
    struct trace_checkpoint checkpoints[2]; /* the program may die while it writes one */
    atomic_int checkpoint;                  /* the other */
    uint64_t launches;                      /* that have been verified */
    uint64_t retired;                       /* the trace's launches before the first that is not done */
    uint64_t differing, uncompared, repeating, tolerated, findings;
    bool departed, lacked_twin;
    char twin_problem[256]; /* why there was none, if a kernel had bitcode */
};

/* Ends the program, and makes the tool print this and exit with status 2. The tracer runs inside the program's calls
 * of CUDA, which have no error that could say so. */
_Noreturn void cushim_trace_fail(struct trace_mailbox *mailbox, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Running out of memory is such a failure too, also in APPEND. It goes to the mailbox that was named last. */
void cushim_trace_report_memory_to(struct trace_mailbox *mailbox);
_Noreturn void cushim_trace_out_of_memory(void);
#define cushim_out_of_memory cushim_trace_out_of_memory

/* Returns its argument, unless that is null. */
static inline void *trace_allocated(void *memory)
{
    if (!memory)
        cushim_out_of_memory();
    return memory;
}

static inline void *trace_zeroed(size_t count, size_t item_bytes)
{
    return trace_allocated(calloc(count ? count : 1, item_bytes));
}

/* Free it. */
char *cushim_trace_scratch_path(const char *folder, const char *name);

/* Opens a file in the private folder, creating it if need be. */
int cushim_trace_scratch_file(struct trace_mailbox *mailbox, const char *name);

#endif

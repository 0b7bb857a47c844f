/* reporter.h: hands a verifier's findings to the tool, in a file of the mailbox's folder. */
#ifndef CUSHIM_TRACE_REPORTER_H
#define CUSHIM_TRACE_REPORTER_H

#include "runtime/trace/format/mailbox.h"
#include "runtime/trace/report/finding.h"

enum { CALL_STACK_FRAMES = 16 };

struct call_stack {
    void *frames[CALL_STACK_FRAMES];
    int depth;
};

/* site.c: "file:line" of the innermost call that is the program's own. Slow. Fails without line tables. */
bool cushim_trace_find_site(const struct call_stack *stack, char *site, size_t size);

struct reporter *cushim_trace_create_reporter(struct trace_mailbox *mailbox);
void cushim_trace_destroy_reporter(struct reporter *reporter);

/* Reports a finding unless it repeats an earlier one: for the same kernel and buffer or argument, with the same cause
 * and, if it fails, the same first element. Returns whether it is new.
 *
 * With a buffer come the list that remembers its findings and, if that is known, where it was allocated. */
bool cushim_trace_report(struct reporter *reporter, struct finding finding, struct trace_numbers *reported,
                         const struct call_stack *allocation);

#endif

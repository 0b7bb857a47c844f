/* conclude.c: turns an examination's verdicts into findings, and explains each as far as the evidence goes. */
#include "runtime/trace/examine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { REMARK_BYTES = 512 };

void cushim_trace_find(struct examination *examination, struct finding finding, struct recorded_buffer *buffer)
{
    finding.launch = examination->number;
    finding.kernel = examination->kernel;
    finding.geometry = &examination->launch->call.geometry;
    bool is_new = cushim_trace_report(finding, buffer);
    examination->fails |= finding.fails;
    examination->fails_anew |= finding.fails && is_new;
    examination->tolerates |= !finding.fails && finding.tally;
}

/* Whether the first of some untyped words holds two close floats of an everyday size. */
static bool looks_like_floats(const struct tally *tally)
{
    const uint64_t close_ulp = 1 << 16;
    struct element_pair pair = {ELEMENT_F32, tally->first.pair.recorded, tally->first.pair.own};
    double size = __builtin_fabs(cushim_trace_float_value(ELEMENT_F32, pair.recorded));
    return size > 1e-12 && size < 1e12 && cushim_trace_distance(pair) < close_ulp;
}

static bool is_permutation(const struct tally *tally)
{
    return tally->count > 1 && tally->balance == 0;
}

static const char *guess_at(const struct tally *tally)
{
    if (is_permutation(tally))
        return "the same values are in other places, as happens where threads take their places by an atomic";
    if (tally->unproven == tally->count)
        return "sums that cancel may differ so; only a twin can tell, or --abs allows for it";
    if (tally->first.pair.type == ELEMENT_UNKNOWN && looks_like_floats(tally))
        return "these look like close floats; --type f32 compares them as such";
    return NULL;
}

static void explain_outputs(const struct examination *examination, struct finding *finding, char *remark)
{
    const struct tally *tally = finding->tally;
    const struct twin_watch *watch = examination->watch;
    const char *atomic = watch && watch->order_site ? watch->sites[watch->order_site].where : NULL;
    if (finding->cause == CAUSE_ORDER) {
        finding->remark = "atomics made these values, and running them in another order can explain the difference";
    } else if (finding->cause == CAUSE_ROUNDING) {
        finding->remark = "the default tolerance would pass this";
    } else if (atomic && is_permutation(tally)) {
        finding->cause = CAUSE_ORDER;
        snprintf(remark, REMARK_BYTES, "the same values are in other places, which the atomic at %s can explain",
                 atomic);
    } else if (atomic && tally->first.where[0] && strcmp(atomic, tally->first.where) != 0) {
        snprintf(remark, REMARK_BYTES, "the order of threads at the atomic at %s may play a part", atomic);
    } else if (examination->has_no_twin) {
        finding->cause = CAUSE_OUTPUT;
        finding->remark = guess_at(tally);
    }
}

static void report_inputs(struct examination *examination, const struct subject *subject)
{
    struct finding finding = {.cause = CAUSE_INPUT, .argument = subject->argument};
    if (subject->inputs.failing.count) {
        finding.fails = true;
        finding.tally = &subject->inputs.failing;
        finding.remark = examination->outputs_are_moot
                             ? "this differed before the launch: it is the host's doing, and the outputs are not judged"
                             : "this differed before the launch: it is the host's doing, not the kernel's";
    } else if (subject->inputs.tolerated.count) {
        finding.tally = &subject->inputs.tolerated;
    } else if (subject->buffer->doubt_count && examination->has_no_twin && !examination->fails) {
        finding.remark = "no output differs because of it; it may be padding, or never written";
    } else {
        return;
    }
    cushim_trace_find(examination, finding, subject->buffer);
}

static void report_outputs(struct examination *examination, const struct subject *subject)
{
    char remark[REMARK_BYTES] = "";
    struct finding finding = {.argument = subject->argument, .fails = subject->outputs.failing.count > 0};
    finding.tally = finding.fails ? &subject->outputs.failing : &subject->outputs.tolerated;
    finding.cause = (enum cause)finding.tally->difference;
    if (finding.fails)
        explain_outputs(examination, &finding, remark);
    if (finding.cause == CAUSE_ORDER && examination->rule->any_order)
        finding.fails = false;
    if (*remark)
        finding.remark = remark;
    if (finding.tally->count)
        cushim_trace_find(examination, finding, subject->buffer);
}

static void report_unpaired(struct examination *examination, const struct subject *subject)
{
    struct finding finding = {
        .cause = CAUSE_UNCOMPARED,
        .argument = subject->argument,
        .remark = "the recorded launch changed it, but nothing here corresponds to it",
    };
    if (subject->buffer->is_output && !examination->outputs_are_moot)
        cushim_trace_find(examination, finding, subject->buffer);
}

void cushim_trace_conclude(struct examination *examination)
{
    for (size_t i = 0; i < examination->subject_count; i++)
        report_inputs(examination, &examination->subjects[i]);
    for (size_t i = 0; i < examination->subject_count; i++) {
        struct subject *subject = &examination->subjects[i];
        if (!subject->buffer->partner)
            report_unpaired(examination, subject);
        else if (!examination->outputs_are_moot)
            report_outputs(examination, subject);
        free(subject->inputs.failing.picture);
        free(subject->outputs.failing.picture);
    }
    free(examination->subjects);
    if (examination->watch)
        munmap(examination->watch, sizeof *examination->watch);

    struct trace_mailbox *mailbox = cushim_trace_session.mailbox;
    mailbox->differing += examination->fails;
    mailbox->repeating += examination->fails && !examination->fails_anew;
    mailbox->tolerated += !examination->fails && examination->tolerates;
    mailbox->lacked_twin |= examination->fails && examination->has_no_twin;
}

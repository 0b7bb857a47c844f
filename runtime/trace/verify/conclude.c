/* conclude.c: turns an examination's verdicts into findings, and explains each as far as the evidence goes. */
#include "runtime/trace/verify/examine.h"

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
    if (finding.cause == CAUSE_UNCOMPARED) {
        examination->is_incomplete = true;
        return;
    }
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
        finding->remark = examination->overlap
                              ? "the kernel ran beside the host or other kernels, whose timing may play a part"
                              : guess_at(tally);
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
        .fails = true,
        .argument = subject->argument,
        .remark = "the recorded launch changed it, but nothing here corresponds to it",
    };
    if (subject->buffer->is_output && !trace_is_object(subject->buffer->kind) && !examination->outputs_are_moot)
        cushim_trace_find(examination, finding, subject->buffer);
}

static const char *gap_in_trace(const struct examination *examination)
{
    if (examination->overlap & TRACE_UNFINISHED)
        return "the recorded program ended while this launch, or one that it overlaps, was running";
    if (examination->overlap & TRACE_OVERWRITTEN)
        return "it ran beside the host or other launches, and outputs may have been overwritten or freed before they "
               "were read; if a launch was only slow, record with a longer --wait";
    if (cushim_trace_met_unrecorded_surface)
        return "the kernel has a surface, and the trace is from a cushim that left out arrays; record it again";
    return NULL;
}

void cushim_trace_conclude(struct examination *examination)
{
    struct finding gap = {.cause = CAUSE_UNCOMPARED, .fails = true, .remark = gap_in_trace(examination)};
    if (gap.remark)
        cushim_trace_find(examination, gap, NULL);
    cushim_trace_met_unrecorded_surface = false;
    for (size_t i = 0; i < examination->subject_count; i++)
        report_inputs(examination, &examination->subjects[i]);
    for (size_t i = 0; i < examination->subject_count; i++) {
        struct subject *subject = &examination->subjects[i];
        if (!subject->buffer->partner || (subject->buffer->partner->freed && !subject->outputs.failing.count))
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
    mailbox->uncompared += examination->is_incomplete && !examination->fails;
    mailbox->repeating += examination->fails && !examination->fails_anew;
    mailbox->tolerated += !examination->fails && examination->tolerates;
    mailbox->lacked_twin |= examination->fails && examination->has_no_twin && !examination->overlap;
}

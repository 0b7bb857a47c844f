/* explain.c: turns a comparison's verdicts into findings, and explains each as far as the evidence goes. */
#include "runtime/trace/verify/compare.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { REMARK_BYTES = 512 };

void cushim_trace_add_finding(struct comparison *comparison, struct finding finding, struct recorded_buffer *buffer)
{
    finding.launch = comparison->number;
    finding.kernel = comparison->kernel;
    finding.geometry = &comparison->launch->call.geometry;
    struct reported_buffer described;
    if (buffer) {
        described = (struct reported_buffer){buffer->number, buffer->kind, buffer->size, buffer->name};
        finding.buffer = &described;
    }
    bool is_new = cushim_trace_report(comparison->reporter, finding, buffer ? &buffer->reported : NULL,
                                      buffer && buffer->partner ? &buffer->partner->allocation : NULL);
    if (finding.cause == CAUSE_UNCOMPARED) {
        comparison->is_incomplete = true;
        return;
    }
    comparison->fails |= finding.fails;
    comparison->fails_anew |= finding.fails && is_new;
    comparison->tolerates |= !finding.fails && finding.mismatches;
}

/* Whether the first of some untyped words holds two close floats of an everyday size. */
static bool looks_like_floats(const struct mismatches *mismatches)
{
    const uint64_t close_ulp = 1 << 16;
    struct element_pair pair = {ELEMENT_F32, mismatches->first.pair.recorded, mismatches->first.pair.own};
    double size = __builtin_fabs(cushim_trace_float_value(ELEMENT_F32, pair.recorded));
    return size > 1e-12 && size < 1e12 && cushim_trace_distance(pair) < close_ulp;
}

static bool is_permutation(const struct mismatches *mismatches)
{
    return mismatches->count > 1 && mismatches->balance == 0;
}

static const char *guess_at(const struct mismatches *mismatches)
{
    if (is_permutation(mismatches))
        return "the same values are in other places, as happens where threads take their places by an atomic";
    if (mismatches->unproven == mismatches->count)
        return "sums that cancel may differ so; only a twin can tell, or --abs allows for it";
    if (mismatches->first.pair.type == ELEMENT_UNKNOWN && looks_like_floats(mismatches))
        return "these look like close floats; --type f32 compares them as such";
    return NULL;
}

static void explain_outputs(const struct comparison *comparison, struct finding *finding, char *remark)
{
    const struct mismatches *mismatches = finding->mismatches;
    const struct twin_watch *watch = comparison->watch;
    const char *atomic = watch && watch->order_site ? watch->sites[watch->order_site].where : NULL;
    if (finding->cause == CAUSE_ORDER) {
        finding->remark = "atomics made these values, and running them in another order can explain the difference";
    } else if (finding->cause == CAUSE_ROUNDING) {
        finding->remark = "the default tolerance would pass this";
    } else if (atomic && is_permutation(mismatches)) {
        finding->cause = CAUSE_ORDER;
        snprintf(remark, REMARK_BYTES, "the same values are in other places, which the atomic at %s can explain",
                 atomic);
    } else if (atomic && mismatches->first.where[0] && strcmp(atomic, mismatches->first.where) != 0) {
        snprintf(remark, REMARK_BYTES, "the order of threads at the atomic at %s may play a part", atomic);
    } else if (comparison->has_no_twin) {
        finding->cause = CAUSE_OUTPUT;
        finding->remark = comparison->overlap
                              ? "the kernel ran beside the host or other kernels, whose timing may play a part"
                              : guess_at(mismatches);
    }
}

static void report_inputs(struct comparison *comparison, const struct operand *operand)
{
    struct finding finding = {.cause = CAUSE_INPUT, .argument = operand->argument};
    if (operand->inputs.failing.count) {
        finding.fails = true;
        finding.mismatches = &operand->inputs.failing;
        finding.remark = comparison->skips_outputs
                             ? "this differed before the launch: it is the host's doing, and the outputs are not judged"
                             : "this differed before the launch: it is the host's doing, not the kernel's";
    } else if (operand->inputs.tolerated.count) {
        finding.mismatches = &operand->inputs.tolerated;
    } else if (operand->buffer->deferred.count && comparison->has_no_twin && !comparison->fails) {
        finding.remark = "no output differs because of it; it may be padding, or never written";
    } else {
        return;
    }
    cushim_trace_add_finding(comparison, finding, operand->buffer);
}

static void report_outputs(struct comparison *comparison, const struct operand *operand)
{
    char remark[REMARK_BYTES] = "";
    struct finding finding = {.argument = operand->argument, .fails = operand->outputs.failing.count > 0};
    finding.mismatches = finding.fails ? &operand->outputs.failing : &operand->outputs.tolerated;
    finding.cause = (enum cause)finding.mismatches->difference;
    if (finding.fails)
        explain_outputs(comparison, &finding, remark);
    if (finding.cause == CAUSE_ORDER && comparison->rule->any_order)
        finding.fails = false;
    if (*remark)
        finding.remark = remark;
    if (finding.mismatches->count)
        cushim_trace_add_finding(comparison, finding, operand->buffer);
}

static void report_unpaired(struct comparison *comparison, const struct operand *operand)
{
    struct finding finding = {
        .cause = CAUSE_UNCOMPARED,
        .fails = true,
        .argument = operand->argument,
        .remark = "the recorded launch changed it, but nothing here corresponds to it",
    };
    if (operand->buffer->is_output && !trace_is_object(operand->buffer->kind) && !comparison->skips_outputs)
        cushim_trace_add_finding(comparison, finding, operand->buffer);
}

static const char *gap_in_trace(const struct comparison *comparison)
{
    if (comparison->overlap & TRACE_UNFINISHED)
        return "the recorded program ended while this launch, or one that it overlaps, was running";
    if (comparison->overlap & TRACE_OVERWRITTEN)
        return "it ran beside the host or other launches, and outputs may have been overwritten or freed before they "
               "were read; if a launch was only slow, record with a longer --wait";
    if (comparison->pairing->met_unrecorded_surface)
        return "the kernel has a surface, and the trace is from a cushim that left out arrays; record it again";
    return NULL;
}

void cushim_trace_finish_comparison(struct comparison *comparison)
{
    struct finding gap = {.cause = CAUSE_UNCOMPARED, .fails = true, .remark = gap_in_trace(comparison)};
    if (gap.remark)
        cushim_trace_add_finding(comparison, gap, NULL);
    comparison->pairing->met_unrecorded_surface = false;
    for (size_t i = 0; i < comparison->operand_count; i++)
        report_inputs(comparison, &comparison->operands[i]);
    for (size_t i = 0; i < comparison->operand_count; i++) {
        struct operand *operand = &comparison->operands[i];
        if (!operand->buffer->partner || (operand->buffer->partner->freed && !operand->outputs.failing.count))
            report_unpaired(comparison, operand);
        else if (!comparison->skips_outputs)
            report_outputs(comparison, operand);
        free(operand->inputs.failing.picture);
        free(operand->outputs.failing.picture);
    }
    free(comparison->operands);
    if (comparison->watch)
        munmap(comparison->watch, sizeof *comparison->watch);

    struct trace_mailbox *mailbox = comparison->pairing->program->mailbox;
    mailbox->differing += comparison->fails;
    mailbox->uncompared += comparison->is_incomplete && !comparison->fails;
    mailbox->repeating += comparison->fails && !comparison->fails_anew;
    mailbox->tolerated += !comparison->fails && comparison->tolerates;
    mailbox->lacked_twin |= comparison->fails && comparison->has_no_twin && !comparison->overlap;
}

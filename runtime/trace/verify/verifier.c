/* verifier.c: finds the recorded launch that each of the program's stands for, and has the two compared. */
#include "runtime/trace/verify/compare.h"
#include "runtime/trace/verify/deferred.h"
#include "runtime/trace/verify/library_results.h"
#include "runtime/trace/verify/lookahead.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum fit { FIT_NONE, FIT_OTHER_ARGUMENTS, FIT_OTHER_MEMORY, FIT_OTHER_STRUCTS, FIT_EXACT };

struct kernel {
    char *mangled, *plain;
    struct declared_parameter *parameters;
    size_t parameter_count;
};

struct match {
    const struct trace_launch *launch;
    struct recorded_launch *recorded; /* the best so far; null if the trace has ended */
    enum fit fit;
};

struct verifier {
    struct trace_mode mode;
    struct trace_program *program;
    struct trace_mailbox *mailbox;
    struct library_results results;
    struct pairing pairing;
    LIST(struct kernel *) kernels; /* of both runs */
    pthread_key_t recorded_thread; /* whose launch each thread made last */

    /* From the first launch on. */
    struct reporter *reporter;
    struct mirror mirror;
    struct lookahead ahead;

    /* Of the running launch. */
    struct match match;
    bool is_comparing;
    struct comparison comparison;
};

static const struct kernel *kernel_named(struct verifier *verifier, const char *mangled, size_t parameter_count)
{
    for (size_t i = verifier->kernels.count; i-- > 0;) {
        const struct kernel *known = verifier->kernels.items[i];
        if (known->parameter_count == parameter_count && strcmp(known->mangled, mangled) == 0)
            return known;
    }
    struct kernel *kernel = trace_zeroed(1, sizeof *kernel);
    kernel->mangled = trace_allocated(strdup(mangled));
    kernel->plain = trace_allocated(cushim_trace_plain_name(mangled));
    kernel->parameters = trace_zeroed(parameter_count, sizeof *kernel->parameters);
    kernel->parameter_count = parameter_count;
    cushim_trace_declared_parameters(mangled, kernel->parameters, parameter_count);
    APPEND(&verifier->kernels, kernel);
    return kernel;
}

static const struct kernel *own_kernel(struct verifier *verifier, const struct trace_launch *launch)
{
    return kernel_named(verifier, launch->kernel, launch->call.argument_sizes.count);
}

static const struct kernel *recorded_kernel(struct verifier *verifier, const struct recorded_launch *candidate)
{
    return kernel_named(verifier, candidate->kernel, candidate->record.launch.call.argument_sizes.count);
}

static const struct trace_rule *rule_for(struct verifier *verifier, const char *kernel)
{
    const struct trace_rules *rules = &verifier->mailbox->rules;
    for (size_t i = rules->count; i-- > 1;)
        if (cushim_trace_names_match(rules->each[i].kernel, kernel))
            return &rules->each[i];
    return &rules->each[0];
}

static struct comparison prepare_comparison(struct verifier *verifier, const struct trace_launch *launch,
                                            struct recorded_launch *candidate)
{
    cushim_trace_load_inputs(&verifier->ahead, candidate);
    const struct kernel *own = own_kernel(verifier, launch), *recorded = recorded_kernel(verifier, candidate);
    const struct kernel *better_named = own->parameters[0].form == PARAMETER_UNDECLARED ? recorded : own;
    return (struct comparison){
        .pairing = &verifier->pairing,
        .results = &verifier->results,
        .reporter = verifier->reporter,
        .launch = launch,
        .recorded = &candidate->record,
        .number = candidate->number,
        .kernel = better_named->plain,
        .rule = rule_for(verifier, better_named->plain),
        .parameters = better_named->parameters,
        .overlap = candidate->overlap,
    };
}

/* Matching */

static bool has_same_name(struct verifier *verifier, const struct trace_launch *launch,
                          const struct recorded_launch *candidate)
{
    return cushim_trace_names_match(own_kernel(verifier, launch)->plain, recorded_kernel(verifier, candidate)->plain);
}

static bool has_same_signature(struct verifier *verifier, const struct trace_launch *launch,
                               const struct recorded_launch *candidate)
{
    const struct trace_numbers *own = &launch->call.argument_sizes;
    const struct trace_numbers *recorded = &candidate->record.launch.call.argument_sizes;
    if (own->count != recorded->count)
        return false;
    const struct kernel *kernel = own_kernel(verifier, launch);
    bool has_closures = strstr(kernel->plain, "{lambda") || strstr(kernel->plain, "$_");
    for (size_t i = 0; i < own->count; i++) {
        bool is_struct = kernel->parameters[i].form == PARAMETER_VALUE && !kernel->parameters[i].type;
        if (own->items[i] != recorded->items[i] && !(has_closures && is_struct))
            return false;
    }
    return true;
}

static void note_difference(void *differs, struct chunk *chunk)
{
    *(bool *)differs |= cushim_trace_has_new_difference(chunk);
}

static enum fit fit_of_inputs(const struct comparison *trial)
{
    if (cushim_trace_arguments_differ(trial, ARGUMENT_SCALARS))
        return FIT_OTHER_ARGUMENTS;
    const struct trace_numbers *buffers = &trial->recorded->launch.buffers;
    bool differs = false;
    for (size_t i = 0; !differs && i < buffers->count; i++)
        cushim_trace_visit_differences(trial->pairing, trial->launch->tap,
                                       cushim_trace_recorded_buffer(trial->pairing->mirror, buffers->items[i]),
                                       note_difference, &differs);
    if (differs)
        return FIT_OTHER_MEMORY;
    return cushim_trace_arguments_differ(trial, ARGUMENT_STRUCTS) ? FIT_OTHER_STRUCTS : FIT_EXACT;
}

/* Threads have no identity that lasts from run to run, so among several a launch is known by its inputs. Threads that
 * began alike may have had each other's buffers paired; the trial lets those change partners. */
static enum fit fit_of(struct verifier *verifier, const struct trace_launch *launch, struct recorded_launch *candidate,
                       bool keep_pairs)
{
    if (launch->kind != candidate->record.launch.kind || !has_same_name(verifier, launch, candidate) ||
        !has_same_signature(verifier, launch, candidate) ||
        memcmp(&launch->call.geometry, &candidate->record.launch.call.geometry, sizeof launch->call.geometry) != 0)
        return FIT_NONE;
    if (verifier->mailbox->threads == 1 || candidate->overlap & TRACE_EARLY)
        return FIT_EXACT;
    struct comparison trial = prepare_comparison(verifier, launch, candidate);
    cushim_trace_begin_trial(&verifier->pairing);
    enum fit fit = fit_of_inputs(&trial);
    cushim_trace_end_trial(&verifier->pairing, keep_pairs && fit >= FIT_OTHER_STRUCTS);
    return fit;
}

static bool consider(void *context, struct recorded_launch *candidate)
{
    struct verifier *verifier = context;
    struct match *best = &verifier->match;
    enum fit fit = fit_of(verifier, best->launch, candidate, false);
    uint64_t thread = (uintptr_t)pthread_getspecific(verifier->recorded_thread);
    bool is_same_thread = candidate->record.launch.thread == thread;
    if (!best->recorded || fit > best->fit || (fit == best->fit && is_same_thread))
        *best = (struct match){best->launch, candidate, fit};
    return fit != FIT_EXACT || (thread && !is_same_thread);
}

/* Finds the best match. A better one may become ready once another thread has made its launch. */
static double yield_seconds(struct trace_mode *mode, const struct trace_launch *launch)
{
    static const double seconds[] = {[FIT_OTHER_ARGUMENTS] = 1, [FIT_OTHER_MEMORY] = 1, [FIT_OTHER_STRUCTS] = 0.02};
    struct verifier *verifier = (struct verifier *)mode;
    struct trace_mailbox *mailbox = verifier->mailbox;
    if (verifier->is_comparing)
        cushim_trace_fail(
            mailbox,
            "launch %" PRIu64
            " of %s does not end before the next, as it did when recorded; if it is only slow, give a longer --wait",
            verifier->comparison.number, verifier->comparison.kernel);
    struct match *match = &verifier->match;
    *match = (struct match){.launch = launch};
    cushim_trace_update_mappings(&verifier->program->mappings);
    cushim_trace_visit_ready_launches(&verifier->ahead, consider, verifier);
    if (mailbox->threads == 1 || !match->recorded || match->fit == FIT_EXACT ||
        (launch->kind == TRACE_LIBRARY_CALL && !mailbox->has_library_calls))
        return 0;
    return match->fit == FIT_NONE ? mailbox->wait_seconds : seconds[match->fit];
}

/* Launching */

static void give_up(struct verifier *verifier, enum cause cause, const char *remark)
{
    cushim_trace_add_finding(&verifier->comparison, (struct finding){cause, true, .remark = remark}, NULL);
    cushim_trace_finish_comparison(&verifier->comparison);
    verifier->mailbox->launches++;
    verifier->mailbox->departed = true;
}

static void depart(struct verifier *verifier, const struct trace_launch *launch)
{
    const struct recorded_launch *nearest = verifier->match.recorded;
    char *remark;
    size_t size;
    FILE *out = trace_allocated(open_memstream(&remark, &size));
    if (nearest) {
        fputs("the trace has ", out);
        cushim_trace_print_launch(out, recorded_kernel(verifier, nearest)->plain,
                                  &nearest->record.launch.call.geometry);
        bool is_overload = has_same_name(verifier, launch, nearest) && !has_same_signature(verifier, launch, nearest);
        fputs(is_overload ? " here, with other parameters" : " here", out);
    } else {
        fputs("the trace ends before this launch", out);
        fputs(verifier->mailbox->was_killed ? ", since a signal ended the recorded run" : "", out);
    }
    fclose(out);
    verifier->comparison = (struct comparison){
        .pairing = &verifier->pairing,
        .reporter = verifier->reporter,
        .launch = launch,
        .number = nearest ? nearest->number : verifier->mailbox->launches + 1,
        .kernel = own_kernel(verifier, launch)->plain,
    };
    give_up(verifier, CAUSE_SEQUENCE, remark);
    free(remark);
}

static void start(struct trace_mode *mode)
{
    struct verifier *verifier = (struct verifier *)mode;
    verifier->reporter = cushim_trace_create_reporter(verifier->mailbox);
    cushim_trace_open_mirror(&verifier->mirror, verifier->mailbox);
    cushim_trace_open_lookahead(&verifier->ahead, &verifier->mirror);
}

static double wait_seconds(const struct verifier *verifier)
{
    const double least = 1;
    return verifier->mailbox->wait_seconds > least ? verifier->mailbox->wait_seconds : least;
}

static double wait_before(struct trace_mode *mode)
{
    struct verifier *verifier = (struct verifier *)mode;
    const struct recorded_launch *next = verifier->is_comparing ? NULL : cushim_trace_earliest_launch(&verifier->ahead);
    if (!next)
        return wait_seconds(verifier);
    return next->overlap & TRACE_EARLY ? 0 : INFINITY;
}

/* A launch that matches none may yet be refused, in which case the recording left it out too. */
static double begin(struct trace_mode *mode, const struct trace_launch *launch, bool is_early)
{
    (void)is_early;
    struct verifier *verifier = (struct verifier *)mode;
    struct recorded_launch *recorded = verifier->match.recorded;
    if (verifier->match.fit == FIT_NONE)
        return wait_seconds(verifier);
    verifier->is_comparing = true;
    fit_of(verifier, launch, recorded, true);
    pthread_setspecific(verifier->recorded_thread, (void *)(uintptr_t)recorded->record.launch.thread);
    verifier->comparison = prepare_comparison(verifier, launch, recorded);
    cushim_trace_compare_inputs(&verifier->comparison);
    return recorded->overlap ? 0 : wait_seconds(verifier);
}

static void finish(struct verifier *verifier)
{
    cushim_trace_finish_comparison(&verifier->comparison);
    cushim_trace_retire(&verifier->ahead, verifier->match.recorded);
    verifier->mailbox->launches++;
    verifier->is_comparing = false;
}

static bool leave_running(struct trace_mode *mode, const struct trace_launch *launch, bool is_early)
{
    (void)is_early;
    struct verifier *verifier = (struct verifier *)mode;
    struct comparison *comparison = &verifier->comparison;
    if (!verifier->is_comparing) {
        depart(verifier, launch);
        return true;
    }
    comparison->launch = launch;
    comparison->has_no_twin = true;
    comparison->overlap |= TRACE_OUTLIVED;
    if (!(comparison->overlap & (TRACE_CONTINUED | TRACE_UNFINISHED)))
        return false;
    cushim_trace_load_outputs(&verifier->ahead, verifier->match.recorded);
    comparison->skips_outputs = true;
    finish(verifier);
    return true;
}

static const char *explain_outcome(enum trace_outcome outcome, bool recorded_fault)
{
    if (outcome == TRACE_REFUSED)
        return "the launch is refused here, but was not when recorded";
    if (recorded_fault == (outcome == TRACE_FAULTED))
        return NULL;
    return recorded_fault ? "the recorded launch ended in a fault, but this one does not"
                          : "the launch ends in a fault here, but did not when recorded";
}

/* A library call may be missing from the trace, since not every link on a GPU lets the tap see it. */
static void end(struct trace_mode *mode, const struct trace_launch *launch, enum trace_outcome outcome)
{
    struct verifier *verifier = (struct verifier *)mode;
    if (!verifier->is_comparing) {
        if (outcome != TRACE_REFUSED && launch->kind != TRACE_LIBRARY_CALL)
            depart(verifier, launch);
        return;
    }
    cushim_trace_load_outputs(&verifier->ahead, verifier->match.recorded);
    cushim_trace_update_mappings(&verifier->program->mappings);
    const char *problem = explain_outcome(outcome, verifier->match.recorded->faulted);
    if (problem) {
        give_up(verifier, CAUSE_REAL, problem);
        return;
    }
    if (outcome == TRACE_RAN)
        cushim_trace_compare_outputs(&verifier->comparison);
    if (atomic_exchange(&verifier->program->outputs_escaped, false))
        verifier->comparison.overlap |= TRACE_OVERWRITTEN;
    finish(verifier);
}

/* Memory */

static void forget(struct trace_mode *mode, struct live_buffer *buffer)
{
    struct verifier *verifier = (struct verifier *)mode;
    cushim_trace_drop_deferred(&verifier->mirror, buffer->state, 0);
    cushim_trace_unpair(&verifier->pairing, buffer->state);
}

static void freeing(struct trace_mode *mode, const struct live_buffer *buffer)
{
    cushim_trace_forget_results(&((struct verifier *)mode)->results, buffer);
}

static void computed(struct trace_mode *mode, const struct trace_result *result)
{
    cushim_trace_add_result(&((struct verifier *)mode)->results, result);
}

static void destroy(struct trace_mode *mode)
{
    struct verifier *verifier = (struct verifier *)mode;
    if (verifier->reporter) {
        cushim_trace_close_lookahead(&verifier->ahead);
        cushim_trace_close_mirror(&verifier->mirror);
        cushim_trace_destroy_reporter(verifier->reporter);
    }
    FOR_EACH (kernel, verifier->kernels) {
        free(kernel->mangled);
        free(kernel->plain);
        free(kernel->parameters);
        free(kernel);
    }
    CLEAR(&verifier->kernels);
    CLEAR(&verifier->pairing.before_trial);
    cushim_trace_release_results(&verifier->results);
    pthread_key_delete(verifier->recorded_thread);
    free(verifier);
}

struct trace_mode *cushim_trace_create_verifier(struct trace_program *program)
{
    struct verifier *verifier = trace_zeroed(1, sizeof *verifier);
    verifier->mode = (struct trace_mode){start,
                                         wait_before,
                                         begin,
                                         leave_running,
                                         end,
                                         forget,
                                         destroy,
                                         .yield_seconds = yield_seconds,
                                         .freeing = freeing,
                                         .computed = computed};
    verifier->program = verifier->pairing.program = program;
    verifier->mailbox = program->mailbox;
    verifier->pairing.mirror = &verifier->mirror;
    if (pthread_mutex_init(&verifier->results.lock, NULL) != 0 ||
        pthread_key_create(&verifier->recorded_thread, NULL) != 0)
        cushim_out_of_memory();
    return &verifier->mode;
}

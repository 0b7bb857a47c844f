/* verifier.c: finds the recorded launch that each of the program's stands for, and has the two examined. */
#include "runtime/trace/mappings.h"
#include "runtime/trace/verify/agenda.h"
#include "runtime/trace/verify/arguments.h"
#include "runtime/trace/verify/doubts.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum fit { FIT_NONE, FIT_OTHER_ARGUMENTS, FIT_OTHER_MEMORY, FIT_OTHER_STRUCTS, FIT_EXACT };

struct kernel {
    char *mangled, *plain;
    struct declared_parameter *parameters;
    size_t parameter_count;
};

struct match {
    const struct trace_launch *launch;
    struct planned_launch *planned; /* the best so far; null if the trace has ended */
    enum fit fit;
};

static struct kernel **kernels; /* of both runs */
static size_t kernel_count;
static __thread uint64_t recorded_thread; /* whose launch this thread made last */

/* Of the running launch. */
static struct match match;
static struct planned_launch *examined; /* null unless the examination is under way */
static struct examination examination;

static const struct kernel *kernel_named(const char *mangled, size_t parameter_count)
{
    for (size_t i = kernel_count; i-- > 0;)
        if (kernels[i]->parameter_count == parameter_count && strcmp(kernels[i]->mangled, mangled) == 0)
            return kernels[i];
    struct kernel *kernel = cushim_trace_zeroed(1, sizeof *kernel);
    kernel->mangled = cushim_trace_allocated_or_fail(strdup(mangled));
    kernel->plain = cushim_trace_allocated_or_fail(cushim_trace_plain_name(mangled));
    kernel->parameters = cushim_trace_zeroed(parameter_count, sizeof *kernel->parameters);
    kernel->parameter_count = parameter_count;
    cushim_trace_declared_parameters(mangled, kernel->parameters, parameter_count);
    TRACE_APPEND(kernels, kernel_count, kernel);
    return kernel;
}

static const struct kernel *own_kernel(const struct trace_launch *launch)
{
    return kernel_named(launch->kernel, launch->call.argument_sizes.count);
}

static const struct kernel *recorded_kernel(const struct planned_launch *planned)
{
    return kernel_named(planned->kernel, planned->record.launch.call.argument_sizes.count);
}

static const struct trace_rule *rule_for(const char *kernel)
{
    const struct trace_rules *rules = &cushim_trace_session.mailbox->rules;
    for (size_t i = rules->count; i-- > 1;)
        if (cushim_trace_names_match(rules->each[i].kernel, kernel))
            return &rules->each[i];
    return &rules->each[0];
}

static struct examination prepare_examination(const struct trace_launch *launch, struct planned_launch *planned)
{
    cushim_trace_load_inputs(planned);
    const struct kernel *own = own_kernel(launch), *recorded = recorded_kernel(planned);
    const struct kernel *better_named = own->parameters[0].form == PARAMETER_UNDECLARED ? recorded : own;
    return (struct examination){
        .launch = launch,
        .recorded = &planned->record,
        .number = planned->number,
        .kernel = better_named->plain,
        .rule = rule_for(better_named->plain),
        .parameters = better_named->parameters,
        .overlap = planned->overlap,
    };
}

/* Matching */

static bool has_same_name(const struct trace_launch *launch, const struct planned_launch *planned)
{
    return cushim_trace_names_match(own_kernel(launch)->plain, recorded_kernel(planned)->plain);
}

static bool has_same_signature(const struct trace_launch *launch, const struct planned_launch *planned)
{
    const struct trace_numbers *own = &launch->call.argument_sizes;
    const struct trace_numbers *recorded = &planned->record.launch.call.argument_sizes;
    if (own->count != recorded->count)
        return false;
    const struct kernel *kernel = own_kernel(launch);
    bool has_closures = strstr(kernel->plain, "{lambda") || strstr(kernel->plain, "$_");
    for (size_t i = 0; i < own->count; i++) {
        bool is_struct = kernel->parameters[i].form == PARAMETER_VALUE && !kernel->parameters[i].type;
        if (own->values[i] != recorded->values[i] && !(has_closures && is_struct))
            return false;
    }
    return true;
}

static void note_difference(void *differs, struct chunk *chunk)
{
    *(bool *)differs |= cushim_trace_differs_beyond_doubt(chunk);
}

static enum fit fit_of_inputs(const struct examination *trial)
{
    if (cushim_trace_arguments_differ(trial, ARGUMENT_SCALARS))
        return FIT_OTHER_ARGUMENTS;
    const struct trace_numbers *buffers = &trial->recorded->launch.buffers;
    bool differs = false;
    for (size_t i = 0; !differs && i < buffers->count; i++)
        cushim_trace_visit_differences(trial->launch->tap, cushim_trace_recorded_buffer(buffers->values[i]),
                                       note_difference, &differs);
    if (differs)
        return FIT_OTHER_MEMORY;
    return cushim_trace_arguments_differ(trial, ARGUMENT_STRUCTS) ? FIT_OTHER_STRUCTS : FIT_EXACT;
}

/* Threads have no identity that lasts from run to run, so among several a launch is known by its inputs. Threads that
 * began alike may have had each other's buffers paired; the trial lets those change partners. */
static enum fit fit_of(const struct trace_launch *launch, struct planned_launch *planned, bool keep_pairs)
{
    if (launch->kind != planned->record.launch.kind || !has_same_name(launch, planned) ||
        !has_same_signature(launch, planned) ||
        memcmp(&launch->call.geometry, &planned->record.launch.call.geometry, sizeof launch->call.geometry) != 0)
        return FIT_NONE;
    if (cushim_trace_session.mailbox->threads == 1 || planned->overlap & TRACE_EARLY)
        return FIT_EXACT;
    struct examination trial = prepare_examination(launch, planned);
    cushim_trace_begin_trial();
    enum fit fit = fit_of_inputs(&trial);
    cushim_trace_end_trial(keep_pairs && fit >= FIT_OTHER_STRUCTS);
    return fit;
}

static bool consider(void *context, struct planned_launch *planned)
{
    struct match *best = context;
    enum fit fit = fit_of(best->launch, planned, false);
    bool is_same_thread = planned->record.launch.thread == recorded_thread;
    if (!best->planned || fit > best->fit || (fit == best->fit && is_same_thread))
        *best = (struct match){best->launch, planned, fit};
    return fit != FIT_EXACT || (recorded_thread && !is_same_thread);
}

static struct match best_match(const struct trace_launch *launch)
{
    struct match best = {.launch = launch};
    cushim_trace_update_mappings();
    cushim_trace_visit_open_launches(consider, &best);
    return best;
}

/* A better match may open once another thread has made its launch. */
static double patience(const struct trace_launch *launch)
{
    static const double seconds[] = {[FIT_OTHER_ARGUMENTS] = 1, [FIT_OTHER_MEMORY] = 1, [FIT_OTHER_STRUCTS] = 0.02};
    const struct trace_mailbox *mailbox = cushim_trace_session.mailbox;
    if (examined)
        cushim_trace_fail(
            "launch %" PRIu64
            " of %s does not end before the next, as it did when recorded; if it is only slow, give a longer --wait",
            examination.number, examination.kernel);
    match = best_match(launch);
    if (mailbox->threads == 1 || !match.planned || match.fit == FIT_EXACT ||
        (launch->kind == TRACE_LIBRARY_CALL && !mailbox->has_library_calls))
        return 0;
    return match.fit == FIT_NONE ? mailbox->wait_seconds : seconds[match.fit];
}

/* Launching */

static _Noreturn void stop(void)
{
    struct trace_mailbox *mailbox = cushim_trace_session.mailbox;
    mailbox->launches++;
    mailbox->departed = true;
    fflush(stdout);
    _exit(TRACE_DIFFERS);
}

static _Noreturn void depart(const struct trace_launch *launch, const struct planned_launch *planned)
{
    char *remark;
    size_t size;
    FILE *out = cushim_trace_allocated_or_fail(open_memstream(&remark, &size));
    if (planned) {
        fputs("the trace has ", out);
        cushim_trace_print_launch(out, recorded_kernel(planned)->plain, &planned->record.launch.call.geometry);
        bool is_overload = has_same_name(launch, planned) && !has_same_signature(launch, planned);
        fputs(is_overload ? " here, with other parameters" : " here", out);
    } else {
        fputs("the trace ends before this launch", out);
        fputs(cushim_trace_session.mailbox->was_killed ? ", since a signal ended the recorded run" : "", out);
    }
    fclose(out);
    examination = (struct examination){
        .launch = launch,
        .number = planned ? planned->number : cushim_trace_session.mailbox->launches + 1,
        .kernel = own_kernel(launch)->plain,
    };
    cushim_trace_find(&examination, (struct finding){.cause = CAUSE_SEQUENCE, .fails = true, .remark = remark}, NULL);
    cushim_trace_conclude(&examination);
    stop();
}

static void start(void)
{
    cushim_trace_agenda_open(cushim_trace_session.mailbox->trace);
}

static double wait_seconds(void)
{
    const double least = 1;
    return cushim_trace_session.mailbox->wait_seconds > least ? cushim_trace_session.mailbox->wait_seconds : least;
}

static double wait_before(void)
{
    const struct planned_launch *next = examined ? NULL : cushim_trace_first_planned();
    if (!next)
        return wait_seconds();
    return next->overlap & TRACE_EARLY ? 0 : INFINITY;
}

/* A launch that matches none may yet be refused, in which case the recording left it out too. */
static double begin(const struct trace_launch *launch, bool is_early)
{
    (void)is_early;
    if (match.fit == FIT_NONE)
        return wait_seconds();
    examined = match.planned;
    fit_of(launch, examined, true);
    recorded_thread = examined->record.launch.thread;
    examination = prepare_examination(launch, examined);
    cushim_trace_examine_inputs(&examination);
    return examined->overlap ? 0 : wait_seconds();
}

static void finish(void)
{
    cushim_trace_conclude(&examination);
    cushim_trace_tick_off(examined);
    cushim_trace_session.mailbox->launches++;
    examined = NULL;
}

static bool leave(const struct trace_launch *launch, bool is_early)
{
    (void)is_early;
    if (!examined)
        depart(launch, match.planned);
    examination.launch = launch;
    examination.has_no_twin = true;
    examination.overlap |= TRACE_OUTLIVED;
    if (!(examination.overlap & (TRACE_CONTINUED | TRACE_UNFINISHED)))
        return false;
    cushim_trace_load_outputs(examined);
    examination.outputs_are_moot = true;
    finish();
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
static void end(const struct trace_launch *launch, enum trace_outcome outcome)
{
    if (!examined) {
        if (outcome != TRACE_REFUSED && launch->kind != TRACE_LIBRARY_CALL)
            depart(launch, match.planned);
        return;
    }
    cushim_trace_load_outputs(examined);
    cushim_trace_update_mappings();
    const char *problem = explain_outcome(outcome, examined->faulted);
    if (problem) {
        cushim_trace_find(&examination, (struct finding){.cause = CAUSE_REAL, .fails = true, .remark = problem}, NULL);
        cushim_trace_conclude(&examination);
        stop();
    }
    if (outcome == TRACE_RAN)
        cushim_trace_examine_outputs(&examination);
    if (cushim_trace_was_let_through())
        examination.overlap |= TRACE_OVERWRITTEN;
    finish();
}

static void forget(struct own_buffer *buffer)
{
    cushim_trace_drop_doubts(buffer->state, 0);
    cushim_trace_unpair(buffer->state);
}

const struct trace_mode cushim_trace_verifier = {
    .start = start,
    .wait_before = wait_before,
    .patience = patience,
    .begin = begin,
    .leave = leave,
    .end = end,
    .forget = forget,
};

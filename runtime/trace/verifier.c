/* verifier.c: follows the trace launch by launch, and holds the program's threads to the recorded order. */
#include "runtime/trace/arguments.h"
#include "runtime/trace/doubts.h"
#include "runtime/trace/mappings.h"
#include "runtime/trace/reader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* How long a launch waits for one from another thread that fits the record better. */
static const double padding_differs_seconds = 0.05, inputs_differ_seconds = 1;

struct kernel {
    char *mangled, *plain;
    struct declared_parameter *parameters;
    size_t parameter_count;
};

static struct trace_reader reader;
static unsigned char *window;
static struct trace_record next; /* the launch that is due, or the end; no type until it has been read */
static struct kernel **kernels;  /* of both runs */
static size_t kernel_count;
static struct examination examination; /* has no launch if that departs from the trace */

/* Reading */

static void check_read(bool succeeded)
{
    if (!succeeded)
        cushim_trace_fail("%s %s", cushim_trace_session.mailbox->trace, reader.problem);
}

static void apply_data(const struct trace_record *record)
{
    check_read(cushim_trace_read_data(&reader, record, window));
    cushim_trace_mirror_write(cushim_trace_recorded_buffer(record->data.buffer), record->data.offset,
                              (struct trace_bytes){window, record->data.size}, reader.inside_launch);
}

static void apply_free(struct recorded_buffer *buffer)
{
    cushim_trace_unpair(buffer);
    cushim_trace_drop_doubts(buffer, 0);
    cushim_trace_mirror_remove(buffer);
}

static void apply_mappings(struct trace_record *record)
{
    struct trace_numbers old = cushim_trace_mirror.mappings;
    cushim_trace_mirror.mappings = record->mappings;
    record->mappings = old;
}

/* Applies records to the mirror, up to the next that begins or ends a launch or the trace. */
static void read_on(struct trace_record *record)
{
    for (;; cushim_trace_release(record)) {
        check_read(cushim_trace_read(&reader, record));
        if (record->type == TRACE_LAUNCH || record->type == TRACE_DONE || record->type == TRACE_END)
            return;
        if (record->type == TRACE_BUFFER)
            cushim_trace_mirror_add(record);
        else if (record->type == TRACE_DATA)
            apply_data(record);
        else if (record->type == TRACE_FREE)
            apply_free(cushim_trace_recorded_buffer(record->free.buffer));
        else if (record->type == TRACE_MAPPINGS)
            apply_mappings(record);
    }
}

/* Matching */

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

static const struct kernel *recorded_kernel(void)
{
    return kernel_named(cushim_trace_kernel_name(&reader, &next), next.launch.call.argument_sizes.count);
}

static bool has_recorded_signature(const struct trace_launch *launch)
{
    const struct trace_numbers *own = &launch->call.argument_sizes, *recorded = &next.launch.call.argument_sizes;
    return own->count == recorded->count &&
           (!own->count || memcmp(own->values, recorded->values, own->count * sizeof *own->values) == 0);
}

static bool is_due(const struct trace_launch *launch)
{
    if (!next.type) {
        cushim_trace_mirror_next_launch();
        read_on(&next);
    }
    cushim_trace_update_mappings();
    return next.type == TRACE_LAUNCH && has_recorded_signature(launch) &&
           memcmp(&launch->call.geometry, &next.launch.call.geometry, sizeof launch->call.geometry) == 0 &&
           cushim_trace_names_match(own_kernel(launch)->plain, recorded_kernel()->plain);
}

static const struct trace_rule *rule_for(const char *kernel)
{
    const struct trace_rules *rules = &cushim_trace_session.mailbox->rules;
    for (size_t i = rules->count; i-- > 1;)
        if (cushim_trace_names_match(rules->each[i].kernel, kernel))
            return &rules->each[i];
    return &rules->each[0];
}

static struct examination examination_of(const struct trace_launch *launch)
{
    const struct kernel *own = own_kernel(launch), *recorded = recorded_kernel();
    const struct kernel *better_named = own->parameters[0].form == PARAMETER_UNDECLARED ? recorded : own;
    return (struct examination){
        .launch = launch,
        .recorded = &next,
        .number = reader.launches,
        .kernel = better_named->plain,
        .rule = rule_for(better_named->plain),
        .parameters = better_named->parameters,
    };
}

static void note_difference(void *differs, struct chunk *chunk)
{
    *(bool *)differs |= cushim_trace_differs_beyond_doubt(chunk);
}

/* Threads have no identity that lasts from run to run, so a launch is known by its contents. Threads that began alike
 * may have had each other's buffers paired; the trial lets those change partners. */
static double patience(const struct trace_launch *launch)
{
    const struct trace_mailbox *mailbox = cushim_trace_session.mailbox;
    if (mailbox->threads < 2)
        return 0;
    if (!is_due(launch))
        return next.type == TRACE_END ? 0 : mailbox->wait_seconds;
    struct examination trial = examination_of(launch);
    cushim_trace_begin_trial();
    bool differs = cushim_trace_arguments_differ(&trial, ARGUMENT_SCALARS);
    for (size_t i = 0; !differs && i < next.launch.buffers.count; i++)
        cushim_trace_visit_differences(launch->tap, cushim_trace_recorded_buffer(next.launch.buffers.values[i]),
                                       note_difference, &differs);
    bool structs_differ = cushim_trace_arguments_differ(&trial, ARGUMENT_STRUCTS);
    cushim_trace_end_trial(!differs && !structs_differ);
    return differs ? inputs_differ_seconds : structs_differ ? padding_differs_seconds : 0;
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

static _Noreturn void depart(const struct trace_launch *launch)
{
    char *remark;
    size_t size;
    FILE *out = cushim_trace_allocated_or_fail(open_memstream(&remark, &size));
    if (next.type == TRACE_END) {
        fputs("the trace ends before this launch", out);
    } else {
        fputs("the trace has ", out);
        cushim_trace_print_launch(out, recorded_kernel()->plain, &next.launch.call.geometry);
        bool same_name = cushim_trace_names_match(own_kernel(launch)->plain, recorded_kernel()->plain);
        fputs(same_name && !has_recorded_signature(launch) ? " here, with other parameters" : " here", out);
    }
    fclose(out);
    examination = (struct examination){
        .launch = launch, .number = cushim_trace_session.mailbox->launches + 1, .kernel = own_kernel(launch)->plain};
    cushim_trace_find(&examination, (struct finding){.cause = CAUSE_SEQUENCE, .fails = true, .remark = remark}, NULL);
    cushim_trace_conclude(&examination);
    stop();
}

static void start(const struct trace_launch *first)
{
    (void)first;
    window = cushim_trace_zeroed(TRACE_WINDOW_BYTES, 1);
    check_read(cushim_trace_open(&reader, cushim_trace_session.mailbox->trace));
    cushim_trace_mirror_open();
}

/* A launch that is not due may yet be refused, in which case the recording left it out too. */
static void begin(const struct trace_launch *launch)
{
    examination = is_due(launch) ? examination_of(launch) : (struct examination){0};
    if (examination.launch)
        cushim_trace_examine_inputs(&examination);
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

static void end(const struct trace_launch *launch, enum trace_outcome outcome)
{
    if (!examination.launch) {
        if (outcome != TRACE_REFUSED)
            depart(launch);
        return;
    }
    struct trace_record done;
    read_on(&done);
    cushim_trace_update_mappings();
    const char *problem = explain_outcome(outcome, done.done.failed);
    if (problem)
        cushim_trace_find(&examination, (struct finding){.cause = CAUSE_REAL, .fails = true, .remark = problem}, NULL);
    else if (outcome == TRACE_RAN)
        cushim_trace_examine_outputs(&examination);
    cushim_trace_conclude(&examination);
    if (problem)
        stop();
    cushim_trace_release(&done);
    cushim_trace_release(&next);
}

static void forget(struct own_buffer *buffer)
{
    cushim_trace_drop_doubts(buffer->state, 0);
    cushim_trace_unpair(buffer->state);
}

const struct trace_mode cushim_trace_verifier = {
    .start = start, .patience = patience, .begin = begin, .end = end, .forget = forget};

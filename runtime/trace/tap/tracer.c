/* tracer.c: the library's entry. Passes what taps tell on to the sequencer and to the table of buffers. */
#include "runtime/trace/tap/sequencer.h"

#include <execinfo.h>
#include <string.h>
#include <unistd.h>

static struct sequencer *sequencer_of(struct tracer *tracer)
{
    return (struct sequencer *)tracer;
}

static struct trace_program *lock(struct tracer *tracer)
{
    pthread_mutex_lock(&sequencer_of(tracer)->lock);
    return &sequencer_of(tracer)->program;
}

static void unlock(struct tracer *tracer)
{
    pthread_mutex_unlock(&sequencer_of(tracer)->lock);
}

/* Memory */

/* Only the verifier's reports name the place. Taken without the lock, since a first backtrace loads a library. */
static struct call_stack current_stack(const struct tracer *tracer)
{
    struct call_stack stack = {0};
    if (tracer->mailbox->verifying)
        stack.depth = backtrace(stack.frames, CALL_STACK_FRAMES);
    return stack;
}

static void allocated(struct tracer *tracer, const struct trace_memory *memory)
{
    if (!memory->size)
        return;
    struct call_stack stack = memory->kind == TRACE_VARIABLE ? (struct call_stack){0} : current_stack(tracer);
    cushim_trace_add_buffer(lock(tracer), memory)->allocation = stack;
    unlock(tracer);
}

static void freeing(struct tracer *tracer, const void *address)
{
    struct trace_program *program = lock(tracer);
    struct live_buffer *buffer = cushim_ranges_find(&program->buffers, address);
    if (buffer && buffer->state) {
        cushim_trace_await_overlap(sequencer_of(tracer));
        buffer = cushim_ranges_find(&program->buffers, address);
    }
    if (buffer && buffer->memory.address == address && buffer->memory.kind != TRACE_VARIABLE)
        cushim_trace_remove_buffer(program, buffer);
    unlock(tracer);
}

static void object_created(struct tracer *tracer, const struct trace_tap *tap, int device,
                           const struct trace_object *object)
{
    if (!object->level_count)
        return;
    struct call_stack stack = current_stack(tracer);
    cushim_trace_add_object(lock(tracer), tap, device, object)->allocation = stack;
    unlock(tracer);
}

static void object_destroyed(struct tracer *tracer, uint64_t handle)
{
    struct trace_program *program = lock(tracer);
    struct live_buffer *buffer = trace_object_in(&program->buffers, handle);
    if (buffer)
        cushim_trace_remove_buffer(program, buffer);
    unlock(tracer);
}

static void forget_variables(struct tracer *tracer, const struct trace_tap *tap)
{
    struct trace_program *program = lock(tracer);
    cushim_trace_await_overlap(sequencer_of(tracer));
    for (size_t i = program->variables.count; i-- > 0;)
        if (program->variables.items[i]->memory.tap == tap)
            cushim_trace_remove_buffer(program, program->variables.items[i]);
    unlock(tracer);
}

static void forget_device(struct tracer *tracer, const struct trace_tap *tap, int device)
{
    forget_variables(tracer, tap);
    struct trace_program *program = lock(tracer);
    struct live_buffer *buffer;
    for (uint64_t address = 0; (buffer = trace_range_above(&program->buffers, address));) {
        address = buffer->range.start;
        if (buffer->memory.tap == tap && buffer->memory.device == device)
            cushim_trace_remove_buffer(program, buffer);
    }
    unlock(tracer);
}

static void computed(struct tracer *tracer, const struct trace_result *result)
{
    struct trace_mode *mode = sequencer_of(tracer)->program.mode;
    if (mode->computed)
        mode->computed(mode, result);
}

/* Launches */

/* Of the one number that a library call returns, by the BLAS's rules for names; or 0. */
static size_t scalar_result_bytes(const char *call)
{
    bool is_reduction = strstr(call, "amax") || strstr(call, "amin") || strstr(call, "asum") || strstr(call, "nrm2") ||
                        strstr(call, "dot");
    if (!is_reduction)
        return 0;
    char type = call[strlen("cublas")];
    return type == 'Z' ? 2 * sizeof(double) : type == 'C' || type == 'D' ? sizeof(double) : sizeof(float);
}

/* Such a number in plain host memory is a buffer while the call lasts. */
static void add_host_result(struct tracer *tracer, struct trace_launch *launch)
{
    size_t bytes = launch->kind == TRACE_LIBRARY_CALL ? scalar_result_bytes(launch->kernel) : 0;
    if (!bytes)
        return;
    void *address = (void *)(uintptr_t)cushim_trace_load(ELEMENT_POINTER, launch->call.arguments.data);
    bool is_known = cushim_ranges_find(&lock(tracer)->buffers, address);
    unlock(tracer);
    if (is_known || !address)
        return;
    launch->host_result = address;
    allocated(tracer, &(struct trace_memory){launch->tap, launch->device, TRACE_HOST, address, .size = bytes});
}

static bool begin(struct tracer *tracer, struct trace_launch *launch)
{
    add_host_result(tracer, launch);
    bool is_traced = cushim_trace_begin_launch(sequencer_of(tracer), launch);
    if (!is_traced && launch->host_result)
        freeing(tracer, launch->host_result);
    return is_traced;
}

static bool end(struct tracer *tracer, struct trace_launch *launch, bool is_submitted)
{
    bool is_left = cushim_trace_end_launch(sequencer_of(tracer), launch, is_submitted);
    if (launch->host_result)
        freeing(tracer, launch->host_result);
    return is_left;
}

static bool is_overlapping(struct tracer *tracer)
{
    return sequencer_of(tracer)->overlap.is_open;
}

static void finished(struct tracer *tracer, bool has_faulted)
{
    cushim_trace_launch_finished(sequencer_of(tracer), has_faulted);
}

static void await_overlap(struct tracer *tracer)
{
    lock(tracer);
    cushim_trace_await_overlap(sequencer_of(tracer));
    unlock(tracer);
}

static void await_stream(struct tracer *tracer, const struct trace_launch *launch)
{
    cushim_trace_stream_drains(launch, tracer->mailbox->wait_seconds);
}

static void exiting(struct tracer *tracer)
{
    if (tracer->mailbox->owner != getpid())
        return;
    lock(tracer);
    cushim_trace_await_overlap(sequencer_of(tracer));
    sequencer_of(tracer)->overlap.awaits_more = true;
    unlock(tracer);
}

static void outputs_escaped(struct tracer *tracer)
{
    sequencer_of(tracer)->program.outputs_escaped = true;
}

struct tracer *cushim_tracer_create(struct trace_mailbox *mailbox)
{
    cushim_trace_report_memory_to(mailbox);
    struct tracer calls = {
        .mailbox = mailbox,
        .allocated = allocated,
        .freeing = freeing,
        .object_created = object_created,
        .object_destroyed = object_destroyed,
        .forget_variables = forget_variables,
        .forget_device = forget_device,
        .begin = begin,
        .end = end,
        .is_overlapping = is_overlapping,
        .finished = finished,
        .await_overlap = await_overlap,
        .await_stream = await_stream,
        .exiting = exiting,
        .outputs_escaped = outputs_escaped,
        .computed = computed,
    };
    struct sequencer *sequencer = trace_zeroed(1, sizeof *sequencer);
    *sequencer =
        (struct sequencer){calls, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .program.mailbox = mailbox};
    struct trace_program *program = &sequencer->program;
    program->mode = mailbox->verifying ? cushim_trace_create_verifier(program) : cushim_trace_create_recorder(program);
    return &sequencer->calls;
}

void cushim_tracer_destroy(struct tracer *tracer)
{
    cushim_trace_release_program(&sequencer_of(tracer)->program);
    cushim_trace_release_arguments(&sequencer_of(tracer)->overlap.last);
    free(tracer);
}

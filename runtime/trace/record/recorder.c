/* recorder.c: writes each launch, and the chunks that changed before and during it.
 *
 * It looks only at the buffers that a launch can reach: from its arguments and the variables, and on through whatever
 * looks like a pointer. It keeps no copy of them, only a hash of each chunk. If the host fills `a`, launches
 * copy(b, a) twice and frees `a`, the trace is:
 *
 *     BUFFER b, BUFFER a, DATA a, KERNEL copy, LAUNCH, DATA b, DONE,    LAUNCH, DONE,    FREE a
 *
 * New memory counts as zeros, so `b` has no data before the first launch; and the second changes nothing. */
#include "runtime/trace/format/codec.h"
#include "runtime/trace/record/program.h"

#include <config.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

/* The starts of the buffers that some bytes have pointed to. */
struct targets {
    struct trace_numbers starts;
    size_t distinct;
};

/* A buffer's state. */
struct recording {
    uint64_t number;
    uint64_t *hashes; /* of each chunk as the trace has it */
    struct targets targets;
    bool *in_snapshot;   /* for each chunk, whether overlapping launches were seen to have changed it; or null */
    uint64_t reached_in; /* the latest search that found it */
};

/* A kernel that has waited once is likely to again. */
struct kernel {
    char *name;
    bool was_outlived, was_joined;
};

/* The latest of the launches that overlap. It stands in the trace as unfinished, until more is known. */
struct pending {
    struct trace_record record; /* of type 0 if there is none */
    struct trace_position place;
    size_t reached_count;
    uint64_t overlap;
    bool is_overwritten;
};

struct recorder {
    struct trace_mode mode;
    struct trace_program *program;
    struct trace_writer writer;
    LIST(struct kernel) kernels;
    uint64_t buffer_count, launch_count, thread_count;
    pthread_key_t thread_number;

    /* Of the running launches. */
    uint64_t launching_thread, search;
    LIST(struct live_buffer *) reached;
    struct pending pending;

    _Alignas(max_align_t) unsigned char window[TRACE_WINDOW_BYTES];
};

/* How long a kernel runs before the host may go on: at first, and once it has been seen to wait. */
static const double first_wait_seconds = 1, later_wait_seconds = 0.02;

static void check_written(const struct recorder *recorder, bool written)
{
    if (!written)
        cushim_trace_fail(recorder->program->mailbox, "cannot write the trace: %s", strerror(errno));
}

static void put(struct recorder *recorder, const struct trace_record *record)
{
    check_written(recorder, cushim_trace_write(&recorder->writer, record));
}

static size_t chunk_count(const struct live_buffer *buffer)
{
    return buffer->memory.size / TRACE_CHUNK_BYTES + 1;
}

/* Finding the buffers that a launch can reach */

static struct recording *declare(struct recorder *recorder, const struct live_buffer *buffer)
{
    struct recording *recording = trace_zeroed(1, sizeof *recording);
    recording->number = ++recorder->buffer_count;
    recording->hashes = trace_zeroed(chunk_count(buffer), sizeof *recording->hashes);
    const struct trace_memory *memory = &buffer->memory;
    const char *name = memory->name ? memory->name : "";
    put(recorder, &(struct trace_record){
                      TRACE_BUFFER, .buffer = {memory->kind, buffer->range.start, memory->size, memory->pitch, name}});
    return recording;
}

static void reach(struct recorder *recorder, struct live_buffer *buffer)
{
    if (!buffer->state)
        buffer->state = declare(recorder, buffer);
    struct recording *recording = buffer->state;
    if (recording->reached_in != recorder->search)
        APPEND(&recorder->reached, buffer);
    recording->reached_in = recorder->search;
}

static void reach_targets(struct recorder *recorder, const struct targets *targets)
{
    FOR_EACH (start, targets->starts) {
        struct live_buffer *buffer = trace_range_at(&recorder->program->buffers, start);
        if (buffer)
            reach(recorder, buffer);
    }
}

/* Repeats are dropped whenever the list has doubled. */
static void add_target(struct targets *targets, uint64_t address)
{
    struct trace_numbers *starts = &targets->starts;
    APPEND(starts, address);
    if (starts->count <= 2 * targets->distinct)
        return;
    qsort(starts->items, starts->count, sizeof *starts->items, trace_by_number);
    size_t kept = 0;
    FOR_EACH (start, *starts)
        if (kept == 0 || start != starts->items[kept - 1])
            starts->items[kept++] = start;
    starts->count = targets->distinct = kept;
}

static void find_targets(const struct trace_program *program, struct trace_bytes bytes, struct targets *targets)
{
    const struct cushim_range *lowest = trace_range_above(&program->buffers, 0);
    for (size_t at = 0; lowest && at + sizeof(uint64_t) <= bytes.size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes.data + at, sizeof word);
        if (word == 0 || word >> 56)
            continue;
        const struct cushim_range *object = program->has_objects ? trace_object_in(&program->buffers, word) : NULL;
        if (object)
            add_target(targets, object->start);
        if (word + NEAR_LEAD_BYTES < lowest->start) /* as most integers are, which spares them the search */
            continue;
        void *near[NEAR_RANGES];
        size_t count = cushim_trace_ranges_near(&program->buffers, word, near);
        for (size_t i = 0; i < count; i++) {
            const struct cushim_range *range = near[i];
            add_target(targets, range->start);
            if (range->start == word) /* it means this buffer, not the end of its neighbour */
                break;
        }
    }
}

static void reach_roots(struct recorder *recorder, const struct trace_launch *launch)
{
    const unsigned char *argument = launch->call.arguments.data;
    FOR_EACH (size, launch->call.argument_sizes) {
        struct targets targets = {0};
        find_targets(recorder->program, (struct trace_bytes){argument, size}, &targets);
        reach_targets(recorder, &targets);
        CLEAR(&targets.starts);
        argument += size;
    }
    FOR_EACH (variable, recorder->program->variables)
        if (launch->kind == TRACE_KERNEL_LAUNCH && variable->memory.tap == launch->tap)
            reach(recorder, variable);
}

/* Records */

/* The window holds `size` bytes from `offset`. */
static void put_changed_chunks(struct recorder *recorder, struct recording *recording, uint64_t offset, size_t size)
{
    size_t run = 0;
    for (size_t at = 0; at < size;) {
        size_t bytes = trace_piece(size, at, TRACE_CHUNK_BYTES), index = (offset + at) / TRACE_CHUNK_BYTES;
        uint64_t hash = cushim_trace_hash(recorder->window + at, bytes);
        bool has_changed = hash != recording->hashes[index];
        size_t run_end = has_changed ? at + bytes : at;
        if (has_changed && recording->in_snapshot) {
            recorder->pending.is_overwritten |= recording->in_snapshot[index];
            recording->in_snapshot[index] = true;
        }
        recording->hashes[index] = hash;
        at += bytes;
        if (has_changed && at < size)
            continue;
        if (run_end > run) {
            struct trace_bytes changed = {recorder->window + run, run_end - run};
            check_written(recorder,
                          cushim_trace_write_data(&recorder->writer, recording->number, offset + run, changed));
            find_targets(recorder->program, changed, &recording->targets);
        }
        run = at;
    }
}

static void put_changes(struct recorder *recorder, const struct live_buffer *buffer)
{
    for (uint64_t offset = 0; offset < buffer->memory.size; offset += TRACE_WINDOW_BYTES) {
        size_t size = trace_piece(buffer->memory.size, offset, TRACE_WINDOW_BYTES);
        if (cushim_trace_fetch(recorder->program, buffer, offset, recorder->window, size))
            put_changed_chunks(recorder, buffer->state, offset, size);
    }
}

static void put_mappings(struct recorder *recorder)
{
    struct mappings *mappings = &recorder->program->mappings;
    if (cushim_trace_update_mappings(mappings))
        put(recorder, &(struct trace_record){TRACE_MAPPINGS, .mappings = mappings->bounds});
}

/* From one of the buffers reached so far, and on to all that they lead to. */
static void put_reachable_changes(struct recorder *recorder, size_t first)
{
    for (size_t i = first; i < recorder->reached.count; i++) {
        const struct live_buffer *buffer = recorder->reached.items[i];
        put_changes(recorder, buffer);
        reach_targets(recorder, &((struct recording *)buffer->state)->targets);
    }
    put_mappings(recorder);
}

/* Returns 0 for one that is not in the trace yet. */
static uint64_t find_kernel(const struct recorder *recorder, const char *name)
{
    size_t number = recorder->kernels.count;
    while (number && strcmp(recorder->kernels.items[number - 1].name, name) != 0)
        number--;
    return number;
}

static uint64_t kernel_number(struct recorder *recorder, const char *name)
{
    uint64_t number = find_kernel(recorder, name);
    if (number)
        return number;
    put(recorder, &(struct trace_record){TRACE_KERNEL, .kernel = {name}});
    APPEND(&recorder->kernels, (struct kernel){.name = trace_allocated(strdup(name))});
    recorder->program->mappings.may_have_grown = true; /* it may be the first to use the device heap */
    return recorder->kernels.count;
}

static struct trace_record record_of(struct recorder *recorder, const struct trace_launch *launch)
{
    return (struct trace_record){TRACE_LAUNCH, .launch = {launch->kind, kernel_number(recorder, launch->kernel),
                                                          recorder->launching_thread, .call = launch->call}};
}

static void put_launch(struct recorder *recorder, struct trace_record record, size_t reached_count)
{
    for (size_t i = 0; i < reached_count; i++)
        APPEND(&record.launch.buffers, ((struct recording *)recorder->reached.items[i]->state)->number);
    put(recorder, &record);
    CLEAR(&record.launch.buffers);
}

static void set_checkpoint(const struct recorder *recorder)
{
    struct trace_mailbox *mailbox = recorder->program->mailbox;
    mailbox->checkpoints[!mailbox->checkpoint] =
        (struct trace_checkpoint){recorder->writer.position, recorder->launch_count};
    mailbox->checkpoint = !mailbox->checkpoint;
}

static void put_done(struct recorder *recorder, enum trace_outcome outcome, uint64_t overlap)
{
    put(recorder, &(struct trace_record){TRACE_DONE, .done = {outcome == TRACE_FAULTED, overlap}});
    recorder->launch_count++;
    set_checkpoint(recorder);
}

/* Overlapping launches */

static struct kernel *pending_kernel(const struct recorder *recorder)
{
    return &recorder->kernels.items[recorder->pending.record.launch.kernel - 1];
}

static void put_pending(struct recorder *recorder, enum trace_overlap state)
{
    struct pending *pending = &recorder->pending;
    pending->place = recorder->writer.position;
    put_launch(recorder, pending->record, pending->reached_count);
    put_done(recorder, TRACE_RAN, pending->overlap | state);
}

/* A run that dies before put_pending or put_done loses this one launch, which was not known to have ended. */
static void take_back_pending(struct recorder *recorder)
{
    recorder->launch_count--;
    recorder->writer.position = recorder->pending.place;
    set_checkpoint(recorder);
}

static bool leave_running(struct trace_mode *mode, const struct trace_launch *launch, bool is_early)
{
    struct recorder *recorder = (struct recorder *)mode;
    struct pending *pending = &recorder->pending;
    if (pending->record.type) {
        take_back_pending(recorder);
        put_pending(recorder, TRACE_CONTINUED);
        pending_kernel(recorder)->was_joined = true;
    }
    pending->record = record_of(recorder, launch);
    pending->reached_count = recorder->reached.count;
    pending->overlap = is_early ? TRACE_OUTLIVED | TRACE_EARLY : TRACE_OUTLIVED;
    pending_kernel(recorder)->was_outlived |= !is_early;
    put_pending(recorder, TRACE_UNFINISHED);
    return false;
}

/* Notes what has changed so far. If any of that changes again, some launch's outputs may be lost. */
static void snapshot(struct trace_mode *mode)
{
    struct recorder *recorder = (struct recorder *)mode;
    if (!(recorder->pending.overlap & TRACE_EARLY)) { /* what comes before its record would pass for its inputs */
        recorder->pending.is_overwritten = true;
        return;
    }
    take_back_pending(recorder);
    FOR_EACH (buffer, recorder->reached) {
        struct recording *recording = buffer->state;
        if (!recording->in_snapshot)
            recording->in_snapshot = trace_zeroed(chunk_count(buffer), sizeof(bool));
    }
    put_reachable_changes(recorder, 0);
    put_pending(recorder, TRACE_UNFINISHED);
}

static void close_overlap(struct recorder *recorder, enum trace_outcome outcome)
{
    struct pending *pending = &recorder->pending;
    take_back_pending(recorder);
    if (outcome == TRACE_RAN && pending->overlap & TRACE_EARLY) {
        put_reachable_changes(recorder, 0);
        pending->reached_count = recorder->reached.count;
    }
    put_launch(recorder, pending->record, pending->reached_count);
    FOR_EACH (buffer, recorder->reached) {
        struct recording *recording = buffer->state;
        if (outcome == TRACE_RAN && !(pending->overlap & TRACE_EARLY))
            put_changes(recorder, buffer);
        pending->is_overwritten |= buffer->freed && !trace_is_object(buffer->memory.kind);
        free(recording->in_snapshot);
        recording->in_snapshot = NULL;
    }
    pending->is_overwritten |= atomic_exchange(&recorder->program->outputs_escaped, false);
    put_done(recorder, outcome, pending->is_overwritten ? pending->overlap | TRACE_OVERWRITTEN : pending->overlap);
    memset(pending, 0, sizeof *pending);
}

/* Launches */

static void start(struct trace_mode *mode)
{
    struct recorder *recorder = (struct recorder *)mode;
    const struct trace_mailbox *mailbox = recorder->program->mailbox;
    int file = recorder->writer.file = open(mailbox->trace, O_WRONLY | O_CLOEXEC);
    check_written(recorder, file >= 0 && cushim_trace_write_header(&recorder->writer));
    fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK}); /* by which the tool sees this process end */
    put(recorder, &(struct trace_record){TRACE_ORIGIN, .origin = {PACKAGE_STRING, program_invocation_short_name,
                                                                  mailbox->backend, mailbox->device, TRACE_REVISION}});
}

static double wait_before(struct trace_mode *mode)
{
    const struct recorder *recorder = (struct recorder *)mode;
    bool is_known = recorder->pending.record.type && pending_kernel(recorder)->was_joined;
    return later_wait_seconds +
           (is_known || recorder->pending.overlap & TRACE_EARLY ? 0 : recorder->program->mailbox->wait_seconds);
}

static double begin(struct trace_mode *mode, const struct trace_launch *launch, bool is_early)
{
    struct recorder *recorder = (struct recorder *)mode;
    if (!pthread_getspecific(recorder->thread_number))
        pthread_setspecific(recorder->thread_number, (void *)(uintptr_t)++recorder->thread_count);
    recorder->launching_thread = (uintptr_t)pthread_getspecific(recorder->thread_number);
    if (recorder->pending.record.type) {
        take_back_pending(recorder);
    } else {
        recorder->search++;
        recorder->reached.count = 0;
    }
    size_t known = recorder->reached.count;
    reach_roots(recorder, launch);
    put_reachable_changes(recorder, known);
    if (recorder->pending.record.type)
        put_pending(recorder, TRACE_UNFINISHED);
    if (is_early)
        return 0;
    uint64_t number = find_kernel(recorder, launch->kernel);
    return number && recorder->kernels.items[number - 1].was_outlived ? later_wait_seconds : first_wait_seconds;
}

/* A refused launch leaves only its inputs, which then pass for those of the next. */
static void end(struct trace_mode *mode, const struct trace_launch *launch, enum trace_outcome outcome)
{
    struct recorder *recorder = (struct recorder *)mode;
    if (outcome == TRACE_REFUSED)
        return;
    if (recorder->pending.record.type) {
        close_overlap(recorder, outcome);
        return;
    }
    put_launch(recorder, record_of(recorder, launch), recorder->reached.count);
    if (outcome == TRACE_RAN)
        FOR_EACH (buffer, recorder->reached)
            put_changes(recorder, buffer);
    put_mappings(recorder);
    put_done(recorder, outcome, 0);
}

static void forget(struct trace_mode *mode, struct live_buffer *buffer)
{
    struct recording *recording = buffer->state;
    put((struct recorder *)mode, &(struct trace_record){TRACE_FREE, .free = {recording->number}});
    free(recording->hashes);
    CLEAR(&recording->targets.starts);
    free(recording);
}

static void destroy(struct trace_mode *mode)
{
    struct recorder *recorder = (struct recorder *)mode;
    if (recorder->writer.file >= 0)
        close(recorder->writer.file);
    FOR_EACH (kernel, recorder->kernels)
        free(kernel.name);
    CLEAR(&recorder->kernels);
    CLEAR(&recorder->reached);
    pthread_key_delete(recorder->thread_number);
    free(recorder);
}

struct trace_mode *cushim_trace_create_recorder(struct trace_program *program)
{
    struct recorder *recorder = trace_zeroed(1, sizeof *recorder);
    recorder->mode =
        (struct trace_mode){start, wait_before, begin, leave_running, end, forget, destroy, .snapshot = snapshot};
    recorder->program = program;
    recorder->writer.file = -1;
    if (pthread_key_create(&recorder->thread_number, NULL) != 0)
        cushim_out_of_memory();
    return &recorder->mode;
}

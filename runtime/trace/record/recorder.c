/* recorder.c: writes each launch, and the chunks that changed before and during it.
 *
 * It looks only at the buffers that a launch can reach: from its arguments and the variables, and on through whatever
 * looks like a pointer. It keeps no copy of them, only a hash of each chunk. */
#include "runtime/trace/format/checksum.h"
#include "runtime/trace/mappings.h"
#include "runtime/trace/session.h"

#include <config.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

/* The starts of the buffers that some bytes have pointed to. */
struct targets {
    uint64_t *values;
    size_t count, distinct;
};

struct recording {
    uint64_t number;
    uint64_t *hashes; /* of each chunk as the trace has it */
    struct targets targets;
    bool *glimpsed;      /* for each chunk, whether overlapping launches were seen to have changed it; or null */
    uint64_t reached_in; /* the latest search that found it */
};

/* A kernel that has waited once is likely to again. */
struct kernel {
    char *name;
    bool was_outlived, was_joined;
};

/* How long a kernel runs before the host may go on; and how long anything is waited for that has been waiting before.
 */
static const double first_wait_seconds = 1, later_wait_seconds = 0.02;

static struct trace_session *const session = &cushim_trace_session;

static struct trace_writer writer;
static unsigned char *window;
static struct kernel *kernels;
static size_t kernel_count;
static uint64_t buffer_count, thread_count, search;
static struct own_buffer **reached;
static size_t reached_count;
static uint64_t launch_count, launching_thread;

/* The latest of the launches that overlap. It stands in the trace as unfinished, until more is known. */
static struct {
    struct trace_record record; /* of type 0 if there is none */
    struct trace_position place;
    size_t reached_count;
    uint64_t overlap;
    bool is_overwritten;
} pending;

static void check_written(bool written)
{
    if (!written)
        cushim_trace_fail("cannot write the trace: %s", strerror(errno));
}

static void put(const struct trace_record *record)
{
    check_written(cushim_trace_write(&writer, record));
}

static struct recording *declare(const struct own_buffer *buffer)
{
    struct recording *recording = cushim_trace_zeroed(1, sizeof *recording);
    recording->number = ++buffer_count;
    recording->hashes = cushim_trace_zeroed(buffer->span.size / TRACE_CHUNK_BYTES + 1, sizeof *recording->hashes);
    const struct trace_memory *memory = &buffer->memory;
    put(&(struct trace_record){
        .type = TRACE_BUFFER,
        .buffer = {memory->kind, buffer->span.address, memory->size, memory->pitch, memory->name ? memory->name : ""},
    });
    return recording;
}

static void reach(struct own_buffer *buffer)
{
    if (!buffer->state)
        buffer->state = declare(buffer);
    struct recording *recording = buffer->state;
    if (recording->reached_in != search)
        TRACE_APPEND(reached, reached_count, buffer);
    recording->reached_in = search;
}

static void reach_targets(const struct targets *targets)
{
    for (size_t i = 0; i < targets->count; i++) {
        struct own_buffer *buffer = cushim_trace_span_at(&session->buffers, targets->values[i]);
        if (buffer)
            reach(buffer);
    }
}

/* Repeats are dropped whenever the list has doubled. */
static void add_target(struct targets *targets, uint64_t address)
{
    TRACE_APPEND(targets->values, targets->count, address);
    if (targets->count <= 2 * targets->distinct)
        return;
    qsort(targets->values, targets->count, sizeof *targets->values, trace_by_number);
    size_t kept = 0;
    for (size_t i = 0; i < targets->count; i++)
        if (kept == 0 || targets->values[i] != targets->values[kept - 1])
            targets->values[kept++] = targets->values[i];
    targets->count = targets->distinct = kept;
}

static void find_targets(struct trace_bytes bytes, struct targets *targets)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= bytes.size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes.data + at, sizeof word);
        if (word == 0 || word >> 56)
            continue;
        const struct span *object = session->has_objects ? trace_object_in(&session->buffers, word) : NULL;
        if (object)
            add_target(targets, object->address);
        void *near[SPAN_CANDIDATES];
        size_t count = cushim_trace_spans_near(&session->buffers, word, near);
        for (size_t i = 0; i < count; i++) {
            const struct span *span = near[i];
            add_target(targets, span->address);
            if (span->address == word) /* it means this buffer, not the end of its neighbour */
                break;
        }
    }
}

/* The window holds `size` bytes from `offset`. */
static void put_changed_chunks(struct recording *recording, uint64_t offset, size_t size)
{
    size_t run = 0;
    for (size_t at = 0; at < size;) {
        size_t bytes = trace_piece(size, at, TRACE_CHUNK_BYTES);
        uint64_t hash = cushim_trace_hash(window + at, bytes);
        uint64_t *known = &recording->hashes[(offset + at) / TRACE_CHUNK_BYTES];
        size_t run_end = hash == *known ? at : at + bytes;
        if (hash != *known && recording->glimpsed) {
            bool *glimpsed = &recording->glimpsed[known - recording->hashes];
            pending.is_overwritten |= *glimpsed;
            *glimpsed = true;
        }
        *known = hash;
        at += bytes;
        if (run_end == at && at < size)
            continue;
        if (run_end > run) {
            struct trace_bytes changed = {window + run, run_end - run};
            check_written(cushim_trace_write_data(&writer, recording->number, offset + run, changed));
            find_targets(changed, &recording->targets);
        }
        run = at;
    }
}

static void put_changes(const struct own_buffer *buffer)
{
    for (uint64_t offset = 0; offset < buffer->span.size; offset += TRACE_WINDOW_BYTES) {
        size_t size = trace_piece(buffer->span.size, offset, TRACE_WINDOW_BYTES);
        if (cushim_trace_fetch(buffer, offset, window, size))
            put_changed_chunks(buffer->state, offset, size);
    }
}

static void put_mappings(void)
{
    if (cushim_trace_update_mappings())
        put(&(struct trace_record){.type = TRACE_MAPPINGS, .mappings = cushim_trace_own_mappings});
}

/* Returns 0 for one that is not in the trace yet. */
static uint64_t find_kernel(const char *name)
{
    size_t number = kernel_count;
    while (number && strcmp(kernels[number - 1].name, name) != 0)
        number--;
    return number;
}

static uint64_t kernel_number(const char *name)
{
    uint64_t number = find_kernel(name);
    if (number)
        return number;
    put(&(struct trace_record){.type = TRACE_KERNEL, .kernel = {name}});
    TRACE_APPEND(kernels, kernel_count, (struct kernel){.name = cushim_trace_allocated_or_fail(strdup(name))});
    cushim_trace_mappings_may_grow(); /* it may be the first to use the device heap */
    return kernel_count;
}

static struct trace_record record_of(const struct trace_launch *launch)
{
    return (struct trace_record){
        .type = TRACE_LAUNCH,
        .launch = {launch->kind, kernel_number(launch->kernel), launching_thread, .call = launch->call},
    };
}

static void put_launch(struct trace_record record, size_t count)
{
    struct trace_numbers *buffers = &record.launch.buffers;
    *buffers = (struct trace_numbers){cushim_trace_zeroed(count, sizeof *buffers->values), count};
    for (size_t i = 0; i < count; i++)
        buffers->values[i] = ((struct recording *)reached[i]->state)->number;
    put(&record);
    free(buffers->values);
}

static void set_checkpoint(struct trace_position position)
{
    struct trace_mailbox *mailbox = session->mailbox;
    mailbox->checkpoints[!mailbox->checkpoint] = (struct trace_checkpoint){position, launch_count};
    mailbox->checkpoint = !mailbox->checkpoint;
}

static void put_done(enum trace_outcome outcome, uint64_t overlap)
{
    put(&(struct trace_record){.type = TRACE_DONE, .done = {outcome == TRACE_FAULTED, overlap}});
    launch_count++;
    set_checkpoint(writer.position);
}

static void start(void)
{
    const struct trace_mailbox *mailbox = session->mailbox;
    window = cushim_trace_zeroed(TRACE_WINDOW_BYTES, 1);
    writer.file = open(mailbox->trace, O_WRONLY | O_CLOEXEC);
    check_written(writer.file >= 0 && cushim_trace_write_header(&writer));
    fcntl(writer.file, F_SETLK, &(struct flock){.l_type = F_WRLCK}); /* by which the tool sees this process end */
    put(&(struct trace_record){
        .type = TRACE_ORIGIN,
        .origin = {PACKAGE_STRING, program_invocation_short_name, mailbox->backend, mailbox->device, TRACE_REVISION},
    });
}

static void reach_roots(const struct trace_launch *launch)
{
    const unsigned char *argument = launch->call.arguments.data;
    for (size_t i = 0; i < launch->call.argument_sizes.count; argument += launch->call.argument_sizes.values[i++]) {
        struct targets targets = {0};
        find_targets((struct trace_bytes){argument, launch->call.argument_sizes.values[i]}, &targets);
        reach_targets(&targets);
        free(targets.values);
    }
    for (size_t i = 0; launch->kind == TRACE_KERNEL_LAUNCH && i < session->variable_count; i++)
        if (session->variables[i]->memory.tap == launch->tap)
            reach(session->variables[i]);
}

static void put_all_changes(size_t first)
{
    for (size_t i = first; i < reached_count; i++) {
        put_changes(reached[i]);
        reach_targets(&((struct recording *)reached[i]->state)->targets);
    }
    put_mappings();
}

/* Overlapping launches */

static void put_pending(void)
{
    pending.place = writer.position;
    put_launch(pending.record, pending.reached_count);
    put_done(TRACE_RAN, pending.overlap | TRACE_UNFINISHED);
}

/* A run that dies before put_pending or put_done loses this one launch, which was not known to have ended. */
static void take_back_pending(void)
{
    launch_count--;
    set_checkpoint(pending.place);
    writer.position = pending.place;
}

static bool leave(const struct trace_launch *launch, bool is_early)
{
    if (pending.record.type) {
        take_back_pending();
        put_launch(pending.record, pending.reached_count);
        put_done(TRACE_RAN, pending.overlap | TRACE_CONTINUED);
        kernels[pending.record.launch.kernel - 1].was_joined = true;
    }
    pending.record = record_of(launch);
    pending.reached_count = reached_count;
    pending.overlap = is_early ? TRACE_OUTLIVED | TRACE_EARLY : TRACE_OUTLIVED;
    kernels[pending.record.launch.kernel - 1].was_outlived |= !is_early;
    put_pending();
    return false;
}

/* Notes what has changed so far. If any of that changes again, some launch's outputs may be lost. */
static void glimpse(void)
{
    if (!(pending.overlap & TRACE_EARLY)) { /* what comes before its record would pass for its inputs */
        pending.is_overwritten = true;
        return;
    }
    take_back_pending();
    for (size_t i = 0; i < reached_count; i++) {
        struct recording *recording = reached[i]->state;
        if (!recording->glimpsed)
            recording->glimpsed = cushim_trace_zeroed(reached[i]->span.size / TRACE_CHUNK_BYTES + 1, sizeof(bool));
    }
    put_all_changes(0);
    put_pending();
}

static void close_overlap(enum trace_outcome outcome)
{
    take_back_pending();
    if (outcome == TRACE_RAN && pending.overlap & TRACE_EARLY) {
        put_all_changes(0);
        pending.reached_count = reached_count;
    }
    put_launch(pending.record, pending.reached_count);
    for (size_t i = 0; i < reached_count; i++) {
        struct recording *recording = reached[i]->state;
        if (outcome == TRACE_RAN && !(pending.overlap & TRACE_EARLY))
            put_changes(reached[i]);
        pending.is_overwritten |= reached[i]->freed && !trace_is_object(reached[i]->memory.kind);
        free(recording->glimpsed);
        recording->glimpsed = NULL;
    }
    pending.is_overwritten |= cushim_trace_was_let_through();
    put_done(outcome, pending.is_overwritten ? pending.overlap | TRACE_OVERWRITTEN : pending.overlap);
    memset(&pending, 0, sizeof pending);
}

/* Launches */

static double wait_before(void)
{
    bool is_known = pending.record.type && kernels[pending.record.launch.kernel - 1].was_joined;
    return later_wait_seconds + (is_known || pending.overlap & TRACE_EARLY ? 0 : session->mailbox->wait_seconds);
}

static double begin(const struct trace_launch *launch, bool is_early)
{
    static __thread uint64_t thread;
    if (!thread)
        thread = ++thread_count;
    launching_thread = thread;
    if (pending.record.type) {
        take_back_pending();
    } else {
        search++;
        reached_count = 0;
    }
    size_t known = reached_count;
    reach_roots(launch);
    put_all_changes(known);
    if (pending.record.type)
        put_pending();
    if (is_early)
        return 0;
    uint64_t number = find_kernel(launch->kernel);
    return number && kernels[number - 1].was_outlived ? later_wait_seconds : first_wait_seconds;
}

/* A refused launch leaves only its inputs, which then pass for those of the next. */
static void end(const struct trace_launch *launch, enum trace_outcome outcome)
{
    if (outcome == TRACE_REFUSED)
        return;
    if (pending.record.type) {
        close_overlap(outcome);
        return;
    }
    put_launch(record_of(launch), reached_count);
    for (size_t i = 0; outcome == TRACE_RAN && i < reached_count; i++)
        put_changes(reached[i]);
    put_mappings();
    put_done(outcome, 0);
}

static void forget(struct own_buffer *buffer)
{
    struct recording *recording = buffer->state;
    put(&(struct trace_record){.type = TRACE_FREE, .free = {recording->number}});
    free(recording->hashes);
    free(recording->targets.values);
    free(recording);
}

const struct trace_mode cushim_trace_recorder = {
    .start = start,
    .wait_before = wait_before,
    .begin = begin,
    .leave = leave,
    .glimpse = glimpse,
    .end = end,
    .forget = forget,
};

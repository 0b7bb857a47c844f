/* recorder.c: writes each launch, and the chunks that changed before and during it.
 *
 * It looks only at the buffers that a launch can reach: from its arguments and the variables, and on through whatever
 * looks like a pointer. It keeps no copy of them, only a hash of each chunk. */
#include "runtime/trace/checksum.h"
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
    uint64_t reached_in; /* the latest search that found it */
};

static struct trace_session *const session = &cushim_trace_session;

static struct trace_writer writer;
static unsigned char *window;
static char **kernel_names;
static size_t kernel_count;
static uint64_t buffer_count, thread_count, search;
static struct own_buffer **reached;
static size_t reached_count;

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

static uint64_t kernel_number(const char *name)
{
    for (size_t i = kernel_count; i > 0; i--)
        if (strcmp(kernel_names[i - 1], name) == 0)
            return i;
    put(&(struct trace_record){.type = TRACE_KERNEL, .kernel = {name}});
    TRACE_APPEND(kernel_names, kernel_count, cushim_trace_allocated_or_fail(strdup(name)));
    cushim_trace_mappings_may_grow(); /* it may be the first to use the device heap */
    return kernel_count;
}

static void put_launch(const struct trace_launch *launch)
{
    static __thread uint64_t thread;
    if (!thread)
        thread = ++thread_count;
    struct trace_numbers buffers = {cushim_trace_zeroed(reached_count, sizeof *buffers.values), reached_count};
    for (size_t i = 0; i < reached_count; i++)
        buffers.values[i] = ((struct recording *)reached[i]->state)->number;
    put(&(struct trace_record){
        .type = TRACE_LAUNCH,
        .launch = {launch->kind, kernel_number(launch->kernel), thread, launch->call, buffers},
    });
    free(buffers.values);
}

static void start(void)
{
    const struct trace_mailbox *mailbox = session->mailbox;
    window = cushim_trace_zeroed(TRACE_WINDOW_BYTES, 1);
    writer.file = open(mailbox->trace, O_WRONLY | O_CLOEXEC);
    check_written(writer.file >= 0 && cushim_trace_write_header(&writer));
    put(&(struct trace_record){
        .type = TRACE_ORIGIN,
        .origin = {PACKAGE_STRING, program_invocation_short_name, mailbox->backend, mailbox->device},
    });
}

static void begin(const struct trace_launch *launch)
{
    search++;
    reached_count = 0;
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
    for (size_t i = 0; i < reached_count; i++) {
        put_changes(reached[i]);
        reach_targets(&((struct recording *)reached[i]->state)->targets);
    }
    put_mappings();
}

/* A refused launch leaves only its inputs, which then pass for those of the next. */
static bool end(const struct trace_launch *launch, enum trace_outcome outcome)
{
    if (outcome == TRACE_REFUSED)
        return false;
    put_launch(launch);
    for (size_t i = 0; outcome == TRACE_RAN && i < reached_count; i++)
        put_changes(reached[i]);
    put_mappings();
    put(&(struct trace_record){.type = TRACE_DONE, .done = {outcome == TRACE_FAULTED}});
    session->mailbox->position = writer.position;
    return true;
}

static void forget(struct own_buffer *buffer)
{
    struct recording *recording = buffer->state;
    put(&(struct trace_record){.type = TRACE_FREE, .free = {recording->number}});
    free(recording->hashes);
    free(recording->targets.values);
    free(recording);
}

const struct trace_mode cushim_trace_recorder = {.start = start, .begin = begin, .end = end, .forget = forget};

/* lookahead.c: reads the trace a bounded way ahead. Recorded memory stays in the file until its launch needs it. */
#include "runtime/trace/verify/lookahead.h"

#include "runtime/trace/format/file.h"

#include <errno.h>
#include <string.h>

static void check_read(const struct lookahead *ahead, bool succeeded)
{
    if (!succeeded)
        cushim_trace_fail(ahead->mailbox, "%s %s", ahead->mailbox->trace, ahead->reader.problem);
}

void cushim_trace_open_lookahead(struct lookahead *ahead, struct mirror *mirror)
{
    ahead->mailbox = mirror->mailbox;
    ahead->mirror = mirror;
    check_read(ahead, cushim_trace_open(&ahead->reader, ahead->mailbox->trace));
}

static void release(struct recorded_launch *launch)
{
    cushim_trace_release(&launch->record);
    CLEAR(&launch->data);
    CLEAR(&launch->freed_before);
    free(launch);
}

void cushim_trace_close_lookahead(struct lookahead *ahead)
{
    for (uint64_t i = ahead->mailbox->retired; i < ahead->reader.launches; i++)
        release(ahead->ring[i % LOOKAHEAD_LAUNCHES]);
    cushim_trace_close(&ahead->reader);
}

static void take_record(struct lookahead *ahead, struct recorded_launch *launch, struct trace_record *record,
                        uint64_t place)
{
    if (record->type == TRACE_BUFFER) {
        cushim_trace_mirror_add(ahead->mirror, record);
    } else if (record->type == TRACE_DATA) {
        place += TRACE_FRAME_BYTES + (uint64_t)(record->data.packed.data - record->payload);
        APPEND(&launch->data, (struct recorded_data){{TRACE_DATA, .data = record->data}, place});
        if (!ahead->reader.inside_launch)
            launch->input_count = launch->data.count;
    } else if (record->type == TRACE_FREE) {
        APPEND(&launch->freed_before, record->free.buffer);
    } else if (record->type == TRACE_MAPPINGS) {
        struct trace_numbers old = ahead->mirror->mappings;
        ahead->mirror->mappings = record->mappings;
        record->mappings = old;
    } else if (record->type == TRACE_LAUNCH) {
        launch->number = ahead->reader.launches;
        launch->kernel = cushim_trace_kernel_name(&ahead->reader, record);
        launch->record = *record;
        memset(record, 0, sizeof *record);
    } else if (record->type == TRACE_DONE) {
        launch->faulted = record->done.failed;
        launch->overlap = record->done.overlap;
        if (launch->overlap & TRACE_EARLY) /* its record follows what the launches left */
            launch->input_count = 0;
    } else if (record->type == TRACE_ORIGIN) {
        ahead->mirror->revision = record->origin.revision;
    }
}

static bool read_launch(struct lookahead *ahead)
{
    if (ahead->has_ended || ahead->reader.launches - ahead->mailbox->retired == LOOKAHEAD_LAUNCHES)
        return false;
    struct recorded_launch *launch = trace_zeroed(1, sizeof *launch);
    for (uint32_t type = 0; type != TRACE_DONE && !ahead->has_ended;) {
        struct trace_record record;
        uint64_t place = ahead->reader.offset;
        check_read(ahead, cushim_trace_read(&ahead->reader, &record));
        type = record.type;
        ahead->has_ended = type == TRACE_END;
        take_record(ahead, launch, &record, place);
        cushim_trace_release(&record);
    }
    if (ahead->has_ended)
        release(launch);
    else
        ahead->ring[(launch->number - 1) % LOOKAHEAD_LAUNCHES] = launch;
    return !ahead->has_ended;
}

/* By its number, less one; null if it is out of reach. */
static struct recorded_launch *launch_at(struct lookahead *ahead, uint64_t index)
{
    return index < ahead->reader.launches || read_launch(ahead) ? ahead->ring[index % LOOKAHEAD_LAUNCHES] : NULL;
}

/* Marks the launch's buffers for this round of visits. Returns whether an earlier launch's marks conflict with it. */
static bool claim_buffers(const struct mirror *mirror, const struct recorded_launch *launch, uint64_t round)
{
    bool conflicts = false;
    FOR_EACH (data, launch->data)
        conflicts |= cushim_trace_recorded_buffer(mirror, data.record.data.buffer)->reached_in_round == round;
    FOR_EACH (number, launch->record.launch.buffers) {
        struct recorded_buffer *buffer = cushim_trace_recorded_buffer(mirror, number);
        conflicts |= buffer->changed_in_round == round;
        buffer->reached_in_round = round;
    }
    FOR_EACH (data, launch->data) {
        struct recorded_buffer *buffer = cushim_trace_recorded_buffer(mirror, data.record.data.buffer);
        buffer->reached_in_round = buffer->changed_in_round = round;
    }
    return conflicts;
}

/* Returns whether the thread is new to the list. */
static bool claim_thread(struct trace_numbers *threads, uint64_t thread)
{
    if (POSITION_OF(threads, thread) < threads->count)
        return false;
    APPEND(threads, thread);
    return true;
}

void cushim_trace_visit_ready_launches(struct lookahead *ahead,
                                       bool (*visit)(void *context, struct recorded_launch *launch), void *context)
{
    ahead->round++;
    const struct trace_mailbox *mailbox = ahead->mailbox;
    struct trace_numbers threads = {0};
    struct recorded_launch *launch;
    for (uint64_t i = mailbox->retired; threads.count < mailbox->threads && (launch = launch_at(ahead, i)); i++) {
        if (launch->is_done)
            continue;
        bool conflicts =
            claim_buffers(ahead->mirror, launch, ahead->round) || (launch->overlap && i > mailbox->retired);
        if (claim_thread(&threads, launch->record.launch.thread) && !conflicts && !visit(context, launch))
            break;
        if (launch->overlap)
            break;
    }
    CLEAR(&threads);
}

struct recorded_launch *cushim_trace_earliest_launch(struct lookahead *ahead)
{
    return launch_at(ahead, ahead->mailbox->retired);
}

static void load_data(struct lookahead *ahead, struct recorded_launch *launch, size_t end)
{
    for (; launch->loaded_count < end; launch->loaded_count++) {
        const struct recorded_data *data = &launch->data.items[launch->loaded_count];
        struct trace_record record = data->record;
        unsigned char *packed = trace_allocated(malloc(record.data.packed.size + 1));
        if (!cushim_trace_read_at(ahead->reader.file, data->place, packed, record.data.packed.size))
            cushim_trace_fail(ahead->mailbox, "cannot read %s: %s", ahead->mailbox->trace, strerror(errno));
        record.data.packed.data = packed;
        check_read(ahead, cushim_trace_read_data(&ahead->reader, &record, ahead->window));
        free(packed);
        cushim_trace_mirror_write(ahead->mirror, cushim_trace_recorded_buffer(ahead->mirror, record.data.buffer),
                                  record.data.offset, (struct trace_bytes){ahead->window, record.data.size},
                                  launch->loaded_count >= launch->input_count);
    }
}

void cushim_trace_load_inputs(struct lookahead *ahead, struct recorded_launch *launch)
{
    cushim_trace_mirror_show(ahead->mirror, &launch->record.launch.buffers);
    load_data(ahead, launch, launch->input_count);
}

void cushim_trace_load_outputs(struct lookahead *ahead, struct recorded_launch *launch)
{
    load_data(ahead, launch, launch->data.count);
}

/* Buffers go only once every launch before their end is done. */
void cushim_trace_retire(struct lookahead *ahead, struct recorded_launch *launch)
{
    launch->is_done = true;
    cushim_trace_mirror_show(ahead->mirror, &(struct trace_numbers){0});
    for (uint64_t *retired = &ahead->mailbox->retired; *retired < ahead->reader.launches; ++*retired) {
        struct recorded_launch *oldest = launch_at(ahead, *retired);
        if (!oldest->is_done)
            break;
        FOR_EACH (number, oldest->freed_before)
            cushim_trace_mirror_remove(ahead->mirror, cushim_trace_recorded_buffer(ahead->mirror, number));
        release(oldest);
    }
}

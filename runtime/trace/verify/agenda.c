/* agenda.c: reads the trace a bounded way ahead. Recorded memory stays in the file until its launch needs it. */
#include "runtime/trace/verify/agenda.h"

#include "runtime/trace/format/file.h"
#include "runtime/trace/format/reader.h"
#include "runtime/trace/verify/doubts.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* A thread that gets further ahead of another than this waits for it. */
enum { MOST_PLANNED = 1024 };

struct planned_data {
    struct trace_record record; /* without its bytes */
    uint64_t place;             /* of those in the file */
};

static struct trace_reader reader;
static bool has_ended;
static struct planned_launch *ring[MOST_PLANNED]; /* each at its number, less one */

static void check_read(bool succeeded)
{
    if (!succeeded)
        cushim_trace_fail("%s %s", cushim_trace_session.mailbox->trace, reader.problem);
}

void cushim_trace_agenda_open(const char *path)
{
    check_read(cushim_trace_open(&reader, path));
    cushim_trace_mirror_open();
}

static void plan_data(struct planned_launch *planned, const struct trace_record *record, uint64_t record_place)
{
    uint64_t place = record_place + TRACE_FRAME_BYTES + (uint64_t)(record->data.packed.data - record->payload);
    TRACE_APPEND(planned->data, planned->data_count, (struct planned_data){{TRACE_DATA, .data = record->data}, place});
    if (!reader.inside_launch)
        planned->input_count = planned->data_count;
}

static void plan_record(struct planned_launch *planned, struct trace_record *record, uint64_t place)
{
    if (record->type == TRACE_BUFFER) {
        cushim_trace_mirror_add(record);
    } else if (record->type == TRACE_DATA) {
        plan_data(planned, record, place);
    } else if (record->type == TRACE_FREE) {
        TRACE_APPEND(planned->freed_before.values, planned->freed_before.count, record->free.buffer);
    } else if (record->type == TRACE_MAPPINGS) {
        struct trace_numbers old = cushim_trace_mirror.mappings;
        cushim_trace_mirror.mappings = record->mappings;
        record->mappings = old;
    } else if (record->type == TRACE_LAUNCH) {
        planned->number = reader.launches;
        planned->kernel = cushim_trace_kernel_name(&reader, record);
        planned->record = *record;
        memset(record, 0, sizeof *record);
    } else if (record->type == TRACE_DONE) {
        planned->faulted = record->done.failed;
        planned->overlap = record->done.overlap;
        if (planned->overlap & TRACE_EARLY) /* its record follows what the launches left */
            planned->input_count = 0;
    } else if (record->type == TRACE_ORIGIN) {
        cushim_trace_mirror.revision = record->origin.revision;
    }
}

static void release(struct planned_launch *planned)
{
    cushim_trace_release(&planned->record);
    free(planned->data);
    free(planned->freed_before.values);
    free(planned);
}

static bool read_ahead(void)
{
    if (has_ended || reader.launches - cushim_trace_session.mailbox->settled == MOST_PLANNED)
        return false;
    struct planned_launch *planned = cushim_trace_zeroed(1, sizeof *planned);
    for (uint32_t type = 0; type != TRACE_DONE && !has_ended;) {
        struct trace_record record;
        uint64_t place = reader.offset;
        check_read(cushim_trace_read(&reader, &record));
        type = record.type;
        has_ended = type == TRACE_END;
        plan_record(planned, &record, place);
        cushim_trace_release(&record);
    }
    if (has_ended)
        release(planned);
    else
        ring[(planned->number - 1) % MOST_PLANNED] = planned;
    return !has_ended;
}

/* Marks the launch's buffers for this round of visits. Returns whether an earlier launch's marks conflict with it. */
static bool claim_buffers(const struct planned_launch *planned, uint64_t round)
{
    const struct trace_numbers *reached = &planned->record.launch.buffers;
    bool conflicts = false;
    for (size_t i = 0; i < planned->data_count; i++)
        conflicts |= cushim_trace_recorded_buffer(planned->data[i].record.data.buffer)->reached_in_round == round;
    for (size_t i = 0; i < reached->count; i++) {
        struct recorded_buffer *buffer = cushim_trace_recorded_buffer(reached->values[i]);
        conflicts |= buffer->changed_in_round == round;
        buffer->reached_in_round = round;
    }
    for (size_t i = 0; i < planned->data_count; i++) {
        struct recorded_buffer *buffer = cushim_trace_recorded_buffer(planned->data[i].record.data.buffer);
        buffer->reached_in_round = buffer->changed_in_round = round;
    }
    return conflicts;
}

/* Returns whether the thread is new to the list. */
static bool claim_thread(struct trace_numbers *threads, uint64_t thread)
{
    for (size_t i = 0; i < threads->count; i++)
        if (threads->values[i] == thread)
            return false;
    TRACE_APPEND(threads->values, threads->count, thread);
    return true;
}

void cushim_trace_visit_open_launches(bool (*visit)(void *context, struct planned_launch *planned), void *context)
{
    static uint64_t round;
    round++;
    const struct trace_mailbox *mailbox = cushim_trace_session.mailbox;
    struct trace_numbers threads = {0};
    for (uint64_t i = mailbox->settled; threads.count < mailbox->threads && (i < reader.launches || read_ahead());
         i++) {
        struct planned_launch *planned = ring[i % MOST_PLANNED];
        if (planned->is_done)
            continue;
        bool conflicts = claim_buffers(planned, round) || (planned->overlap && i > mailbox->settled);
        if (claim_thread(&threads, planned->record.launch.thread) && !conflicts && !visit(context, planned))
            break;
        if (planned->overlap)
            break;
    }
    free(threads.values);
}

struct planned_launch *cushim_trace_first_planned(void)
{
    uint64_t settled = cushim_trace_session.mailbox->settled;
    return settled < reader.launches || read_ahead() ? ring[settled % MOST_PLANNED] : NULL;
}

static void load_data(struct planned_launch *planned, size_t end)
{
    static unsigned char *window;
    if (!window)
        window = cushim_trace_zeroed(TRACE_WINDOW_BYTES, 1);
    for (; planned->loaded_count < end; planned->loaded_count++) {
        const struct planned_data *data = &planned->data[planned->loaded_count];
        struct trace_record record = data->record;
        unsigned char *packed = cushim_trace_allocated_or_fail(malloc(record.data.packed.size + 1));
        if (!cushim_trace_read_at(reader.file, data->place, packed, record.data.packed.size))
            cushim_trace_fail("cannot read %s: %s", cushim_trace_session.mailbox->trace, strerror(errno));
        record.data.packed.data = packed;
        check_read(cushim_trace_read_data(&reader, &record, window));
        free(packed);
        cushim_trace_mirror_write(cushim_trace_recorded_buffer(record.data.buffer), record.data.offset,
                                  (struct trace_bytes){window, record.data.size},
                                  planned->loaded_count >= planned->input_count);
    }
}

void cushim_trace_load_inputs(struct planned_launch *planned)
{
    cushim_trace_mirror_show(&planned->record.launch.buffers);
    load_data(planned, planned->input_count);
}

void cushim_trace_load_outputs(struct planned_launch *planned)
{
    load_data(planned, planned->data_count);
}

/* Buffers go only once every launch before their end is done. */
void cushim_trace_tick_off(struct planned_launch *planned)
{
    planned->is_done = true;
    cushim_trace_mirror_show(&(struct trace_numbers){0});
    uint64_t *settled = &cushim_trace_session.mailbox->settled;
    for (; *settled < reader.launches && ring[*settled % MOST_PLANNED]->is_done; ++*settled) {
        struct planned_launch *oldest = ring[*settled % MOST_PLANNED];
        for (size_t i = 0; i < oldest->freed_before.count; i++) {
            struct recorded_buffer *buffer = cushim_trace_recorded_buffer(oldest->freed_before.values[i]);
            cushim_trace_unpair(buffer);
            cushim_trace_drop_doubts(buffer, 0);
            cushim_trace_mirror_remove(buffer);
        }
        release(oldest);
    }
}

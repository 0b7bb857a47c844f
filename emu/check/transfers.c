/* transfers.c: the host's copies and fills. Each is checked on its queue, just before it runs. */
#include "emu/check/bounds.h"
#include "emu/check/hooks.h"
#include "emu/check/lock.h"
#include "emu/check/places.h"
#include "emu/check/race.h"
#include "emu/check/written.h"
#include "emu/support/arithmetic.h"

#include <stdlib.h>

struct pending {
    struct cushim_transfer transfer; /* from nowhere, for a fill */
    struct cushim_site site;
    const struct cushim_job *job;
};

static struct cushim_target touch_row(struct pending *pending, const struct cushim_object *object, const char *row,
                                      uint32_t flags)
{
    uint64_t bytes = pending->transfer.box.row_bytes;
    if (!object || object->is_freed || !cushim_lies_within(row, bytes, object->start, object->bytes))
        return (struct cushim_target){.is_valid = false};
    struct cushim_target target = {object->shadow, (uint64_t)(row - object->start), true, false};
    struct cushim_touch touch = {&pending->site, pending->job, row,
                                 .cell = cushim_cell(&pending->site, pending->job->first, 0, flags)};
    if (target.shadow.cells)
        CUSHIM_FOR_EACH_WORD (word, target.offset, bytes)
            cushim_race_check(&target.shadow.cells[word * CUSHIM_CELLS_PER_WORD], &touch,
                              cushim_bytes_in_word(word, target.offset, bytes));
    return target;
}

static void check(void *data, enum cushim_fault fault)
{
    struct pending *pending = data;
    const struct cushim_transfer *transfer = &pending->transfer;
    const struct cushim_object *to = cushim_object_find(transfer->to), *from = cushim_object_find(transfer->from);
    for (size_t slice = 0; !fault && slice < larger(transfer->box.slices, 1); slice++)
        for (size_t row = 0; row < larger(transfer->box.rows, 1); row++) {
            size_t to_offset = slice * transfer->to_pitch.slice + row * transfer->to_pitch.row;
            size_t from_offset = slice * transfer->from_pitch.slice + row * transfer->from_pitch.row;
            struct cushim_target source =
                touch_row(pending, from, from ? (const char *)transfer->from + from_offset : NULL, 0);
            struct cushim_target target = touch_row(pending, to, (char *)transfer->to + to_offset, CUSHIM_CELL_WRITES);
            cushim_copy_written(target.shadow.written, target.offset, source.shadow.written, source.offset,
                                transfer->box.row_bytes);
        }
    free(pending->site.findings);
    free(pending);
}

void cushim_transfers_copying(struct cushim_queue *queue, const struct cushim_transfer *transfer)
{
    const struct cushim_place *place = cushim_place_of_host();
    struct pending *pending = cushim_check_allocate(sizeof *pending);
    *pending = (struct pending){*transfer, {.place = place ? place : &cushim_nowhere}, cushim_job_submit(queue, NULL)};
    if (!cushim_queue_call(queue, check, pending))
        free(pending);
}

void cushim_transfers_filling(struct cushim_queue *queue, const struct cushim_fill *fill)
{
    cushim_transfers_copying(queue,
                             &(struct cushim_transfer){.to = fill->to, .box = fill->box, .to_pitch = fill->pitch});
}

void cushim_transfers_computed(const struct cushim_result *result)
{
    const char *start = result->start;
    const struct cushim_object *object = cushim_object_find(start);
    if (object && !object->is_freed && cushim_lies_within(start, result->bytes, object->start, object->bytes))
        cushim_mark_written(object->shadow.written, (uint64_t)(start - object->start), result->bytes);
}

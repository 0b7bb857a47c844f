/* transfer.c: copies and fills as commands. A box's bytes are numbered row after row, and cut into equal parts. */
#include "emu/core/sched/worker.h"

#include "emu/core/module/module.h"
#include "emu/core/module/variables.h"
#include "emu/support/arithmetic.h"

#include <string.h>

#define PART_BYTES (64 * KIB)
#define HEAVY_BYTES (512 * KIB)

struct mover {
    struct cushim_command command;
    struct cushim_transfer transfer; /* of a fill, with no source */
    uint32_t pattern;                /* of a fill: its value, repeated */
    size_t part_bytes;
    char staged[];
};

static struct cushim_box with_all_sizes(struct cushim_box box)
{
    return (struct cushim_box){box.row_bytes, larger(box.rows, 1), larger(box.slices, 1)};
}

static size_t volume(struct cushim_box box)
{
    return box.row_bytes * box.rows * box.slices;
}

static size_t row_offset(struct cushim_box box, struct cushim_pitch pitch, size_t row)
{
    return row % box.rows * pitch.row + row / box.rows * pitch.slice;
}

static void fill_bytes(char *to, uint32_t pattern, size_t bytes)
{
    if (pattern == (pattern & 0xff) * 0x01010101) {
        memset(to, (unsigned char)pattern, bytes);
        return;
    }
    for (; bytes >= sizeof pattern; bytes -= sizeof pattern, to += sizeof pattern)
        memcpy(to, &pattern, sizeof pattern);
    memcpy(to, &pattern, bytes);
}

static void move_bytes(const struct cushim_transfer *transfer, uint32_t pattern, size_t first, size_t end)
{
    struct cushim_box box = transfer->box;
    while (first < end) {
        size_t row = first / box.row_bytes;
        size_t column = first % box.row_bytes;
        size_t bytes = smaller(box.row_bytes - column, end - first);
        char *to = (char *)transfer->to + row_offset(box, transfer->to_pitch, row) + column;
        if (transfer->from)
            memmove(to, (const char *)transfer->from + row_offset(box, transfer->from_pitch, row) + column, bytes);
        else
            fill_bytes(to, pattern, bytes);
        first += bytes;
    }
}

static void run(struct cushim_command *command, struct cushim_worker *worker)
{
    const struct mover *mover = (struct mover *)command;
    size_t bytes = volume(mover->transfer.box);
    for (struct cushim_chunk parts; cushim_worker_take(worker, &parts);)
        move_bytes(&mover->transfer, mover->pattern, parts.next * mover->part_bytes,
                   smaller(parts.end * mover->part_bytes, bytes));
}

/* A copy of plain bytes onto themselves keeps memmove's meaning only if it is done in one piece. */
static bool overlaps(const struct cushim_transfer *transfer)
{
    uintptr_t to = (uintptr_t)transfer->to;
    uintptr_t from = (uintptr_t)transfer->from;
    return larger(to, from) - smaller(to, from) < transfer->box.row_bytes;
}

static struct mover *create(const struct cushim_transfer *transfer, size_t staged_bytes)
{
    struct mover *mover = cushim_command_create(CUSHIM_COMMAND_PARTS, sizeof *mover, sizeof *mover + staged_bytes);
    if (!mover)
        return NULL;
    mover->transfer = *transfer;
    mover->transfer.box = with_all_sizes(transfer->box);
    size_t bytes = volume(mover->transfer.box);
    mover->part_bytes = overlaps(transfer) ? bytes : PART_BYTES;
    struct cushim_command *command = &mover->command;
    command->run = run;
    command->transfer = &mover->transfer;
    command->parts = divide_up(bytes, mover->part_bytes);
    command->most_at_once = command->most_workers = UINT32_MAX;
    command->is_heavy = bytes >= HEAVY_BYTES;
    command->needs_variables = cushim_variables_differ() &&
                               (cushim_variable_by_address(transfer->to) || cushim_variable_by_address(transfer->from));
    return mover;
}

static void stage(struct mover *mover)
{
    struct cushim_transfer inward = mover->transfer;
    inward.to = mover->staged;
    inward.to_pitch = (struct cushim_pitch){inward.box.row_bytes, inward.box.row_bytes * inward.box.rows};
    move_bytes(&inward, 0, 0, volume(inward.box));
    mover->transfer.from = inward.to;
    mover->transfer.from_pitch = inward.to_pitch;
}

struct cushim_command *cushim_command_for_transfer(const struct cushim_transfer *transfer)
{
    struct mover *mover = create(transfer, transfer->staged ? volume(with_all_sizes(transfer->box)) : 0);
    if (mover && transfer->staged)
        stage(mover);
    return (struct cushim_command *)mover;
}

struct cushim_command *cushim_command_for_fill(const struct cushim_fill *fill)
{
    struct mover *mover =
        create(&(struct cushim_transfer){.to = fill->to, .box = fill->box, .to_pitch = fill->pitch}, 0);
    if (!mover)
        return NULL;
    if (fill->value_bytes == 4)
        mover->pattern = fill->value;
    else if (fill->value_bytes == 2)
        mover->pattern = (fill->value & 0xffff) * 0x00010001;
    else
        mover->pattern = (fill->value & 0xff) * 0x01010101;
    return &mover->command;
}

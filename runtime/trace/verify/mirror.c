/* mirror.c: gives each recorded buffer its own part of a file, so that verifying needs no second copy in memory. */
#include "runtime/trace/verify/mirror.h"

#include "emu/support/arithmetic.h"
#include "runtime/trace/format/file.h"
#include "runtime/trace/format/names.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Bytes that an output replaced. */
struct replaced {
    struct recorded_buffer *buffer;
    uint64_t offset, size;
    uint64_t place; /* in the undo file */
};

static void check(const struct mirror *mirror, bool succeeded)
{
    if (!succeeded)
        cushim_trace_fail(mirror->mailbox, "cannot keep the recorded memory in %s: %s; TMPDIR chooses the place",
                          mirror->mailbox->folder, strerror(errno));
}

void cushim_trace_open_mirror(struct mirror *mirror, struct trace_mailbox *mailbox)
{
    *mirror = (struct mirror){mailbox, .memory_file = cushim_trace_scratch_file(mailbox, "memory"),
                              .undo_file = cushim_trace_scratch_file(mailbox, "undo")};
}

void cushim_trace_close_mirror(struct mirror *mirror)
{
    FOR_EACH (buffer, mirror->by_number)
        if (buffer)
            cushim_trace_mirror_remove(mirror, buffer);
    CLEAR(&mirror->by_number);
    CLEAR(&mirror->replaced);
    CLEAR(&mirror->mappings);
    close(mirror->undo_file);
    close(mirror->memory_file);
}

struct recorded_buffer *cushim_trace_recorded_buffer(const struct mirror *mirror, uint64_t number)
{
    return mirror->by_number.items[number - 1];
}

void cushim_trace_mirror_add(struct mirror *mirror, const struct trace_record *record)
{
    struct recorded_buffer *buffer = trace_zeroed(1, sizeof *buffer);
    buffer->range.start = record->buffer.address;
    buffer->kind = record->buffer.kind;
    buffer->size = record->buffer.size;
    buffer->pitch = record->buffer.pitch;
    if (buffer->kind == TRACE_VARIABLE)
        buffer->name = trace_allocated(cushim_trace_plain_name(record->buffer.name));
    buffer->place = mirror->memory_end;
    mirror->memory_end += round_up(buffer->size, TRACE_CHUNK_BYTES);
    APPEND(&mirror->by_number, buffer);
    buffer->number = mirror->by_number.count;
}

void cushim_trace_mirror_remove(struct mirror *mirror, struct recorded_buffer *buffer)
{
    /* Where the file system cannot punch holes, the file only takes more room. */
    (void)!fallocate(mirror->memory_file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)buffer->place,
                     (off_t)round_up(buffer->size, TRACE_CHUNK_BYTES));

    mirror->by_number.items[buffer->number - 1] = NULL;
    if (buffer->partner)
        buffer->partner->state = NULL;
    mirror->deferred_count -= buffer->deferred.count;
    FOR_EACH (deferred, buffer->deferred)
        free(deferred);
    CLEAR(&buffer->deferred);
    CLEAR(&buffer->profiles);
    CLEAR(&buffer->reported);
    free(buffer->name);
    free(buffer);
}

void cushim_trace_mirror_read(const struct mirror *mirror, const struct recorded_buffer *buffer, uint64_t offset,
                              void *to, size_t size)
{
    check(mirror, cushim_trace_read_at(mirror->memory_file, buffer->place + offset, to, size));
    for (size_t i = mirror->is_rewound && buffer->is_output ? mirror->replaced.count : 0; i-- > 0;) {
        const struct replaced *old = &mirror->replaced.items[i];
        uint64_t start = larger(old->offset, offset), end = smaller(old->offset + old->size, offset + size);
        if (old->buffer == buffer && start < end)
            check(mirror, cushim_trace_read_at(mirror->undo_file, old->place + start - old->offset,
                                               (char *)to + (start - offset), end - start));
    }
}

static void keep_for_undo(struct mirror *mirror, struct recorded_buffer *buffer, uint64_t offset, size_t size)
{
    void *old = trace_allocated(malloc(size + 1));
    cushim_trace_mirror_read(mirror, buffer, offset, old, size);
    check(mirror, cushim_trace_write_at(mirror->undo_file, mirror->undo_end, old, size));
    free(old);
    APPEND(&mirror->replaced, (struct replaced){buffer, offset, size, mirror->undo_end});
    mirror->undo_end += size;
    buffer->is_output = true;
}

void cushim_trace_mirror_write(struct mirror *mirror, struct recorded_buffer *buffer, uint64_t offset,
                               struct trace_bytes bytes, bool is_output)
{
    if (is_output)
        keep_for_undo(mirror, buffer, offset, bytes.size);
    check(mirror, cushim_trace_write_at(mirror->memory_file, buffer->place + offset, bytes.data, bytes.size));
}

/* Overlapping launches may reach a freed buffer and the one that took its place. The later one is shown. */
void cushim_trace_mirror_show(struct mirror *mirror, const struct trace_numbers *buffers)
{
    mirror->shown = (struct cushim_ranges){0};
    for (size_t i = buffers->count; i-- > 0;) {
        struct recorded_buffer *buffer = cushim_trace_recorded_buffer(mirror, buffers->items[i]);
        cushim_ranges_add(&mirror->shown, &buffer->range, (const void *)buffer->range.start, buffer->size);
    }

    FOR_EACH (old, mirror->replaced)
        old.buffer->is_output = false;
    mirror->replaced.count = mirror->undo_end = 0;
}

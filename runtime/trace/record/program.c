/* program.c: the table of the program's buffers. */
#include "runtime/trace/record/program.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

static void check_copied(const struct trace_program *program, const struct live_buffer *buffer, bool copied)
{
    if (!copied)
        cushim_trace_fail(program->mailbox, "cannot reach the program's %s memory at %p",
                          cushim_trace_kind_name(buffer->memory.kind), buffer->memory.address);
}

bool cushim_trace_fetch(const struct trace_program *program, const struct live_buffer *buffer, uint64_t offset,
                        void *to, size_t size)
{
    if (trace_is_object(buffer->memory.kind))
        memcpy(to, (const char *)buffer->memory.own + offset, size);
    else if (buffer->freed)
        return false;
    else
        check_copied(program, buffer, buffer->memory.tap->read(&buffer->memory, offset, to, size));
    return true;
}

void cushim_trace_store(const struct trace_program *program, const struct live_buffer *buffer, uint64_t offset,
                        const void *from, size_t size)
{
    if (!buffer->freed && !trace_is_object(buffer->memory.kind))
        check_copied(program, buffer, buffer->memory.tap->write(&buffer->memory, offset, from, size));
}

static void release(struct trace_program *program, struct live_buffer *buffer)
{
    if (buffer->state && program->mailbox->owner == getpid()) /* a forked child must not write to the trace */
        program->mode->forget(program->mode, buffer);
    if (trace_is_object(buffer->memory.kind))
        free(buffer->memory.own);
    free(buffer);
}

void cushim_trace_hold_buffers(struct trace_program *program, bool hold)
{
    program->is_holding = hold;
    while (!hold && program->held.count)
        release(program, program->held.items[--program->held.count]);
}

void cushim_trace_remove_buffer(struct trace_program *program, struct live_buffer *buffer)
{
    cushim_ranges_remove(&program->buffers, &buffer->range);
    if (buffer->memory.kind == TRACE_VARIABLE)
        REMOVE(&program->variables, buffer);
    if (program->mode->freeing)
        program->mode->freeing(program->mode, buffer);
    buffer->freed = true;
    if (program->is_holding)
        APPEND(&program->held, buffer);
    else
        release(program, buffer);
}

struct live_buffer *cushim_trace_add_buffer(struct trace_program *program, const struct trace_memory *memory)
{
    struct live_buffer *buffer = trace_zeroed(1, sizeof *buffer);
    buffer->memory = *memory;
    /* Whatever was here has been freed by some way that no tap sees, or is the same variable in another module. */
    while (!cushim_ranges_add(&program->buffers, &buffer->range, memory->address, memory->size)) {
        struct live_buffer *old = cushim_ranges_find(&program->buffers, memory->address);
        old = old ? old : cushim_ranges_next(&program->buffers, memory->address);
        assert(old && old->range.start < buffer->range.end);
        cushim_trace_remove_buffer(program, old);
    }
    if (memory->kind == TRACE_VARIABLE)
        APPEND(&program->variables, buffer);
    if (memory->kind < TRACE_ARRAY && !cushim_trace_is_mapped(&program->mappings.bounds, buffer->range.end))
        program->mappings.may_have_grown = true;
    return buffer;
}

static void cover_texels(struct trace_program *program, const void *start, size_t bytes, enum element_type type)
{
    struct live_buffer *buffer = cushim_ranges_find(&program->buffers, start);
    if (!buffer)
        return;
    uint64_t from = (uintptr_t)start - buffer->range.start, to = bytes ? from + bytes : buffer->memory.size;
    bool is_first = buffer->texels.end == 0;
    buffer->texels.type = is_first || buffer->texels.type == type ? type : ELEMENT_UNKNOWN;
    if (is_first || from < buffer->texels.start)
        buffer->texels.start = from;
    if (to > buffer->texels.end)
        buffer->texels.end = to;
}

struct live_buffer *cushim_trace_add_object(struct trace_program *program, const struct trace_tap *tap, int device,
                                            const struct trace_object *object)
{
    uint64_t address = trace_object_address(object->handle);
    if (!address)
        cushim_trace_fail(program->mailbox, "cannot trace the %s object %#" PRIx64,
                          cushim_trace_kind_name(object->kind), object->handle);
    uint64_t *levels = trace_zeroed(object->level_count, sizeof *levels);
    program->has_objects = true;
    for (size_t i = 0; i < object->level_count; i++) {
        levels[i] = (uintptr_t)object->levels[i];
        cover_texels(program, object->levels[i], object->bytes, object->type);
    }
    return cushim_trace_add_buffer(program,
                                   &(struct trace_memory){tap, device, object->kind, (void *)(uintptr_t)address,
                                                          object->level_count * sizeof *levels, .own = levels});
}

void cushim_trace_release_program(struct trace_program *program)
{
    cushim_trace_hold_buffers(program, false);
    while (program->buffers.root)
        cushim_trace_remove_buffer(program, (struct live_buffer *)program->buffers.root);
    program->mode->destroy(program->mode);
    CLEAR(&program->variables);
    CLEAR(&program->held);
    CLEAR(&program->mappings.bounds);
}

size_t cushim_trace_ranges_near(const struct cushim_ranges *set, uint64_t pointer, void *found[NEAR_RANGES])
{
    struct cushim_range *before = trace_range_at(set, pointer - 1), *after = trace_range_above(set, pointer - 1);
    size_t count = 0;
    if (after && after->start == pointer) {
        found[count++] = after;
        after = trace_range_above(set, pointer);
    }
    if (before)
        found[count++] = before;
    if (after && after->start - pointer <= NEAR_LEAD_BYTES)
        found[count++] = after;
    return count;
}

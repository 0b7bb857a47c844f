/* format.c: the fields of each record. One description serves both directions, so the two cannot drift apart. */
#include "runtime/trace/format/format.h"

#include <stdlib.h>
#include <string.h>

enum { DIGIT_BITS = 7, DIGIT_MASK = 0x7f, MORE_DIGITS = 0x80 };

struct coder {
    bool decoding, failed;
    unsigned char *payload; /* null while only measuring */
    size_t at, size;
};

static void put_number(struct coder *coder, uint64_t value)
{
    do {
        unsigned char digit = value & DIGIT_MASK;
        value >>= DIGIT_BITS;
        if (coder->payload)
            coder->payload[coder->at] = value ? digit | MORE_DIGITS : digit;
        coder->at++;
    } while (value);
}

static uint64_t get_number(struct coder *coder)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && coder->at < coder->size; shift += DIGIT_BITS) {
        unsigned char digit = coder->payload[coder->at++];
        value |= (uint64_t)(digit & DIGIT_MASK) << shift;
        if (!(digit & MORE_DIGITS))
            return value;
    }
    coder->failed = true;
    return 0;
}

static void code_number(struct coder *coder, uint64_t *value)
{
    if (coder->decoding)
        *value = get_number(coder);
    else
        put_number(coder, *value);
}

/* A field that older traces lack, and then is 0. */
static void code_added_number(struct coder *coder, uint64_t *value)
{
    if (!coder->decoding || coder->at < coder->size)
        code_number(coder, value);
}

/* Whatever is counted takes at least a byte each, which bounds what a damaged count can make us allocate. */
static void code_count(struct coder *coder, size_t *count)
{
    uint64_t value = *count;
    code_number(coder, &value);
    if (coder->decoding && value > coder->size - coder->at) {
        coder->failed = true;
        value = 0;
    }
    *count = value;
}

static void code_bytes(struct coder *coder, struct trace_bytes *bytes)
{
    code_count(coder, &bytes->size);
    if (coder->decoding)
        bytes->data = coder->payload + coder->at;
    else if (coder->payload && bytes->size)
        memcpy(coder->payload + coder->at, bytes->data, bytes->size);
    coder->at += bytes->size;
}

static void code_string(struct coder *coder, const char **string)
{
    struct trace_bytes bytes = {(const unsigned char *)*string, coder->decoding ? 0 : strlen(*string) + 1};
    code_bytes(coder, &bytes);
    if (!coder->decoding)
        return;
    if (bytes.size && bytes.data[bytes.size - 1] == '\0')
        *string = (const char *)bytes.data;
    else
        coder->failed = true;
}

static void code_numbers(struct coder *coder, struct trace_numbers *numbers)
{
    size_t count = numbers->count;
    code_count(coder, &count);
    if (coder->decoding && !RESERVE(numbers, count)) {
        coder->failed = true;
        return;
    }
    numbers->count = count;
    for (size_t i = 0; i < numbers->count; i++)
        code_number(coder, &numbers->items[i]);
}

static void code_call(struct coder *coder, struct trace_call *call)
{
    for (int axis = 0; axis < 3; axis++)
        code_number(coder, &call->geometry.grid[axis]);
    for (int axis = 0; axis < 3; axis++)
        code_number(coder, &call->geometry.block[axis]);
    code_number(coder, &call->geometry.shared_bytes);
    code_numbers(coder, &call->argument_sizes);
    code_bytes(coder, &call->arguments);
}

static void code_record(struct coder *coder, struct trace_record *record)
{
    switch (record->type) {
    case TRACE_ORIGIN:
        code_string(coder, &record->origin.producer);
        code_string(coder, &record->origin.program);
        code_string(coder, &record->origin.backend);
        code_string(coder, &record->origin.device);
        code_added_number(coder, &record->origin.revision);
        break;
    case TRACE_KERNEL:
        code_string(coder, &record->kernel.name);
        break;
    case TRACE_BUFFER:
        code_number(coder, &record->buffer.kind);
        code_number(coder, &record->buffer.address);
        code_number(coder, &record->buffer.size);
        code_number(coder, &record->buffer.pitch);
        code_string(coder, &record->buffer.name);
        break;
    case TRACE_FREE:
        code_number(coder, &record->free.buffer);
        break;
    case TRACE_DATA:
        code_number(coder, &record->data.buffer);
        code_number(coder, &record->data.offset);
        code_number(coder, &record->data.size);
        code_number(coder, &record->data.codec);
        code_bytes(coder, &record->data.packed);
        break;
    case TRACE_LAUNCH:
        code_number(coder, &record->launch.kind);
        code_number(coder, &record->launch.kernel);
        code_number(coder, &record->launch.thread);
        code_call(coder, &record->launch.call);
        code_numbers(coder, &record->launch.buffers);
        break;
    case TRACE_DONE:
        code_number(coder, &record->done.failed);
        code_added_number(coder, &record->done.overlap);
        break;
    case TRACE_END:
        code_number(coder, &record->end.launches);
        code_number(coder, &record->end.exit_status);
        code_added_number(coder, &record->end.signal);
        break;
    case TRACE_MAPPINGS:
        code_numbers(coder, &record->mappings);
        break;
    default:
        break;
    }
}

size_t cushim_trace_encode(const struct trace_record *record, unsigned char *payload)
{
    struct trace_record copy = *record;
    struct coder coder = {0};
    coder.payload = payload;
    code_record(&coder, &copy);
    return coder.at;
}

bool cushim_trace_decode(struct trace_record *record, uint32_t type, unsigned char *payload, size_t size)
{
    memset(record, 0, sizeof *record);
    record->type = type;
    record->payload = payload;
    struct coder coder = {.decoding = true, .payload = payload, .size = size};
    code_record(&coder, record);
    return !coder.failed;
}

void cushim_trace_release(struct trace_record *record)
{
    if (record->type == TRACE_LAUNCH) {
        free(record->launch.call.argument_sizes.items);
        free(record->launch.buffers.items);
    } else if (record->type == TRACE_MAPPINGS) {
        free(record->mappings.items);
    }
    free(record->payload);
    memset(record, 0, sizeof *record);
}

void cushim_trace_put32(unsigned char *to, uint32_t value)
{
    for (int i = 0; i < 4; i++)
        to[i] = (unsigned char)(value >> 8 * i);
}

uint32_t cushim_trace_get32(const unsigned char *from)
{
    return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

const char *cushim_trace_kind_name(uint64_t buffer_kind)
{
    static const char *const names[TRACE_BUFFER_KINDS] = {"device", "managed", "pinned",  "variable",
                                                          "host",   "array",   "texture", "surface"};
    return buffer_kind < TRACE_BUFFER_KINDS ? names[buffer_kind] : "other";
}

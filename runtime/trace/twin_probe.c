/* twin_probe.c: the twin's side: runs the launch, and notes who touches the watched bytes.
 *
 * It is linked only into a twin's shared object. Blocks run in parallel: plain stores to one byte race here only where
 * they race in the kernel, and everything else takes the lock. */
#include "emu/core/module.h"
#include "emu/core/queue.h"
#include "runtime/trace/element.h"
#include "runtime/trace/twin.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SITE_CACHE_SLOTS = 1 << 14 };

/* Where a watched buffer is found. A variable is at two addresses: the twin's own copy, and the program's, to which
 * pointers in memory lead. */
struct range {
    uint64_t address;
    struct watched_buffer *buffer;
};

static struct twin_watch *watch;
static const char *kernel_name;
static struct range ranges[2 * WATCH_CHUNKS];
static size_t range_count;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *site_texts[WATCH_SITES];
static _Atomic uint16_t site_cache[SITE_CACHE_SLOTS];

static bool is_site(uint16_t number, const char *text, uint32_t action, uint32_t type)
{
    return site_texts[number] == text && watch->sites[number].action == action && watch->sites[number].type == type;
}

/* Once the table is full, further sites share its last entry, which has no type and no line. */
static uint16_t add_site(const char *text, uint32_t action, uint32_t type)
{
    pthread_mutex_lock(&lock);
    uint16_t number = 1;
    while (number <= watch->site_count && !is_site(number, text, action, type))
        number++;
    if (number > watch->site_count && number < WATCH_SITES - 1) {
        size_t length = strlen(text), excess = length < WATCH_SITE_BYTES ? 0 : length - (WATCH_SITE_BYTES - 1);
        watch->sites[number] = (struct watch_site){.action = action, .type = type};
        snprintf(watch->sites[number].where, WATCH_SITE_BYTES, "%s", text + excess);
        site_texts[number] = text;
        watch->site_count = number;
    }
    pthread_mutex_unlock(&lock);
    return number;
}

static uint16_t site_number(const char *text, uint32_t action, uint32_t type)
{
    _Atomic uint16_t *slot =
        &site_cache[((uintptr_t)text * 67 + (uintptr_t)action * CUSHIM_TWIN_TYPES + type) % SITE_CACHE_SLOTS];
    uint16_t number = *slot;
    if (!is_site(number, text, action, type))
        *slot = number = add_site(text, action, type);
    return number;
}

static const struct range *range_at(uint64_t address)
{
    size_t low = 0, high = range_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (address < ranges[middle].address)
            high = middle;
        else if (address - ranges[middle].address >= ranges[middle].buffer->size)
            low = middle + 1;
        else
            return &ranges[middle];
    }
    return NULL;
}

static struct watched_chunk *chunk_at(const struct watched_buffer *buffer, uint64_t offset)
{
    uint64_t start = offset - offset % TRACE_CHUNK_BYTES, *offsets = &watch->offsets[buffer->first_chunk];
    if (start > offsets[buffer->chunk_count - 1])
        return NULL;
    const uint64_t *found = bsearch(&start, offsets, buffer->chunk_count, sizeof start, trace_by_number);
    return found ? &watch->chunks[found - watch->offsets] : NULL;
}

static void note_store(struct watched_buffer *buffer, uint16_t site)
{
    if (buffer->stored_by == site)
        return;
    uint16_t first = 0;
    if (__atomic_load_n(&buffer->stored_by, __ATOMIC_ACQUIRE) == 0)
        __atomic_compare_exchange_n(&buffer->stored_by, &first, site, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    const struct watch_site *one = &watch->sites[buffer->stored_by], *other = &watch->sites[site];
    if (!buffer->several_kinds && (one->type != other->type || one->action != other->action))
        buffer->several_kinds = true;
    if (!buffer->several_lines && strcmp(one->where, other->where) != 0)
        buffer->several_lines = true;
}

static void mark(struct watched_chunk *chunk, size_t from, size_t to, uint32_t action, uint32_t type, uint16_t site)
{
    bool reads = action != CUSHIM_TWIN_STORE && type != CUSHIM_TWIN_PADDING;
    for (size_t at = from; at < to; at++) {
        if (reads && !chunk->read_by[at] && !chunk->stored_by[at])
            chunk->read_by[at] = site;
        if (action != CUSHIM_TWIN_LOAD)
            chunk->stored_by[at] = site;
    }
}

/* A compare-and-swap is taken for an addition to the float of its size; the verifier asks only if it is one. */
static void note_term(struct watched_chunk *chunk, size_t at, const void *address, enum element_type type,
                      uint32_t action, uint64_t value)
{
    double old = cushim_trace_float_value(type, cushim_trace_load(type, address));
    double term = cushim_trace_float_value(type, value) - (action == CUSHIM_TWIN_COMPARE_SWAP ? old : 0);
    size_t place = at / WATCH_SUM_BYTES;
    pthread_mutex_lock(&lock);
    if (chunk->sums[place].terms++ == 0)
        chunk->sums[place].size = (float)__builtin_fabs(old);
    chunk->sums[place].size += (float)__builtin_fabs(term);
    pthread_mutex_unlock(&lock);
}

void cushim_twin_access(const void *address, uint64_t bytes, uint32_t action, uint32_t type, uint64_t value,
                        const char *site)
{
    const struct range *range = range_at((uintptr_t)address);
    if (!range)
        return;
    uint16_t number = site_number(site, action, type);
    if (action != CUSHIM_TWIN_LOAD)
        note_store(range->buffer, number);
    bool is_sum = (action == CUSHIM_TWIN_FLOAT_ADD || action == CUSHIM_TWIN_COMPARE_SWAP) && (bytes == 4 || bytes == 8);
    for (uint64_t offset = (uintptr_t)address - range->address, end = offset + bytes; offset < end;) {
        size_t from = offset % TRACE_CHUNK_BYTES, room = TRACE_CHUNK_BYTES - from;
        size_t count = end - offset < room ? end - offset : room;
        struct watched_chunk *chunk = chunk_at(range->buffer, offset);
        if (chunk)
            mark(chunk, from, from + count, action, type, number);
        if (chunk && is_sum)
            note_term(chunk, from, address, bytes == 4 ? ELEMENT_F32 : ELEMENT_F64, action, value);
        offset += count;
    }
}

void cushim_twin_order_matters(const char *site)
{
    if (!watch->order_site)
        watch->order_site = site_number(site, CUSHIM_TWIN_UPDATE, CUSHIM_TWIN_UNTYPED);
}

void cushim_twin_padding(const char *kernel, uint32_t parameter, uint32_t offset, uint32_t bytes)
{
    const struct cushim_thread *thread = cushim_current_thread;
    const struct cushim_xyz *block = &thread->block->index;
    if (thread->rank || block->x || block->y || block->z || strcmp(kernel, kernel_name) != 0)
        return;
    pthread_mutex_lock(&lock);
    if (watch->padding_count < WATCH_PADDINGS)
        watch->paddings[watch->padding_count++] = (struct watch_padding){parameter, offset, bytes};
    pthread_mutex_unlock(&lock);
}

static void copy_variable(const struct cushim_variable *original, const struct cushim_module *twin)
{
    for (uint32_t i = 0; i < twin->variable_count; i++) {
        const struct cushim_variable *copy = &twin->variables[i];
        if (copy->kind == CUSHIM_VARIABLE_COMMON_SHARED || copy->size != original->size ||
            strcmp(copy->name, original->name) != 0)
            continue;
        memcpy(copy->address, original->address, copy->size);
        for (uint32_t j = 0; j < watch->buffer_count; j++)
            if (watch->buffers[j].address == (uintptr_t)original->address && range_count < (size_t)2 * WATCH_CHUNKS)
                ranges[range_count++] = (struct range){(uintptr_t)copy->address, &watch->buffers[j]};
    }
}

static const struct cushim_kernel *find_kernel(const struct cushim_module *module)
{
    for (uint32_t i = 0; i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].name, kernel_name) == 0)
            return &module->kernels[i];
    return NULL;
}

void cushim_twin_run(const struct twin_request *request)
{
    watch = request->watch;
    kernel_name = request->grid->kernel->name;
    if (!cushim_module_at(request->module_count - 1))
        return;
    for (uint32_t i = 0; i < watch->buffer_count; i++)
        ranges[range_count++] = (struct range){watch->buffers[i].address, &watch->buffers[i]};
    for (size_t i = 0; i < request->module_count; i++)
        for (uint32_t j = 0; j < request->modules[i]->variable_count; j++)
            copy_variable(&request->modules[i]->variables[j], cushim_module_at(i));
    qsort(ranges, range_count, sizeof *ranges, trace_by_number);

    struct cushim_grid grid = *request->grid;
    grid.kernel = find_kernel(cushim_module_at(request->kernel_module));
    struct cushim_queue *queue = cushim_queue_primary(0);
    watch->finished = grid.kernel && cushim_queue_launch(queue, &grid) && cushim_queue_wait(queue) == CUSHIM_FAULT_NONE;
}

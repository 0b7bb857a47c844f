/* twin_probe.c: the twin's side: runs the launch, and notes who touches the watched bytes.
 *
 * It is linked only into a twin's shared object. Blocks run in parallel: plain stores to one byte race here only where
 * they race in the kernel, and everything else takes the lock. */
#include "emu/core/exec/blocks.h"
#include "emu/core/module/module.h"
#include "emu/core/sched/observer.h"
#include "emu/support/arithmetic.h"
#include "runtime/trace/format/element.h"
#include "runtime/trace/verify/twin.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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

/* No thread yields between an addition and the compare-and-swap that stores it. */
static __thread struct {
    uint64_t result, left, right;
} latest_rounding;
static __thread uint64_t expected_value;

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

static void note_term(struct watched_chunk *chunk, size_t at, double old, double term)
{
    size_t place = at / WATCH_SUM_BYTES;
    pthread_mutex_lock(&lock);
    if (chunk->sums[place].terms++ == 0)
        chunk->sums[place].size = (float)__builtin_fabs(old);
    chunk->sums[place].size += (float)__builtin_fabs(term);
    pthread_mutex_unlock(&lock);
}

/* What replaces a value ends its sum. */
static void drop_terms(struct watched_chunk *chunk, size_t from, size_t to)
{
    for (size_t place = from / WATCH_SUM_BYTES; place * WATCH_SUM_BYTES < to; place++)
        if (chunk->sums[place].terms)
            chunk->sums[place].terms = 0;
}

/* A compare-and-swap adds a term if it stores what the thread has just computed from the value that it expects. */
static void note_atomic(struct watched_chunk *chunk, size_t at, const void *address, size_t bytes, uint32_t action,
                        uint64_t value)
{
    if (action != CUSHIM_TWIN_FLOAT_ADD && action != CUSHIM_TWIN_UPDATE &&
        (bytes > sizeof value || memcmp(chunk->recorded + at, &value, bytes) == 0))
        memset(chunk->offered + at, true, bytes);
    if (bytes != sizeof(float) && bytes != sizeof(double))
        return;
    enum element_type type = bytes == sizeof(float) ? ELEMENT_F32 : ELEMENT_F64;
    uint64_t old_bits = cushim_trace_load(type, address);
    double old = cushim_trace_float_value(type, old_bits), operand = cushim_trace_float_value(type, value);
    bool swaps = action == CUSHIM_TWIN_COMPARE_SWAP;
    if (swaps && old_bits != expected_value)
        return;
    if (action == CUSHIM_TWIN_FLOAT_ADD)
        note_term(chunk, at, old, operand);
    else if (swaps && value == latest_rounding.result &&
             (old_bits == latest_rounding.left || old_bits == latest_rounding.right))
        note_term(chunk, at, old, operand - old);
    else
        drop_terms(chunk, at, at + bytes);
}

void cushim_twin_access(const void *address, uint64_t bytes, uint32_t action, uint32_t type, uint64_t value,
                        const char *site)
{
    const struct range *range = watch->shakes ? NULL : range_at((uintptr_t)address);
    if (!range)
        return;
    uint16_t number = site_number(site, action, type);
    if (action != CUSHIM_TWIN_LOAD)
        note_store(range->buffer, number);
    for (uint64_t offset = (uintptr_t)address - range->address, end = offset + bytes; offset < end;) {
        size_t from = offset % TRACE_CHUNK_BYTES, room = TRACE_CHUNK_BYTES - from;
        size_t count = end - offset < room ? end - offset : room;
        struct watched_chunk *chunk = chunk_at(range->buffer, offset);
        offset += count;
        if (!chunk)
            continue;
        mark(chunk, from, from + count, action, type, number);
        if (action == CUSHIM_TWIN_STORE)
            drop_terms(chunk, from, from + count);
        else if (action != CUSHIM_TWIN_LOAD && count == bytes)
            note_atomic(chunk, from, address, bytes, action, value);
    }
}

void cushim_twin_expects(uint64_t value)
{
    expected_value = value;
}

/* Whole numbers and short fractions, among which arithmetic is exact. Indices are computed with them. */
static bool is_round(enum element_type type, uint64_t bits)
{
    unsigned fraction_bits = cushim_trace_elements[type].fraction_bits;
    double size = __builtin_fabs(cushim_trace_float_value(type, bits));
    if (size < (double)(UINT64_C(1) << fraction_bits) && size == (double)(uint64_t)size)
        return true;
    return bits % (UINT64_C(1) << fraction_bits / 2) == 0;
}

/* Adding 1.5 times 2 to the number of fraction bits is how code rounds to a whole number. */
static bool is_rounding_constant(enum element_type type, uint64_t bits)
{
    return cushim_trace_float_value(type, bits) ==
           1.5 * (double)(UINT64_C(1) << cushim_trace_elements[type].fraction_bits);
}

/* One instruction moves equal results alike, so that ties stay ties. */
uint64_t cushim_twin_rounded(uint64_t result, uint64_t left, uint64_t right, uint32_t twin_type)
{
    if (!watch->shakes) {
        latest_rounding = (__typeof__(latest_rounding)){result, left, right};
        return result;
    }
    enum element_type type = twin_type == CUSHIM_TWIN_F32 ? ELEMENT_F32 : ELEMENT_F64;
    if ((is_round(type, result) && is_round(type, left) && is_round(type, right)) || is_rounding_constant(type, left) ||
        is_rounding_constant(type, right))
        return result;
    uint64_t instruction = (uintptr_t)__builtin_return_address(0) - (uintptr_t)ranges;
    uint64_t chance = scramble(scramble(instruction * (WATCH_SHAKES + 1) + watch->shakes) ^ result);
    uint64_t moved = result + chance % (2 * WATCH_SHAKE_ULP + 1) - WATCH_SHAKE_ULP;
    bool stays_finite = isfinite(cushim_trace_error((struct element_pair){type, result, moved}));
    return stays_finite && cushim_trace_float_value(type, result) != 0 ? moved : result;
}

void cushim_twin_order_matters(const char *site)
{
    if (!watch->order_site && !watch->shakes)
        watch->order_site = site_number(site, CUSHIM_TWIN_UPDATE, CUSHIM_TWIN_UNTYPED);
}

void cushim_twin_padding(const char *kernel, uint32_t parameter, uint32_t offset, uint32_t bytes)
{
    const struct cushim_thread *thread = cushim_current_thread;
    const struct cushim_xyz *block = &thread->block->index;
    if (watch->shakes || thread->rank || block->x || block->y || block->z || strcmp(kernel, kernel_name) != 0)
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

/* Of a variable's two places, the twin's own copy counts. */
static void keep_what_is_left(void)
{
    for (int copies = 0; copies < 2; copies++)
        for (const struct range *range = ranges; range < ranges + range_count; range++) {
            const struct watched_buffer *buffer = range->buffer;
            if ((range->address != buffer->address) != copies)
                continue;
            for (uint32_t i = buffer->first_chunk; i < buffer->first_chunk + buffer->chunk_count; i++)
                memcpy(watch->chunks[i].left[watch->shakes],
                       (const char *)(uintptr_t)range->address + watch->offsets[i],
                       trace_piece(buffer->size, watch->offsets[i], TRACE_CHUNK_BYTES));
        }
}

/* A kernel may be waiting for the host, which is not there. */
static bool finishes(struct cushim_queue *queue, bool may_wait, unsigned patience)
{
    for (uint64_t seen = UINT64_MAX; may_wait && !cushim_queue_is_idle(queue); usleep(1000)) {
        uint64_t progress = cushim_blocks_ended();
        if (progress != seen)
            alarm(patience);
        seen = progress;
    }
    return cushim_queue_wait(queue) == CUSHIM_FAULT_NONE;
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
    watch->finished = grid.kernel && cushim_queue_launch(queue, &grid) &&
                      finishes(queue, request->grid->kernel->flags & CUSHIM_KERNEL_POLLS, request->patience);
    keep_what_is_left();
}

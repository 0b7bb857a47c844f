/* twin_probe.c: the twin's side: runs the launch, and notes who touches the watched bytes.
 *
 * It is linked only into a twin's shared object. Blocks run in parallel: plain stores to one byte race here only where
 * they race in the kernel, and everything else takes the lock. */
#include "emu/core/exec/blocks.h"
#include "emu/core/exec/readers.h"
#include "emu/core/module/module.h"
#include "emu/core/sched/observer.h"
#include "emu/late/twin.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"
#include "emu/support/place.h"
#include "emu/support/ranges.h"
#include "runtime/trace/format/element.h"
#include "runtime/trace/verify/twin.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SITE_CACHE_SLOTS = 1 << 14 };

/* Where a watched buffer is found. A variable is at two addresses: the twin's own copy, and the program's, to which
 * pointers in memory lead. */
struct range {
    struct cushim_range addresses;
    struct watched_buffer *buffer;
};

static struct twin_watch *watch;
static const char *kernel_name;
static struct range ranges[2 * WATCH_CHUNKS];
static size_t range_count;
static struct cushim_ranges by_address;

static __thread struct {
    const struct cushim_event *event; /* that is being read, or null for a lane that came alone */
    uint32_t lane;
    /* Each lane's latest. No other warp runs between an addition and the compare-and-swap that stores it. */
    struct rounding {
        uint64_t result, left, right;
    } roundings[CUSHIM_WARP_SIZE];
} running;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const struct cushim_place *site_places[WATCH_SITES];
static _Atomic uint16_t site_cache[SITE_CACHE_SLOTS];

static bool is_site(uint16_t number, const struct cushim_place *place, uint32_t action, uint32_t type)
{
    const struct cushim_place *known = site_places[number];
    return known && known->file == place->file && known->line == place->line && watch->sites[number].action == action &&
           watch->sites[number].type == type;
}

/* Once the table is full, further sites share its last entry, which has no type and no line. */
static uint16_t add_site(const struct cushim_place *place, uint32_t action, uint32_t type)
{
    pthread_mutex_lock(&lock);
    uint16_t number = 1;
    while (number <= watch->site_count && !is_site(number, place, action, type))
        number++;
    if (number > watch->site_count && number < WATCH_SITES - 1) {
        char text[CUSHIM_PLACE_BYTES];
        size_t length = strlen(cushim_spell_place(place, text));
        watch->sites[number] = (struct watch_site){.action = action, .type = type};
        size_t kept = smaller(length, WATCH_SITE_BYTES - 1);
        memcpy(watch->sites[number].where, text + length - kept, kept);
        site_places[number] = place;
        watch->site_count = number;
    }
    pthread_mutex_unlock(&lock);
    return number;
}

static uint16_t site_number(const struct cushim_place *place, uint32_t action, uint32_t type)
{
    _Atomic uint16_t *slot =
        &site_cache[((uintptr_t)place * 67 + (uintptr_t)action * CUSHIM_TYPE_COUNT + type) % SITE_CACHE_SLOTS];
    uint16_t number = *slot;
    if (!is_site(number, place, action, type))
        *slot = number = add_site(place, action, type);
    return number;
}

static void add_range(const void *start, struct watched_buffer *buffer)
{
    struct range *range = &ranges[range_count];
    if (range_count < COUNT_OF(ranges) && cushim_ranges_add(&by_address, &range->addresses, start, buffer->size)) {
        range->buffer = buffer;
        range_count++;
    }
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
    bool reads = action != CUSHIM_ACTION_STORE && type != CUSHIM_TYPE_PADDING;
    for (size_t at = from; at < to; at++) {
        if (reads && !chunk->read_by[at] && !chunk->stored_by[at])
            chunk->read_by[at] = site;
        if (action != CUSHIM_ACTION_LOAD)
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

/* An event comes before any of its lanes has acted, and they will do so lowest first. */
static uint64_t after_earlier_swaps(const void *address, uint64_t bits)
{
    const struct cushim_event *event = running.event;
    FOR_EACH_BIT (lane, event ? event->lanes & ((UINT32_C(1) << running.lane) - 1) : 0)
        if (event->addresses[lane] == address && event->operands[lane] == bits)
            bits = event->values[lane];
    return bits;
}

/* A compare-and-swap adds a term if it stores what the thread has just computed from the value that it expects. */
static void note_atomic(struct watched_chunk *chunk, size_t at, const void *address, size_t bytes, uint32_t action,
                        uint64_t value, uint64_t expected)
{
    if (action != CUSHIM_ACTION_FLOAT_ADD && action != CUSHIM_ACTION_UPDATE &&
        (bytes > sizeof value || memcmp(chunk->recorded + at, &value, bytes) == 0))
        memset(chunk->offered + at, true, bytes);
    if (bytes != sizeof(float) && bytes != sizeof(double))
        return;
    enum element_type type = bytes == sizeof(float) ? ELEMENT_F32 : ELEMENT_F64;
    bool swaps = action == CUSHIM_ACTION_COMPARE_SWAP;
    uint64_t old_bits = cushim_trace_load(type, address);
    old_bits = swaps ? after_earlier_swaps(address, old_bits) : old_bits;
    double old = cushim_trace_float_value(type, old_bits), operand = cushim_trace_float_value(type, value);
    if (swaps && old_bits != expected)
        return;
    const struct rounding *latest = &running.roundings[running.lane];
    if (action == CUSHIM_ACTION_FLOAT_ADD)
        note_term(chunk, at, old, operand);
    else if (swaps && value == latest->result && (old_bits == latest->left || old_bits == latest->right))
        note_term(chunk, at, old, operand - old);
    else
        drop_terms(chunk, at, at + bytes);
}

static void note_field(const struct cushim_site *site, const char *start, struct cushim_field field, uint64_t value,
                       uint64_t expected)
{
    const char *address = start + field.offset;
    const struct range *range = cushim_ranges_find(&by_address, address);
    if (!range)
        return;
    uint32_t action = site->action;
    uint16_t number = site_number(site->place, action, field.type);
    if (action != CUSHIM_ACTION_LOAD)
        note_store(range->buffer, number);
    for (uint64_t offset = (uintptr_t)address - range->addresses.start, end = offset + field.bytes; offset < end;) {
        size_t from = offset % TRACE_CHUNK_BYTES, room = TRACE_CHUNK_BYTES - from;
        size_t count = end - offset < room ? end - offset : room;
        struct watched_chunk *chunk = chunk_at(range->buffer, offset);
        offset += count;
        if (!chunk)
            continue;
        mark(chunk, from, from + count, action, field.type, number);
        if (action == CUSHIM_ACTION_STORE)
            drop_terms(chunk, from, from + count);
        else if (action != CUSHIM_ACTION_LOAD && count == field.bytes)
            note_atomic(chunk, from, address, count, action, value, expected);
    }
}

static void note_access(const struct cushim_site *site, const char *address, uint64_t value, uint64_t operand)
{
    uint64_t bytes = site->flags & CUSHIM_SITE_BULK ? operand : site->bytes;
    if (!site->field_count)
        note_field(site, address, (struct cushim_field){0, bytes, CUSHIM_TYPE_UNKNOWN}, value, operand);
    for (uint32_t i = 0; i < site->field_count; i++)
        note_field(site, address, site->fields[i], value, operand);
    if (site->flags & CUSHIM_SITE_USES_RESULT && !watch->order_site)
        watch->order_site = site_number(site->place, CUSHIM_ACTION_UPDATE, CUSHIM_TYPE_UNKNOWN);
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
static uint64_t shake(const struct cushim_site *site, uint64_t result, uint64_t left, uint64_t right)
{
    enum element_type type = site->bytes == sizeof(float) ? ELEMENT_F32 : ELEMENT_F64;
    if ((is_round(type, result) && is_round(type, left) && is_round(type, right)) || is_rounding_constant(type, left) ||
        is_rounding_constant(type, right))
        return result;
    uint64_t instruction = (uint64_t)site->place->line << 32 | site->serial;
    uint64_t chance = scramble(scramble(instruction * (WATCH_SHAKES + 1) + watch->shakes) ^ result);
    uint64_t moved = result + chance % (2 * WATCH_SHAKE_ULP + 1) - WATCH_SHAKE_ULP;
    bool stays_finite = isfinite(cushim_trace_error((struct element_pair){type, result, moved}));
    return stays_finite && cushim_trace_float_value(type, result) != 0 ? moved : result;
}

static struct cushim_answer take_lane(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                      uint64_t value, uint64_t operand)
{
    (void)root;
    if (site->kind == CUSHIM_EVENT_ROUNDING && watch->shakes)
        operand = shake(site, operand, extent, value);
    else if (site->kind == CUSHIM_EVENT_ROUNDING)
        running.roundings[running.lane] = (struct rounding){operand, extent, value};
    else if (site->kind == CUSHIM_EVENT_ACCESS && !watch->shakes)
        note_access(site, address, value, operand);
    return (struct cushim_answer){address, operand};
}

static struct cushim_answer read_lane(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                      uint64_t value, uint64_t operand)
{
    running.lane = cushim_current_thread->rank % CUSHIM_WARP_SIZE;
    return take_lane(site, address, root, extent, value, operand);
}

static void read_event(struct cushim_event *event)
{
    running.event = event;
    FOR_EACH_BIT (lane, event->lanes) {
        running.lane = lane;
        cushim_read_lane_of(event, lane, take_lane);
    }
    running.event = NULL;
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
            if (watch->buffers[j].address == (uintptr_t)original->address)
                add_range(copy->address, &watch->buffers[j]);
    }
}

static const struct cushim_kernel *find_kernel(const struct cushim_module *module)
{
    for (uint32_t i = 0; i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].name, kernel_name) == 0)
            return &module->kernels[i];
    return NULL;
}

static const struct cushim_kernel *find_with_variables(const struct twin_request *request)
{
    if (!cushim_module_at(request->module_count - 1))
        return NULL;
    for (size_t i = 0; i < request->module_count; i++)
        for (uint32_t j = 0; j < request->modules[i]->variable_count; j++)
            copy_variable(&request->modules[i]->variables[j], cushim_module_at(i));
    return find_kernel(cushim_module_at(request->kernel_module));
}

static const struct cushim_kernel *lower_late(const struct cushim_grid *grid)
{
    static struct cushim_kernel twin;
    const char *simd = getenv("CUSHIM_TWIN_SIMD");
    return cushim_late_make_twin(grid, simd && strcmp(simd, "1") == 0, &twin) ? &twin : NULL;
}

/* Of a variable's two places, the twin's own copy counts. */
static void keep_what_is_left(void)
{
    for (int copies = 0; copies < 2; copies++)
        for (const struct range *range = ranges; range < ranges + range_count; range++) {
            const struct watched_buffer *buffer = range->buffer;
            if ((range->addresses.start != buffer->address) != copies)
                continue;
            for (uint32_t i = buffer->first_chunk; i < buffer->first_chunk + buffer->chunk_count; i++)
                memcpy(watch->chunks[i].left[watch->shakes], (const char *)range->addresses.start + watch->offsets[i],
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
    static const struct cushim_reader reader = {.read = read_event, .read_lane = read_lane};
    watch = request->watch;
    kernel_name = request->grid->kernel->name;
    if (!cushim_subscribe(&reader))
        return;
    for (uint32_t i = 0; i < watch->buffer_count; i++)
        add_range((const void *)(uintptr_t)watch->buffers[i].address, &watch->buffers[i]);
    struct cushim_grid grid = *request->grid;
    grid.kernel = grid.kernel->late ? lower_late(&grid) : find_with_variables(request);
    struct cushim_queue *queue = cushim_queue_primary(0);
    watch->finished = grid.kernel && cushim_queue_launch(queue, &grid) &&
                      finishes(queue, request->grid->kernel->flags & CUSHIM_KERNEL_POLLS, request->patience);
    keep_what_is_left();
}

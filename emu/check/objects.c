/* objects.c: the global memory that kernels may touch, and its shadow. */
#include "emu/check/objects.h"

#include "emu/check/lock.h"
#include "emu/core/exec/gpu.h"
#include "emu/core/module/module.h"
#include "emu/core/module/tenant.h"
#include "emu/core/os/image.h"
#include "emu/core/os/pages.h"
#include "emu/support/arithmetic.h"

#include <string.h>

#define GRANULE_BYTES (UINT64_C(1) << CUSHIM_GRANULE_BITS)

enum { CELL_BYTES_PER_BYTE = CUSHIM_CELLS_PER_WORD * sizeof(uint64_t) / CUSHIM_WORD_BYTES, CACHED_OBJECTS = 8 };

struct cushim_arena cushim_arena;
struct cushim_span cushim_check_device_range;

static struct {
    pthread_mutex_t lock; /* guards the rest, and writes to the granules */
    char *cells, *written;
    uint64_t page_granules;         /* objects start on pages of their own, so that freeing can hand those back */
    uint64_t next[2];               /* the granule to try next, in each half */
    struct cushim_ranges outsiders; /* memory outside the arena, which takes room in it only for its shadow */
} objects = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* Systems with 39 bits of address space get a smaller arena. */
static uint64_t affordable_bytes(void)
{
    uint64_t bytes = UINT64_C(1) << 41;
    for (; bytes > GIB; bytes /= 2) {
        size_t with_shadows = (CELL_BYTES_PER_BYTE + 2) * bytes;
        void *trial = cushim_pages_reserve(NULL, with_shadows);
        if (trial) {
            cushim_pages_unmap(trial, with_shadows);
            break;
        }
    }
    return bytes;
}

void cushim_objects_start(void)
{
    uint64_t bytes = affordable_bytes();
    objects.cells = cushim_check_reserve(bytes * CELL_BYTES_PER_BYTE);
    objects.written = cushim_check_reserve(bytes / CUSHIM_WORD_BYTES);
    objects.page_granules = divide_up(cushim_page_bytes() * CUSHIM_WORD_BYTES, GRANULE_BYTES);
    cushim_arena = (struct cushim_arena){cushim_check_reserve(bytes), bytes,
                                         cushim_check_reserve(bytes / GRANULE_BYTES * sizeof(struct cushim_object *))};
    cushim_check_device_range = (struct cushim_span){cushim_arena.start, bytes / 2};
}

/* The first of `count` granules that hold nothing live, or UINT64_MAX. */
static uint64_t find_room(unsigned half, uint64_t count)
{
    uint64_t size = cushim_arena.bytes / GRANULE_BYTES / 2, run = 0, at = objects.next[half];
    for (uint64_t tried = 0; count <= size && tried < size + count; tried++, at++) {
        if (at == size)
            at = run = 0;
        const struct cushim_object *object = cushim_arena.granules[half * size + at];
        run = object && !object->is_freed ? 0 : run + 1;
        if (run == count) {
            objects.next[half] = at + 1;
            return half * size + at + 1 - count;
        }
    }
    return UINT64_MAX;
}

/* With a margin on each side, so that an address a little way off still leads to the object. */
static bool place(struct cushim_object *object, unsigned half, bool starts_unwritten)
{
    uint64_t margin = objects.page_granules;
    uint64_t count = round_up(divide_up(object->bytes, GRANULE_BYTES), margin) + 2 * margin;
    uint64_t first = find_room(half, count);
    if (first == UINT64_MAX)
        return false;
    for (uint64_t i = 0; i < count; i++)
        cushim_arena.granules[first + i] = object;
    uint64_t offset = (first + margin) * GRANULE_BYTES;
    if (!object->start)
        object->start = cushim_arena.start + offset;
    object->shadow.cells = (uint64_t *)(objects.cells + offset * CELL_BYTES_PER_BYTE);
    object->shadow.written = starts_unwritten ? (uint8_t *)objects.written + offset / CUSHIM_WORD_BYTES : NULL;
    return true;
}

struct cushim_object *cushim_object_create(uint64_t bytes, bool is_device_only, bool starts_unwritten)
{
    cushim_check_lock(&objects.lock);
    struct cushim_object *object = cushim_check_allocate(sizeof *object);
    object->bytes = bytes;
    bool is_placed = place(object, !is_device_only, starts_unwritten);
    cushim_check_unlock(&objects.lock);
    return is_placed ? object : NULL;
}

void cushim_object_free(struct cushim_object *object, const struct cushim_place *freed_at)
{
    uint64_t bytes = round_up(object->bytes, objects.page_granules * GRANULE_BYTES);
    if (cushim_arena_find(object->start) == object)
        cushim_pages_discard(object->start, bytes);
    if (object->shadow.cells)
        cushim_pages_discard(object->shadow.cells, bytes * CELL_BYTES_PER_BYTE);
    if (object->shadow.written)
        cushim_pages_discard(object->shadow.written, bytes / CUSHIM_WORD_BYTES);
    object->freed_at = freed_at;
    object->is_freed = true;
}

void cushim_objects_forget_accesses(void)
{
    cushim_pages_discard(objects.cells, cushim_arena.bytes * CELL_BYTES_PER_BYTE);
}

static bool holds(const struct cushim_object *object, const void *address)
{
    return object && (uintptr_t)address - (uintptr_t)object->start < object->bytes && !object->is_freed;
}

static struct cushim_object *known_outsider(const void *address)
{
    struct cushim_object *object = cushim_ranges_find(&objects.outsiders, address);
    return holds(object, address) ? object : NULL;
}

/* It takes over from what had these addresses before. Those records stay, since threads have them in their caches. */
static struct cushim_object *add_outsider(const struct cushim_object *model, bool may_race)
{
    struct cushim_object *object = memcpy(cushim_check_allocate(sizeof *object), model, sizeof *object);
    if (may_race)
        place(object, 1, false);
    while (object->bytes && !cushim_ranges_add(&objects.outsiders, &object->range, object->start, object->bytes)) {
        struct cushim_range *former = cushim_ranges_find(&objects.outsiders, object->start);
        cushim_ranges_remove(&objects.outsiders,
                             former ? former : cushim_ranges_next(&objects.outsiders, object->start));
    }
    return object;
}

void cushim_objects_add_constants(const struct cushim_span *constants, uint64_t count)
{
    cushim_check_lock(&objects.lock);
    /* The linker may have made one string the tail of another. */
    for (const struct cushim_span *each = constants; each < constants + count; each++)
        if (!known_outsider(each->address))
            add_outsider(
                &(struct cushim_object){.start = (char *)each->address, each->bytes, .kind = CUSHIM_OBJECT_CONSTANT},
                false);
    cushim_check_unlock(&objects.lock);
}

static struct cushim_object *outsider_after(const void *address)
{
    cushim_check_lock(&objects.lock);
    struct cushim_object *object = cushim_ranges_next(&objects.outsiders, address);
    cushim_check_unlock(&objects.lock);
    return object;
}

static const void *library_of(const void *address)
{
    struct cushim_image_place place;
    return cushim_image_locate(address, &place) ? place.file : NULL;
}

void cushim_objects_forget_library(const struct cushim_module *module)
{
    const void *library = library_of(module);
    const struct cushim_module *other;
    for (size_t i = 0; (other = cushim_module_at(i)); i++)
        if (other != module && library_of(other) == library)
            return;
    for (struct cushim_object *object = outsider_after(NULL); object; object = outsider_after(object->start))
        if (library_of(object->start) == library)
            object->is_freed = true;
}

/* The heap calls us under its own lock, so it is asked under another than ours. */
static struct cushim_object *find_outsider(const void *address)
{
    static pthread_mutex_t asking = PTHREAD_MUTEX_INITIALIZER;
    cushim_check_lock(&asking);
    struct cushim_allocation registered;
    bool is_registered = cushim_heap_find(address, &registered);
    const struct cushim_variable *variable = cushim_variable_by_address(address);

    cushim_check_lock(&objects.lock);
    struct cushim_object *object = known_outsider(address);
    /* Each tenant has its own contents at a variable's one address, so only with one can they race. */
    if (!object && variable)
        object = add_outsider(
            &(struct cushim_object){
                .start = variable->address, variable->size, .kind = CUSHIM_OBJECT_VARIABLE, .name = variable->name},
            cushim_gpu_count() == 1 && !cushim_tenants_share());
    if (!object && is_registered)
        object = add_outsider(&(struct cushim_object){.start = registered.address, .bytes = registered.bytes}, true);
    cushim_check_unlock(&objects.lock);
    cushim_check_unlock(&asking);
    return object;
}

struct cushim_object *cushim_object_find(const void *address)
{
    static __thread struct cushim_object *cache[CACHED_OBJECTS];
    static __thread unsigned oldest;
    struct cushim_object *object = cushim_arena_find(address);
    for (unsigned i = 0; !object && i < CACHED_OBJECTS; i++)
        object = holds(cache[i], address) ? cache[i] : NULL;
    if (!object && (object = find_outsider(address)))
        cache[oldest++ % CACHED_OBJECTS] = object;
    return object;
}

/* kernel_heap.c: a segregated-fit allocator with boundary tags. Free neighbours merge at once. */
#include "emu/core/memory/kernel_heap.h"

#include "emu/core/memory/storage.h"
#include "emu/core/os/settings.h"
#include "emu/support/arithmetic.h"

#include <pthread.h>
#include <sys/queue.h>

/* Kernels overrun their allocations and a GPU lets them, so each is followed by some slack, and the tags are checked
 * before they are trusted. There is slack in front too: for a class with its own operator new[], nvcc's code stores the
 * count of elements there. */
enum { GRAIN = 16, SLACK_BYTES = 16, BIN_COUNT = 33, FITS_TRIED = 8 };

struct piece {
    uint32_t grains, previous_grains; /* of this piece and the one below it, tags included */
    uint64_t seal;                    /* its address, mixed with its state */
    LIST_ENTRY(piece) link;           /* in its bin while it is free; otherwise the slack in front */
};

enum state { FREE = 1, USED = 2 };

struct heap {
    struct cushim_storage storage;
    char *start;
    size_t bytes;
    LIST_HEAD(, piece) bins[BIN_COUNT]; /* by the bit length of `grains` */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread volatile bool holds_lock;
static struct heap heaps[CUSHIM_MAX_DEVICES];

static void lock_heaps(void)
{
    pthread_mutex_lock(&lock);
    holds_lock = true;
}

void cushim_kernel_heap_unlock(void)
{
    if (holds_lock)
        pthread_mutex_unlock(&lock);
    holds_lock = false;
}

static uint64_t seal_for(const struct piece *piece, enum state state)
{
    return scramble((uintptr_t)piece + state);
}

static bool is_piece(const struct heap *heap, const struct piece *piece, enum state state)
{
    uintptr_t offset = (uintptr_t)piece - (uintptr_t)heap->start;
    return offset < heap->bytes && offset % GRAIN == 0 && piece->seal == seal_for(piece, state);
}

static struct piece *move(struct piece *piece, int64_t grains)
{
    return (struct piece *)((char *)piece + grains * GRAIN);
}

static unsigned bin_of(uint32_t grains)
{
    return 32 - (unsigned)__builtin_clz(grains);
}

static void set_piece(struct piece *piece, uint32_t grains, enum state state)
{
    piece->grains = grains;
    piece->seal = seal_for(piece, state);
    move(piece, grains)->previous_grains = grains;
}

static void add_free(struct heap *heap, struct piece *piece, uint32_t grains)
{
    set_piece(piece, grains, FREE);
    LIST_INSERT_HEAD(&heap->bins[bin_of(grains)], piece, link);
}

static bool create(struct heap *heap, int device, size_t bytes)
{
    uint32_t grains = (uint32_t)smaller(larger(bytes, 4 * KIB) / GRAIN, UINT32_MAX);
    bytes = (size_t)grains * GRAIN;
    /* The last piece writes its size into a tag past the end. Only large storage is sure to hold no old tags. */
    struct cushim_storage storage;
    if (!cushim_storage_acquire(&storage, device, CUSHIM_ZONE_DEVICE, larger(bytes + GRAIN, CUSHIM_GRANULE_BYTES)))
        return false;
    void *start = storage.address;
    *heap = (struct heap){.storage = storage, .start = start, .bytes = bytes};
    add_free(heap, start, grains);
    return true;
}

static struct piece *first_fit(struct piece *piece, uint32_t grains, size_t tries)
{
    for (; piece && tries; piece = LIST_NEXT(piece, link), tries--)
        if (piece->grains >= grains)
            return piece;
    return NULL;
}

static struct piece *find_free(struct heap *heap, uint32_t grains)
{
    unsigned own_bin = bin_of(grains);
    struct piece *piece = NULL;
    for (unsigned bin = own_bin; !piece && bin < BIN_COUNT; bin++)
        piece = first_fit(LIST_FIRST(&heap->bins[bin]), grains, FITS_TRIED);
    return piece ? piece : first_fit(LIST_FIRST(&heap->bins[own_bin]), grains, SIZE_MAX);
}

static void *allocate(struct heap *heap, size_t bytes)
{
    size_t overhead = sizeof(struct piece) + SLACK_BYTES;
    if (bytes > heap->bytes - overhead)
        return NULL;
    uint32_t grains = (uint32_t)divide_up(bytes + overhead, GRAIN);
    struct piece *piece = find_free(heap, grains);
    if (!piece)
        return NULL;
    LIST_REMOVE(piece, link);
    uint32_t spare = piece->grains - grains;
    if (spare >= sizeof *piece / GRAIN)
        add_free(heap, move(piece, grains), spare);
    else
        grains += spare;
    set_piece(piece, grains, USED);
    return piece + 1;
}

void *cushim_kernel_heap_allocate(int device, size_t heap_bytes, size_t bytes)
{
    struct heap *heap = &heaps[device];
    lock_heaps();
    bool exists = heap->start || create(heap, device, heap_bytes);
    void *address = exists ? allocate(heap, bytes) : NULL;
    cushim_kernel_heap_unlock();
    return address;
}

static void release(struct heap *heap, struct piece *piece)
{
    uint32_t grains = piece->grains;
    struct piece *above = move(piece, grains);
    struct piece *below = move(piece, -(int64_t)piece->previous_grains);
    piece->seal = 0;
    if (is_piece(heap, above, FREE)) {
        LIST_REMOVE(above, link);
        grains += above->grains;
        above->seal = 0;
    }
    if (is_piece(heap, below, FREE)) {
        LIST_REMOVE(below, link);
        grains += below->grains;
        piece = below;
    }
    add_free(heap, piece, grains);
}

bool cushim_kernel_heap_free(int device, void *address)
{
    struct piece *piece = (struct piece *)address - 1;
    lock_heaps();
    bool is_live = is_piece(&heaps[device], piece, USED);
    if (is_live)
        release(&heaps[device], piece);
    cushim_kernel_heap_unlock();
    return is_live;
}

bool cushim_kernel_heap_exists(int device)
{
    lock_heaps();
    bool exists = heaps[device].start;
    cushim_kernel_heap_unlock();
    return exists;
}

void cushim_kernel_heap_reset(int device)
{
    lock_heaps();
    if (heaps[device].start)
        cushim_storage_release(&heaps[device].storage);
    heaps[device] = (struct heap){.start = NULL};
    cushim_kernel_heap_unlock();
}

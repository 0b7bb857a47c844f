/* kernel_heap.c: a segregated-fit allocator with boundary tags. Free neighbours merge at once. */
#include "emu/core/kernel_heap.h"

#include "emu/core/arithmetic.h"
#include "emu/core/gpu.h"
#include "emu/core/settings.h"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/queue.h>

/* Kernels overrun their allocations and a GPU lets them, so each is followed by some slack, and the tags are checked
 * before they are trusted. */
enum { GRAIN = 16, SLACK_BYTES = 16, BIN_COUNT = 33, FITS_TRIED = 8 };

struct piece {
    uint32_t grains, previous_grains; /* of this piece and the one below it, tags included */
    uint64_t seal;                    /* its address, mixed with its state */
    LIST_ENTRY(piece) link;           /* in its bin while it is free; otherwise the caller's first bytes */
};

enum state { FREE = 1, USED = 2 };

struct arena {
    char *start;
    size_t bytes;
    LIST_HEAD(, piece) bins[BIN_COUNT]; /* by the bit length of `grains` */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static __thread volatile bool holds_lock;
static struct arena arenas[CUSHIM_MAX_DEVICES];

static void lock_arenas(void)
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

static bool is_piece(const struct arena *arena, const struct piece *piece, enum state state)
{
    uintptr_t offset = (uintptr_t)piece - (uintptr_t)arena->start;
    return offset < arena->bytes && offset % GRAIN == 0 && piece->seal == seal_for(piece, state);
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

static void add_free(struct arena *arena, struct piece *piece, uint32_t grains)
{
    set_piece(piece, grains, FREE);
    LIST_INSERT_HEAD(&arena->bins[bin_of(grains)], piece, link);
}

static bool create(struct arena *arena, size_t bytes)
{
    uint32_t grains = (uint32_t)smaller(larger(bytes, 4 * KIB) / GRAIN, UINT32_MAX);
    bytes = (size_t)grains * GRAIN;
    /* The last piece writes its size into a tag past the end. */
    void *start = mmap(NULL, bytes + GRAIN, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
        return false;
    *arena = (struct arena){.start = start, .bytes = bytes};
    add_free(arena, start, grains);
    return true;
}

static struct piece *first_fit(struct piece *piece, uint32_t grains, size_t tries)
{
    for (; piece && tries; piece = LIST_NEXT(piece, link), tries--)
        if (piece->grains >= grains)
            return piece;
    return NULL;
}

static struct piece *find_free(struct arena *arena, uint32_t grains)
{
    unsigned own_bin = bin_of(grains);
    struct piece *piece = NULL;
    for (unsigned bin = own_bin; !piece && bin < BIN_COUNT; bin++)
        piece = first_fit(LIST_FIRST(&arena->bins[bin]), grains, FITS_TRIED);
    return piece ? piece : first_fit(LIST_FIRST(&arena->bins[own_bin]), grains, SIZE_MAX);
}

static void *allocate(struct arena *arena, size_t bytes)
{
    size_t overhead = offsetof(struct piece, link) + SLACK_BYTES;
    if (bytes > arena->bytes - overhead)
        return NULL;
    uint32_t grains = (uint32_t)divide_up(bytes + overhead, GRAIN);
    struct piece *piece = find_free(arena, grains);
    if (!piece)
        return NULL;
    LIST_REMOVE(piece, link);
    uint32_t spare = piece->grains - grains;
    if (spare >= sizeof *piece / GRAIN)
        add_free(arena, move(piece, grains), spare);
    else
        grains += spare;
    set_piece(piece, grains, USED);
    piece->link.le_next = NULL; /* so that fresh memory reads as zero */
    piece->link.le_prev = NULL;
    return &piece->link;
}

void *cushim_kernel_heap_allocate(int device, size_t bytes)
{
    struct arena *arena = &arenas[device];
    lock_arenas();
    bool exists = arena->start || create(arena, cushim_gpu_limit(device, CUSHIM_LIMIT_HEAP_BYTES));
    void *address = exists ? allocate(arena, bytes) : NULL;
    cushim_kernel_heap_unlock();
    return address;
}

static void release(struct arena *arena, struct piece *piece)
{
    uint32_t grains = piece->grains;
    struct piece *above = move(piece, grains);
    struct piece *below = move(piece, -(int64_t)piece->previous_grains);
    piece->seal = 0;
    if (is_piece(arena, above, FREE)) {
        LIST_REMOVE(above, link);
        grains += above->grains;
        above->seal = 0;
    }
    if (is_piece(arena, below, FREE)) {
        LIST_REMOVE(below, link);
        grains += below->grains;
        piece = below;
    }
    add_free(arena, piece, grains);
}

bool cushim_kernel_heap_free(int device, void *address)
{
    struct piece *piece = (struct piece *)((char *)address - offsetof(struct piece, link));
    lock_arenas();
    bool is_live = is_piece(&arenas[device], piece, USED);
    if (is_live)
        release(&arenas[device], piece);
    cushim_kernel_heap_unlock();
    return is_live;
}

bool cushim_kernel_heap_exists(int device)
{
    lock_arenas();
    bool exists = arenas[device].start;
    cushim_kernel_heap_unlock();
    return exists;
}

void cushim_kernel_heap_reset(int device)
{
    lock_arenas();
    if (arenas[device].start)
        munmap(arenas[device].start, arenas[device].bytes + GRAIN);
    arenas[device] = (struct arena){.start = NULL};
    cushim_kernel_heap_unlock();
}

/* access.c: the checks on each load, store, atomic and copy in a kernel. */
#include "emu/check/access.h"

#include "emu/check/bounds.h"
#include "emu/check/describe.h"
#include "emu/check/race.h"
#include "emu/check/written.h"

#include <string.h>

enum { WIDEST_SCALAR_BYTES = 128 };

/* An access that is not valid goes here instead, and reads zeros. */
static struct cushim_checked diverted(void)
{
    static __thread _Alignas(WIDEST_SCALAR_BYTES) char nowhere[WIDEST_SCALAR_BYTES];
    return (struct cushim_checked){memset(nowhere, 0, sizeof nowhere), NULL};
}

__attribute__((cold)) static void report_misaligned(struct cushim_site *site, const char *address)
{
    const struct cushim_object *object = cushim_arena_find(address);
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_MISALIGNED, site, false);
    if (!finding)
        return;
    cushim_finding_state(finding, "an access that needs %u-byte alignment is %u bytes past such a boundary",
                         site->alignment, (unsigned)((uintptr_t)address % site->alignment));
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding,
                          "pad rows and offsets to a multiple of the type's alignment, or access narrower elements");
}

/* A volatile write is a flag only if a fence came before it; otherwise it is data, and volatile orders nothing. */
static inline uint32_t cell_flags(uint32_t flags, const struct cushim_checked_thread *thread)
{
    bool writes = flags & CUSHIM_ACCESS_WRITES;
    bool is_strong = flags & (CUSHIM_ACCESS_ATOMIC | CUSHIM_ACCESS_SEEDS_SWAP) ||
                     (flags & CUSHIM_ACCESS_VOLATILE && (!writes || thread->fenced[CUSHIM_SCOPE_BLOCK]));
    return (writes ? CUSHIM_CELL_WRITES : 0) | (is_strong ? CUSHIM_CELL_STRONG : 0);
}

static inline void check_races(struct cushim_site *site, const char *address, const struct cushim_target *target,
                               uint64_t bytes, bool changes_nothing)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    if (!target->shadow.cells || (!target->is_shared && !block->job->count))
        return;
    uint32_t rank = cushim_current_thread->rank;
    const struct cushim_checked_thread *thread = &block->threads[rank];
    struct cushim_touch touch = {
        .site = site,
        .job = block->job,
        .address = address,
        .cell = cushim_cell(site, block->first + rank, thread->clock, cell_flags(site->flags, thread)),
        .is_shared = target->is_shared,
        .changes_nothing = changes_nothing,
    };
    CUSHIM_FOR_EACH_WORD (word, target->offset, bytes)
        cushim_race_check(&target->shadow.cells[word * CUSHIM_CELLS_PER_WORD], &touch,
                          cushim_bytes_in_word(word, target->offset, bytes));
}

static inline struct cushim_target check_place(struct cushim_site *site, struct cushim_pointer pointer, uint64_t bytes)
{
    struct cushim_target target = cushim_locate(site, pointer, bytes);
    if ((uintptr_t)pointer.address & (site->alignment - 1) && target.is_valid)
        report_misaligned(site, pointer.address);
    return target;
}

/* An integer may hold a struct with padding, so only a value with no written byte at all is tainted. */
static inline bool is_unwritten(const char *address, const struct cushim_target *target, uint64_t bytes)
{
    if (!target->shadow.written)
        return false;
    CUSHIM_FOR_EACH_WORD (word, target->offset, bytes)
        if (__atomic_load_n(&target->shadow.written[word], __ATOMIC_RELAXED) &
            cushim_bytes_in_word(word, target->offset, bytes))
            return false;
    for (uint64_t i = 0; i < bytes; i++)
        if (address[i])
            return false;
    return true;
}

static struct cushim_unwritten_read *unwritten_read_of(const struct cushim_site *site)
{
    struct cushim_checked_block *block = cushim_checked_block;
    return &block->unwritten_reads[(uintptr_t)site % (sizeof block->unwritten_reads / sizeof *block->unwritten_reads)];
}

/* A taint is only a site, so the address is kept aside for the report. */
static cushim_taint taint_from(struct cushim_site *site, const char *address)
{
    *unwritten_read_of(site) = (struct cushim_unwritten_read){site, address};
    return site;
}

struct cushim_checked cushim_check_read_slowly(struct cushim_site *site, char *address, const char *root,
                                               uint64_t extent)
{
    struct cushim_target target = check_place(site, (struct cushim_pointer){address, root, extent}, site->bytes);
    if (!target.is_valid)
        return diverted();
    check_races(site, address, &target, site->bytes, false);
    return (struct cushim_checked){address,
                                   is_unwritten(address, &target, site->bytes) ? taint_from(site, address) : NULL};
}

struct cushim_checked cushim_check_write_slowly(struct cushim_site *site, char *address, const char *root,
                                                uint64_t extent, uint64_t value, cushim_taint taint)
{
    struct cushim_target target = check_place(site, (struct cushim_pointer){address, root, extent}, site->bytes);
    if (!target.is_valid)
        return diverted();
    if (site->flags & CUSHIM_ACCESS_READS && is_unwritten(address, &target, site->bytes))
        cushim_check_use(site, taint_from(site, address));
    /* Threads that all store one value, as to a "found" flag, agree whatever their order. */
    uint64_t old = 0;
    if (site->flags & CUSHIM_ACCESS_HAS_VALUE)
        memcpy(&old, address, site->bytes);
    check_races(site, address, &target, site->bytes, site->flags & CUSHIM_ACCESS_HAS_VALUE && old == value);

    bool is_written = !taint || taint->flags & CUSHIM_SITE_IS_SHUFFLE;
    if (target.shadow.written)
        CUSHIM_FOR_EACH_WORD (word, target.offset, site->bytes)
            cushim_mark_word(&target.shadow.written[word], cushim_bytes_in_word(word, target.offset, site->bytes),
                             is_written);
    return (struct cushim_checked){address, NULL};
}

void cushim_check_copy(struct cushim_site *sites, char *to, const char *to_root, uint64_t to_extent, char *from,
                       const char *from_root, uint64_t from_extent, uint64_t bytes)
{
    if (!bytes)
        return;
    struct cushim_target source = check_place(&sites[1], (struct cushim_pointer){from, from_root, from_extent}, bytes);
    struct cushim_target target = check_place(&sites[0], (struct cushim_pointer){to, to_root, to_extent}, bytes);
    if (source.is_valid)
        check_races(&sites[1], from, &source, bytes, false);
    if (!target.is_valid)
        return;
    check_races(&sites[0], to, &target, bytes, source.is_valid && memcmp(to, from, bytes) == 0);
    cushim_copy_written(target.shadow.written, target.offset, source.shadow.written, source.offset, bytes);
    if (source.is_valid)
        memmove(to, from, bytes);
    else
        memset(to, 0, bytes);
}

void cushim_check_fill(struct cushim_site *site, char *to, const char *root, uint64_t extent, uint32_t byte,
                       uint64_t bytes)
{
    struct cushim_target target = bytes ? check_place(site, (struct cushim_pointer){to, root, extent}, bytes)
                                        : (struct cushim_target){.is_valid = false};
    if (!target.is_valid)
        return;
    check_races(site, to, &target, bytes, to[0] == (char)byte && memcmp(to, to + 1, bytes - 1) == 0);
    cushim_mark_written(target.shadow.written, target.offset, bytes);
    memset(to, (int)byte, bytes);
}

static void report_absent_lane(struct cushim_site *use, struct cushim_site *shuffle)
{
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_WARP_MASK, shuffle, false);
    if (!finding)
        return;
    cushim_finding_state(finding, "the shuffle reads a lane that takes no part in it, and that value is used");
    cushim_finding_relate(finding, use, "used here");
    cushim_finding_advise(
        finding, "keep all lanes alive with a neutral value, or use the result only if its lane is in the mask");
}

void cushim_check_use(struct cushim_site *site, cushim_taint taint)
{
    if (taint->flags & CUSHIM_SITE_IS_SHUFFLE) {
        report_absent_lane(site, taint);
        return;
    }
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_UNINITIALIZED, site, false);
    if (!finding)
        return;
    char text[CUSHIM_DESCRIPTION_BYTES];
    const struct cushim_unwritten_read *read = unwritten_read_of(taint);
    const struct cushim_object *object = read->site == taint ? cushim_arena_find(read->address) : NULL;
    cushim_finding_state(finding, "a value from %s is used, which nothing has written",
                         read->site == taint || taint->object ? cushim_describe_memory(taint, object, text) : "memory");
    if (taint->line != site->line)
        cushim_finding_relate(finding, taint, "it was read here");
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding, "write it first: cudaMalloc and __shared__ clear nothing, and copies count bytes");
}

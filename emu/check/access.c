/* access.c: the checks on each load, store, atomic and copy in a kernel. */
#include "emu/check/access.h"

#include "emu/check/bounds.h"
#include "emu/check/describe.h"
#include "emu/check/fences.h"
#include "emu/check/race.h"
#include "emu/check/written.h"
#include "emu/support/arithmetic.h"
#include "emu/support/list.h"

#include <string.h>

/* An access that is not valid goes here instead, and reads zeros. */
static char *diverted(void)
{
    struct cushim_checked_block *block = cushim_checked_block;
    return memset(block->nowhere[block->rank % CUSHIM_WARP_SIZE], 0, sizeof *block->nowhere);
}

__attribute__((cold)) static void report_misaligned(struct cushim_site *site, const char *address)
{
    const struct cushim_object *object = cushim_arena_find(address);
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_MISALIGNED, site);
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
    bool writes = flags & CUSHIM_SITE_WRITES;
    bool is_strong = flags & (CUSHIM_SITE_ATOMIC | CUSHIM_SITE_SEEDS_SWAP) ||
                     (flags & CUSHIM_SITE_VOLATILE && (!writes || thread->fenced[CUSHIM_SCOPE_BLOCK]));
    return (writes ? CUSHIM_CELL_WRITES : 0) | (is_strong ? CUSHIM_CELL_STRONG : 0);
}

static inline void check_races(struct cushim_site *site, const char *address, const struct cushim_target *target,
                               uint64_t bytes, bool changes_nothing)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    if (!target->shadow.cells || (!target->is_shared && !block->job->count))
        return;
    uint32_t rank = block->rank;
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

static inline struct cushim_target locate_aligned(struct cushim_site *site, struct cushim_pointer pointer,
                                                  uint64_t bytes)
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
    return &block->unwritten_reads[(uintptr_t)site % COUNT_OF(block->unwritten_reads)];
}

/* A taint is only a site, so the address is kept aside for the report. */
static struct cushim_site *taint_from(struct cushim_site *site, const char *address)
{
    *unwritten_read_of(site) = (struct cushim_unwritten_read){site, address};
    return site;
}

/* An event comes before any of its lanes has stored, so memory does not yet show what an earlier lane will put at the
 * same address. Returns that lane's value, or null. */
static const uint64_t *pending_value(const char *address)
{
    const struct cushim_checked_block *block = cushim_checked_block;
    const struct cushim_event *event = block->event;
    const uint64_t *value = NULL;
    FOR_EACH_BIT (lane, event ? event->lanes & ((UINT32_C(1) << block->rank % CUSHIM_WARP_SIZE) - 1) : 0)
        if (event->addresses[lane] == address)
            value = &event->values[lane];
    return value;
}

static struct cushim_answer check_load(struct cushim_site *site, struct cushim_pointer pointer)
{
    struct cushim_target target = locate_aligned(site, pointer, site->bytes);
    if (!target.is_valid)
        return (struct cushim_answer){diverted(), 0};
    check_races(site, pointer.address, &target, site->bytes, false);
    bool is_tainted = is_unwritten(pointer.address, &target, site->bytes);
    return (struct cushim_answer){pointer.address, is_tainted ? (uintptr_t)taint_from(site, pointer.address) : 0};
}

/* Threads that all store one value, as to a "found" flag, agree whatever their order. */
static bool stores_the_same(const struct cushim_site *site, const char *address, uint64_t value)
{
    if (!(site->flags & CUSHIM_SITE_HAS_VALUE))
        return false;
    const uint64_t *pending = pending_value(address);
    return memcmp(pending ? (const char *)pending : address, &value, site->bytes) == 0;
}

/* Returns where to store. An atomic that also reads counts as a store. */
static char *check_store(struct cushim_site *site, struct cushim_pointer pointer, uint64_t value,
                         const struct cushim_site *taint)
{
    char *address = pointer.address;
    struct cushim_target target = locate_aligned(site, pointer, site->bytes);
    if (!target.is_valid)
        return diverted();
    if (site->flags & CUSHIM_SITE_READS && is_unwritten(address, &target, site->bytes))
        cushim_check_use(site, taint_from(site, address));
    check_races(site, address, &target, site->bytes, stores_the_same(site, address, value));

    bool is_written = !taint || taint->flags & CUSHIM_SITE_SHUFFLE;
    if (target.shadow.written)
        CUSHIM_FOR_EACH_WORD (word, target.offset, site->bytes)
            cushim_mark_word(&target.shadow.written[word], cushim_bytes_in_word(word, target.offset, site->bytes),
                             is_written);
    if (site->flags & (CUSHIM_SITE_ATOMIC | CUSHIM_SITE_VOLATILE))
        cushim_fences_release(address);
    return address;
}

/* Each of these three returns whether the code may go ahead. */

static bool check_source(struct cushim_site *site, struct cushim_pointer pointer, uint64_t bytes)
{
    struct cushim_target source = locate_aligned(site, pointer, bytes);
    if (source.is_valid)
        check_races(site, pointer.address, &source, bytes, false);
    return source.is_valid;
}

/* `from` is null if the source was not valid, and then reads as zeros. */
static bool check_copy(struct cushim_site *site, struct cushim_pointer to, char *from, uint64_t bytes)
{
    struct cushim_target target = locate_aligned(site, to, bytes), source = {.is_valid = false};
    if (!target.is_valid)
        return false;
    if (from)
        source = cushim_locate(site, (struct cushim_pointer){from, from, CUSHIM_EXTENT_UNKNOWN}, bytes);
    const uint64_t *pending = pending_value(to.address);
    const char *old = pending && *pending ? (const char *)(uintptr_t)*pending : to.address;
    check_races(site, to.address, &target, bytes, from && memcmp(old, from, bytes) == 0);
    cushim_copy_written(target.shadow.written, target.offset, source.shadow.written, source.offset, bytes);
    if (!from)
        memset(to.address, 0, bytes);
    return from;
}

static bool check_fill(struct cushim_site *site, struct cushim_pointer to, uint64_t byte, uint64_t bytes)
{
    struct cushim_target target = locate_aligned(site, to, bytes);
    if (!target.is_valid)
        return false;
    const uint64_t *pending = pending_value(to.address);
    check_races(site, to.address, &target, bytes,
                pending ? *pending == byte
                        : *to.address == (char)byte && memcmp(to.address, to.address + 1, bytes - 1) == 0);
    cushim_mark_written(target.shadow.written, target.offset, bytes);
    return true;
}

struct cushim_answer cushim_check_access(struct cushim_site *site, char *address, const char *root, uint64_t extent,
                                         uint64_t value, uint64_t operand)
{
    struct cushim_pointer pointer = {address, root, extent};
    if (!(site->flags & (CUSHIM_SITE_BULK | CUSHIM_SITE_WRITES)))
        return check_load(site, pointer);
    if (!(site->flags & CUSHIM_SITE_BULK)) {
        uintptr_t taint = site->action == CUSHIM_ACTION_STORE ? operand : 0;
        return (struct cushim_answer){check_store(site, pointer, value, (struct cushim_site *)taint), operand};
    }
    if (!operand)
        return (struct cushim_answer){address, 0};
    if (site->flags & CUSHIM_SITE_READS)
        return (struct cushim_answer){check_source(site, pointer, operand) ? address : NULL, operand};
    bool goes_ahead = site->flags & CUSHIM_SITE_FILLS ? check_fill(site, pointer, value, operand)
                                                      : check_copy(site, pointer, (char *)(uintptr_t)value, operand);
    return (struct cushim_answer){address, goes_ahead ? operand : 0};
}

static void report_absent_lane(struct cushim_site *use, struct cushim_site *shuffle)
{
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_WARP_MASK, shuffle);
    if (!finding)
        return;
    cushim_finding_state(finding, "the shuffle reads a lane that takes no part in it, and that value is used");
    cushim_finding_relate(finding, use->place, "used here");
    cushim_finding_advise(
        finding, "keep all lanes alive with a neutral value, or use the result only if its lane is in the mask");
}

void cushim_check_use(struct cushim_site *site, struct cushim_site *taint)
{
    if (taint->flags & CUSHIM_SITE_SHUFFLE) {
        report_absent_lane(site, taint);
        return;
    }
    struct cushim_finding *finding = cushim_finding_begin(CUSHIM_KIND_UNINITIALIZED, site);
    if (!finding)
        return;
    char text[CUSHIM_DESCRIPTION_BYTES];
    const struct cushim_unwritten_read *read = unwritten_read_of(taint);
    const struct cushim_object *object = read->site == taint ? cushim_arena_find(read->address) : NULL;
    cushim_finding_state(finding, "a value from %s is used, which nothing has written",
                         read->site == taint || taint->object ? cushim_describe_memory(taint, object, text) : "memory");
    if (taint->place->line != site->place->line)
        cushim_finding_relate(finding, taint->place, "it was read here");
    cushim_relate_object(finding, object);
    cushim_finding_advise(finding, "write it first: cudaMalloc and __shared__ clear nothing, and copies count bytes");
}

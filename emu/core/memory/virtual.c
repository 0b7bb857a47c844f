/* virtual.c: backings are stretches of one file in memory, unless they are shareable. A mapping's pages allow what its
 * rights allow to anyone, so the CPU catches the rest. */
#include "emu/core/memory/virtual.h"

#include "emu/core/memory/heap.h"
#include "emu/core/memory/protection.h"
#include "emu/core/os/files.h"
#include "emu/core/os/pages.h"
#include "emu/core/os/settings.h"
#include "emu/support/arithmetic.h"
#include "emu/support/ranges.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

_Static_assert((int)CUSHIM_MAX_DEVICES <= CUSHIM_HOST_RIGHTS_BIT, "each device needs a bit");

struct mapping {
    struct cushim_range range;
    struct cushim_backing *backing;
    struct cushim_rights rights;
    uint64_t serial;
};

/* Follows the pages in a shareable backing's file. */
struct label {
    uint64_t mark;
    uint32_t device, is_on_host;
};

#define LABEL_MARK UINT64_C(0x316d6968737563) /* "cushim1" */

static struct {
    pthread_mutex_t lock; /* guards the sets, and the rights of mappings */
    struct cushim_ranges reservations, mappings;
    _Atomic size_t reservation_count;
    _Atomic uint64_t last_serial;
    struct cushim_page_file file;
    bool is_forked;
} space = {.lock = PTHREAD_MUTEX_INITIALIZER, .file.number = -1};

static void lock_space(void)
{
    pthread_mutex_lock(&space.lock);
}

static void unlock_space(void)
{
    pthread_mutex_unlock(&space.lock);
}

static char *start_of(const struct cushim_range *range)
{
    return (char *)range->start;
}

static struct cushim_reach reach_of(const struct cushim_range *range)
{
    return (struct cushim_reach){range->start, range->end - range->start};
}

/* Pages */

static bool is_kept_from_host(const struct mapping *mapping)
{
    return mapping->rights.writers && !(mapping->rights.readers >> CUSHIM_HOST_RIGHTS_BIT);
}

static bool map_pages(const struct mapping *mapping)
{
    char *start = start_of(&mapping->range);
    size_t bytes = mapping->backing->bytes;
    if (!mapping->rights.readers)
        return cushim_pages_reserve(start, bytes);
    return cushim_page_file_map(mapping->backing->file, mapping->backing->offset, start, bytes, mapping->rights.writers,
                                !space.is_forked);
}

/* A child, such as the one in which a kernel's twin runs, must not change its parent's memory. */
static void unshare_in_child(void)
{
    space.is_forked = true;
    for (const struct mapping *each = cushim_ranges_next(&space.mappings, NULL); each;
         each = cushim_ranges_next(&space.mappings, start_of(&each->range)))
        map_pages(each);
    unlock_space();
}

static void watch_forks(void)
{
    pthread_atfork(lock_space, unlock_space, unshare_in_child);
}

static bool can_share(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    return !space.is_forked;
}

static bool add_to_file(struct cushim_backing *backing, struct cushim_page_file *file)
{
    if (!cushim_page_file_grow(file->number, file->bytes + backing->bytes))
        return false;
    backing->file = file->number;
    backing->offset = file->bytes;
    file->bytes += backing->bytes;
    return true;
}

static bool add_to_common_file(struct cushim_backing *backing)
{
    if (space.file.number < 0)
        space.file.number = cushim_memory_file(NULL, 0);
    return add_to_file(backing, &space.file);
}

static bool create_own_file(struct cushim_backing *backing)
{
    const struct label label = {LABEL_MARK, backing->device, backing->is_on_host};
    backing->file = cushim_memory_file(NULL, 0);
    if (pwrite(backing->file, &label, sizeof label, (off_t)backing->bytes) == sizeof label)
        return true;
    close(backing->file);
    return false;
}

static bool find_pages(struct cushim_backing *backing, struct cushim_page_file *file)
{
    if (file)
        return add_to_file(backing, file);
    return backing->is_shareable ? create_own_file(backing) : add_to_common_file(backing);
}

bool cushim_backing_create(struct cushim_backing *backing, struct cushim_page_file *file)
{
    if (backing->is_on_host ? backing->bytes > 256 * GIB : !cushim_heap_charge(backing->device, backing->bytes))
        return false;
    if (can_share() && find_pages(backing, file))
        return true;
    if (!backing->is_on_host)
        cushim_heap_refund(backing->device, backing->bytes);
    return false;
}

bool cushim_backing_import(struct cushim_backing *backing, int file)
{
    struct stat status;
    struct label label;
    if (fstat(file, &status) != 0 || status.st_size % CUSHIM_GRANULE_BYTES != sizeof label)
        return false;
    size_t bytes = status.st_size - sizeof label;
    if (pread(file, &label, sizeof label, (off_t)bytes) != sizeof label || label.mark != LABEL_MARK ||
        label.device >= cushim_settings()->devices || !can_share())
        return false;
    *backing = (struct cushim_backing){bytes,
                                       (int)label.device,
                                       label.is_on_host,
                                       .is_shareable = true,
                                       .is_imported = true,
                                       .file = cushim_file_duplicate(file)};
    return backing->file >= 0;
}

void cushim_backing_destroy(const struct cushim_backing *backing)
{
    if (backing->is_shareable)
        close(backing->file);
    else if (!space.is_forked && !backing->is_imported)
        cushim_page_file_discard(backing->file, backing->offset, backing->bytes);
    if (!backing->is_on_host && !backing->is_imported)
        cushim_heap_refund(backing->device, backing->bytes);
}

/* Searches */

bool cushim_virtual_find(const void *address, struct cushim_virtual *found)
{
    if (!space.reservation_count)
        return false;
    lock_space();
    const struct cushim_range *reservation = cushim_ranges_find(&space.reservations, address);
    const struct mapping *mapping = reservation ? cushim_ranges_find(&space.mappings, address) : NULL;
    if (mapping)
        *found = (struct cushim_virtual){reach_of(reservation), reach_of(&mapping->range), mapping->backing,
                                         mapping->rights, mapping->serial};
    else if (reservation)
        *found = (struct cushim_virtual){.reservation = reach_of(reservation)};
    unlock_space();
    return reservation;
}

bool cushim_virtual_allows(const void *start, size_t bytes, bool writes)
{
    struct cushim_virtual found;
    for (uintptr_t at = (uintptr_t)start; at - (uintptr_t)start < bytes; at = found.mapping.start + found.mapping.bytes)
        if (!cushim_virtual_find((void *)at, &found) || !(writes ? found.rights.writers : found.rights.readers))
            return false;
    return true;
}

/* Changes */

static void add(struct cushim_ranges *set, struct cushim_range *range, const char *start, size_t bytes)
{
    lock_space();
    cushim_ranges_add(set, range, start, bytes);
    unlock_space();
}

static void *take_out(struct cushim_ranges *set, const char *start)
{
    lock_space();
    struct cushim_range *range = cushim_ranges_find(set, start);
    cushim_ranges_remove(set, range);
    unlock_space();
    return range;
}

char *cushim_virtual_reserve(size_t bytes, size_t alignment, char *hint)
{
    struct cushim_range *reservation = malloc(sizeof *reservation);
    char *start = reservation ? cushim_storage_reserve(bytes, alignment, hint) : NULL;
    if (!start) {
        free(reservation);
        return NULL;
    }
    add(&space.reservations, reservation, start, bytes);
    space.reservation_count++;
    return start;
}

void cushim_virtual_unreserve(char *start)
{
    struct cushim_range *reservation = take_out(&space.reservations, start);
    space.reservation_count--;
    cushim_storage_unreserve(start, reach_of(reservation).bytes);
    free(reservation);
}

bool cushim_virtual_map(char *start, struct cushim_backing *backing)
{
    struct mapping *mapping = malloc(sizeof *mapping);
    if (!mapping)
        return false;
    *mapping = (struct mapping){.backing = backing, .serial = ++space.last_serial};
    add(&space.mappings, &mapping->range, start, backing->bytes);
    return true;
}

bool cushim_virtual_set_rights(char *start, struct cushim_rights rights)
{
    lock_space();
    struct mapping *mapping = cushim_ranges_find(&space.mappings, start), before = *mapping;
    mapping->rights = rights;
    unlock_space();
    if (!rights.readers == !before.rights.readers && !rights.writers == !before.rights.writers &&
        is_kept_from_host(mapping) == is_kept_from_host(&before))
        return true;
    if (is_kept_from_host(&before))
        cushim_protection_remove(start, mapping->backing->bytes);
    return map_pages(mapping) && (!is_kept_from_host(mapping) || cushim_protection_add(start, mapping->backing->bytes));
}

void cushim_virtual_unmap(char *start)
{
    cushim_virtual_set_rights(start, (struct cushim_rights){0, 0});
    free(take_out(&space.mappings, start));
}

char *cushim_virtual_show(struct cushim_backing *backing)
{
    char *start = can_share() ? cushim_storage_reserve(backing->bytes, CUSHIM_GRANULE_BYTES, NULL) : NULL;
    if (!start)
        return NULL;
    unsigned users = 1U << (backing->is_on_host ? CUSHIM_HOST_RIGHTS_BIT : backing->device);
    bool is_mapped = cushim_virtual_map(start, backing);
    if (is_mapped && cushim_virtual_set_rights(start, (struct cushim_rights){users, users}))
        return start;
    if (is_mapped)
        cushim_virtual_unmap(start);
    cushim_storage_unreserve(start, backing->bytes);
    return NULL;
}

void cushim_virtual_hide(char *start, const struct cushim_backing *backing)
{
    cushim_virtual_unmap(start);
    cushim_storage_unreserve(start, backing->bytes);
}

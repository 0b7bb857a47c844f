/* places.c: copies of places, found by the address of the original or by a number. */
#include "emu/check/places.h"

#include "emu/check/lock.h"

#include <search.h>
#include <stdatomic.h>
#include <string.h>

enum { SHARED_NUMBER = (1 << CUSHIM_PLACE_NUMBER_BITS) - 1 };

struct kept {
    struct cushim_place copy;
    const struct cushim_place *original;
    uint32_t number;
};

const struct cushim_place cushim_nowhere = {.file = "cushim", .path = "", .function = ""};

static struct {
    pthread_mutex_t lock; /* guards the tree and the count */
    void *by_original;
    uint32_t count;
    atomic_uint unloads;
} places = {.lock = PTHREAD_MUTEX_INITIALIZER};

static const struct cushim_place *numbered[SHARED_NUMBER + 1];
static __thread unsigned unloads_seen;

static int by_original(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct kept *)a)->original,
              right = (uintptr_t)((const struct kept *)b)->original;
    return (left > right) - (left < right);
}

char *cushim_text_keep(const char *text)
{
    return text ? memcpy(cushim_check_allocate(strlen(text) + 1), text, strlen(text) + 1) : NULL;
}

static struct kept *keep(const struct cushim_place *place)
{
    struct kept **found = tfind(&(struct kept){.original = place}, &places.by_original, by_original);
    if (found)
        return *found;
    struct kept *kept = cushim_check_allocate(sizeof *kept);
    kept->original = place;
    kept->copy = (struct cushim_place){cushim_text_keep(place->file), cushim_text_keep(place->path),
                                       cushim_text_keep(place->function),
                                       place->caller ? &keep(place->caller)->copy : NULL, place->line};
    tsearch(kept, &places.by_original, by_original);
    return kept;
}

const struct cushim_place *cushim_place_keep(const struct cushim_place *place)
{
    cushim_check_lock(&places.lock);
    const struct cushim_place *copy = place ? &keep(place)->copy : NULL;
    cushim_check_unlock(&places.lock);
    return copy;
}

/* If another thread has unloaded a library since this one last asked, the place may have gone with it. */
const struct cushim_place *cushim_place_of_host(void)
{
    if (unloads_seen != places.unloads)
        cushim_check_host_place = NULL;
    unloads_seen = places.unloads;
    return cushim_place_keep(cushim_check_host_place);
}

uint32_t cushim_site_number(struct cushim_site *site)
{
    cushim_check_lock(&places.lock);
    struct kept *kept = keep(site->place);
    if (!kept->number && places.count + 1 < SHARED_NUMBER)
        numbered[kept->number = ++places.count] = &kept->copy;
    uint32_t number = kept->number ? kept->number : SHARED_NUMBER;
    __atomic_store_n(&site->number, number, __ATOMIC_RELAXED);
    cushim_check_unlock(&places.lock);
    return number;
}

const struct cushim_place *cushim_place_numbered(uint32_t number)
{
    return numbered[number];
}

static void leave(void *kept)
{
    (void)kept;
}

void cushim_places_forget(void)
{
    cushim_check_lock(&places.lock);
    tdestroy(places.by_original, leave);
    places.by_original = NULL;
    cushim_check_unlock(&places.lock);
    unloads_seen = ++places.unloads;
    cushim_check_host_place = NULL;
}

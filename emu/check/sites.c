/* sites.c: copies of sites, found by the address of the original. */
#include "emu/check/sites.h"

#include "emu/check/lock.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct pair {
    const struct cushim_site *original;
    struct cushim_site *copy;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the tree */
static void *pairs;
static atomic_uint unloads;
static __thread unsigned unloads_seen;

static int by_original(const void *a, const void *b)
{
    uintptr_t left = (uintptr_t)((const struct pair *)a)->original,
              right = (uintptr_t)((const struct pair *)b)->original;
    return (left > right) - (left < right);
}

char *cushim_text_keep(const char *text)
{
    return text ? memcpy(cushim_check_allocate(strlen(text) + 1), text, strlen(text) + 1) : NULL;
}

static struct cushim_site *copy_of(const struct cushim_site *site)
{
    if (!site)
        return NULL;
    struct pair **found = tfind(&(struct pair){.original = site}, &pairs, by_original);
    if (found)
        return (*found)->copy;
    struct pair *pair = cushim_check_allocate(sizeof *pair);
    *pair = (struct pair){site, cushim_check_allocate(sizeof *site)};
    *pair->copy = (struct cushim_site){
        .file = cushim_text_keep(site->file),
        .path = cushim_text_keep(site->path),
        .function = cushim_text_keep(site->function),
        .caller = copy_of(site->caller),
        .object = cushim_text_keep(site->object),
        .line = site->line,
        .bytes = site->bytes,
        .alignment = site->alignment,
        .flags = site->flags,
    };
    tsearch(pair, &pairs, by_original);
    return pair->copy;
}

struct cushim_site *cushim_site_keep(const struct cushim_site *site)
{
    cushim_check_lock(&lock);
    struct cushim_site *copy = copy_of(site);
    cushim_check_unlock(&lock);
    return copy;
}

/* If another thread has unloaded a library since this one last asked, the site may have gone with it. */
struct cushim_site *cushim_site_of_host(void)
{
    if (unloads_seen != unloads)
        cushim_check_host_site = NULL;
    unloads_seen = unloads;
    return cushim_site_keep(cushim_check_host_site);
}

void cushim_sites_forget(void)
{
    cushim_check_lock(&lock);
    tdestroy(pairs, free);
    pairs = NULL;
    cushim_check_unlock(&lock);
    unloads_seen = ++unloads;
    cushim_check_host_site = NULL;
}

/* printing_reader.c: a second reader beside the checker, which prints what it is told. */
#include "emu/core/exec/readers.h"
#include "emu/support/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>

void print_events(const void *base);

static const char *start;
static uint64_t size;

static void read_event(struct cushim_event *event)
{
    const struct cushim_site *site = event->site;
    const char *kind = site->kind == CUSHIM_EVENT_ACCESS  ? "access"
                       : site->kind == CUSHIM_EVENT_FENCE ? "fence"
                                                          : "arrival";
    printf("%s %u %u %x", kind, site->place->line, event->warp, event->lanes);
    FOR_EACH_BIT (lane, site->kind == CUSHIM_EVENT_ACCESS ? event->lanes : 0)
        if ((uint64_t)(event->addresses[lane] - start) < size)
            printf(" %td", event->addresses[lane] - start);
    putchar('\n');
}

static void collective_ends(const struct cushim_collective *collective)
{
    printf("synced 0 %u %x\n", collective->warp, collective->lanes);
}

static void barrier_opens(const struct cushim_opening *opening)
{
    printf("opened 0 0 %x\n", opening->is_for_all);
}

void print_events(const void *base)
{
    static const struct cushim_reader reader = {
        .read = read_event, .collective_ends = collective_ends, .barrier_opens = barrier_opens};
    start = base;
    size = 66 * sizeof(int);
    if (!cushim_subscribe(&reader))
        abort();
}

/* terms.c: a shadow of the pages that hold sums. It keeps the top 16 bits of a double for every two bytes. */
#include "runtime/trace/verify/library_results.h"

#include <math.h>
#include <stdlib.h>

enum { PAGE_BYTES = 4096, DROPPED_BITS = 48 };

struct page {
    struct cushim_range range;
    uint16_t terms[PAGE_BYTES / sizeof(uint16_t)];
};

static uint16_t *slot_of(struct page *page, uintptr_t address)
{
    return &page->terms[address % PAGE_BYTES / sizeof *page->terms];
}

static struct page *new_page(struct cushim_ranges *pages, uintptr_t address)
{
    struct page *page = trace_zeroed(1, sizeof *page);
    cushim_ranges_add(pages, &page->range, (const void *)(address - address % PAGE_BYTES), PAGE_BYTES);
    return page;
}

void cushim_trace_note_terms(struct cushim_ranges *pages, const struct trace_result *result)
{
    uint64_t bits = isfinite(result->terms) ? cushim_trace_load(ELEMENT_F64, (const unsigned char *)&result->terms) : 0;
    for (uintptr_t at = (uintptr_t)result->start, end = (uintptr_t)result->end; at < end;) {
        struct page *page = trace_range_at(pages, at);
        if (!page && bits)
            page = new_page(pages, at);
        uintptr_t next = at - at % PAGE_BYTES + PAGE_BYTES;
        for (; page && at < next && at < end; at += sizeof *page->terms)
            *slot_of(page, at) = bits >> DROPPED_BITS;
        at = next;
    }
}

double cushim_trace_terms_at(struct cushim_ranges *pages, const void *element)
{
    struct page *page = cushim_ranges_find(pages, element);
    return page ? cushim_trace_float_value(ELEMENT_F64, (uint64_t)*slot_of(page, (uintptr_t)element) << DROPPED_BITS)
                : 0;
}

void cushim_trace_drop_terms(struct cushim_ranges *pages, const void *start, size_t bytes)
{
    struct page *page;
    while ((page = trace_range_above(pages, (uintptr_t)start - 1)) && page->range.end <= (uintptr_t)start + bytes) {
        cushim_ranges_remove(pages, &page->range);
        free(page);
    }
}

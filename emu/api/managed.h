/* managed.h: the advice that programs have given about managed memory. */
#ifndef CUSHIM_API_MANAGED_H
#define CUSHIM_API_MANAGED_H

#include "emu/api/context.h"
#include "emu/api/handle.h"

/* Whether a processor has been said to access a page is a topic of its own; the host comes first. */
enum cushim_api_topic { READ_MOSTLY, PREFERRED_LOCATION, LAST_PREFETCH, ACCESSED_BY_HOST, ACCESSED_BY_DEVICE };

/* What was last said, on one topic, of whole pages. Notes on a topic never overlap. */
struct cushim_api_advice {
    struct cushim_api_handle handle;
    uintptr_t start, end;
    int topic, value;
    int device; /* that allocated the memory */
};

/* Forgets what was said of the allocation that starts here. */
void cushim_api_advice_forget(const void *start);
void cushim_api_advice_reset(int device);

/* Fills in the pages and the device of a note on a range of managed memory. */
cudaError_t cushim_api_advice_find_pages(struct cushim_api_advice *note, const void *pointer, size_t bytes);
cudaError_t cushim_api_advice_remember(const struct cushim_api_advice *note, bool is_set);
/* The value that every page of `range` has on a topic, or else `otherwise`. */
int cushim_api_advice_recall(const struct cushim_api_advice *range, int topic, int otherwise);

#endif

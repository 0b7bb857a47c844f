/* describe.h: memory, in the words of a report. */
#ifndef CUSHIM_CHECK_DESCRIBE_H
#define CUSHIM_CHECK_DESCRIBE_H

#include "emu/check/objects.h"
#include "emu/check/report.h"

enum { CUSHIM_DESCRIPTION_BYTES = 256 };

/* "a 400-byte allocation", or the variable's name. Without an object it is shared memory. Returns `text`. */
const char *cushim_describe_memory(const struct cushim_site *site, const struct cushim_object *object, char *text);

/* Adds where an object, which may be null, was allocated and freed. */
void cushim_relate_object(struct cushim_finding *finding, const struct cushim_object *object);

#endif

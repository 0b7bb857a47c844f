/* places.h: copies of places in the source, for what is remembered longer than their library may stay loaded. */
#ifndef CUSHIM_CHECK_PLACES_H
#define CUSHIM_CHECK_PLACES_H

#include "emu/abi/events.h"

enum { CUSHIM_PLACE_NUMBER_BITS = 13 };

/* Stands for a place that is not known. */
extern const struct cushim_place cushim_nowhere;

/* Both take null for null. A place is copied once. */
const struct cushim_place *cushim_place_keep(const struct cushim_place *place);
char *cushim_text_keep(const char *text);
/* A copy of the place of this thread's last call of the runtime, or null. */
const struct cushim_place *cushim_place_of_host(void);

/* Sets site->number, which is never 0 and fits in a shadow cell, and returns it. */
uint32_t cushim_site_number(struct cushim_site *site);
/* Null for the number that all places share once the others have run out. */
const struct cushim_place *cushim_place_numbered(uint32_t number);

/* When a library is unloaded: another's places may take the same addresses. */
void cushim_places_forget(void);

#endif

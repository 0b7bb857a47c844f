/* sites.h: copies of places in the source, for what is remembered longer than their library may stay loaded. */
#ifndef CUSHIM_CHECK_SITES_H
#define CUSHIM_CHECK_SITES_H

#include "emu/abi/check.h"

/* Both take null for null. A site is copied once. */
struct cushim_site *cushim_site_keep(const struct cushim_site *site);
char *cushim_text_keep(const char *text);
/* A copy of the site of this thread's last call of the runtime, or null. */
struct cushim_site *cushim_site_of_host(void);

/* When a library is unloaded: another's sites may take the same addresses. */
void cushim_sites_forget(void);

#endif

/* protection.h: keeps the host's own code out of device memory, so that it crashes there as it would beside a GPU. */
#ifndef CUSHIM_CORE_PROTECTION_H
#define CUSHIM_CORE_PROTECTION_H

#include <stdbool.h>
#include <stddef.h>

/* Makes reserved pages device memory. Fails if the system refuses. */
bool cushim_protection_add(char *start, size_t bytes);
void cushim_protection_remove(char *start, size_t bytes);

/* A thread does the device's work between these two. They do not nest. */
void cushim_protection_enter(void);
void cushim_protection_leave(void);

/* For work that passes device memory to threads that are not ours. It comes before cushim_protection_enter. */
void cushim_protection_admit_other_threads(void);

/* Says that the host is about to go on after a wait. */
void cushim_protection_host_resumes(void);

/* Lets every thread in for good, if no device has been used yet. */
void cushim_protection_waive(void);

#endif

/* functions.h: the runtime's functions that kernels call, by name. */
#ifndef CUSHIM_LATE_FUNCTIONS_H
#define CUSHIM_LATE_FUNCTIONS_H

/* Null if there is none. */
const void *cushim_late_find_function(const char *name);

#endif

/* kernel_names.h: finds a back end's kernel by the name that it has in the source. */
#ifndef CUSHIM_RUNTIME_KERNEL_NAMES_H
#define CUSHIM_RUNTIME_KERNEL_NAMES_H

#include "runtime/cushim.h"

/* After the first search for a name, this takes a hash and a comparison, and no lock. */
cushim_status cushim_find_named_kernel(cushim_device *device, const char *name, const void **kernel);
void cushim_forget_kernel_names(cushim_device *device);

#endif

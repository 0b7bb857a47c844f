/* shared_object.h: from an object to a file that the dynamic loader takes. */
#ifndef CUSHIM_LOWER_SHARED_OBJECT_H
#define CUSHIM_LOWER_SHARED_OBJECT_H

#include <stddef.h>

/* It may use the C library, libm and libgcc. */
void write_shared_object(const char *path, const void *object, size_t size);

#endif

/* image.h: what the dynamic loader knows of the program's and its libraries' memory. */
#ifndef CUSHIM_CORE_IMAGE_H
#define CUSHIM_CORE_IMAGE_H

#include <stdbool.h>
#include <stddef.h>

struct cushim_image_place {
    const char *file;
    size_t offset; /* the address as the file's symbols give it */
    bool in_library;
    bool starts_as_zeros; /* it lies in .bss */
};

/* Fails for an address outside every loaded file, such as one on the heap. */
bool cushim_image_locate(const void *address, struct cushim_image_place *place);

/* Keeps the file that holds the core from being unloaded under the core's threads and signal handlers. */
void cushim_image_pin(void);

#endif

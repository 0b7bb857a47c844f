/* files.h: descriptors that stay out of the program's way, and paths. */
#ifndef CUSHIM_CORE_FILES_H
#define CUSHIM_CORE_FILES_H

#include <stddef.h>

/* The program may have closed its standard streams, and go on writing to their numbers. A child gets one more. */
enum { CUSHIM_LOWEST_FILE = 4 };

/* These return a descriptor that is no lower and is closed by exec; or -1. The last takes over the one it is given. */
int cushim_memory_file(const void *bytes, size_t size);
int cushim_file_duplicate(int file);
int cushim_file_move_up(int file);

/* The real path of something in a folder, to be freed; or null. */
char *cushim_path_resolve(const char *folder, const char *name);

#endif

/* users_file.h: the one rule for whose code a line is. Messages skip the lines that are not the user's. */
#ifndef CUSHIM_SUPPORT_USERS_FILE_H
#define CUSHIM_SUPPORT_USERS_FILE_H

#include <stdbool.h>

/* False for a file of cushim, a CUDA toolkit, a compiler or the system. `path` is as debug information has it; the file
 * need not exist. */
bool cushim_is_users_file(const char *path);

#endif

/* files.c: Linux's calls on descriptors and paths. */
#include "emu/core/os/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

int cushim_file_duplicate(int file)
{
    return fcntl(file, F_DUPFD_CLOEXEC, CUSHIM_LOWEST_FILE);
}

int cushim_file_move_up(int file)
{
    if (file < 0 || file >= CUSHIM_LOWEST_FILE)
        return file;
    int moved = cushim_file_duplicate(file);
    close(file);
    return moved;
}

int cushim_memory_file(const void *bytes, size_t size)
{
    int file = cushim_file_move_up(memfd_create("cushim", MFD_CLOEXEC));
    if (file < 0 || !size || pwrite(file, bytes, size, 0) == (ssize_t)size)
        return file;
    close(file);
    errno = EFBIG;
    return -1;
}

char *cushim_path_resolve(const char *folder, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < PATH_MAX ? realpath(path, NULL) : NULL;
}

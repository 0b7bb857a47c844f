/* files.c: paths and whole files. */
#include "tools/support/support.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 1 << 30 };

const char *folder_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    if (!slash)
        return ".";
    return slash == path ? "/" : format("%.*s", (int)(slash - path), path);
}

const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *stem_of(const char *path)
{
    return format("%.*s", (int)(strlen(name_of(path)) - strlen(extension_of(path))), name_of(path));
}

const char *extension_of(const char *path)
{
    const char *dot = strrchr(name_of(path), '.');
    return dot ? dot : "";
}

const char *absolute_path(const char *path)
{
    if (path[0] == '/')
        return path;
    const char *here = getcwd(NULL, 0);
    if (!here)
        fail("cannot tell the current folder: %s", strerror(errno));
    return format("%s/%s", here, path);
}

bool is_file(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_same_file(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

struct text read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail("cannot read %s: %s", path, strerror(errno));
    struct stat status = {0};
    fstat(fileno(file), &status);
    struct text content = {0};
    char chunk[1 << 16];
    do {
        /* A pipe or a device has no size. */
        if (status.st_size > MAX_FILE_BYTES || content.length > MAX_FILE_BYTES)
            fail("%s is over 1 GiB, the most that cushim reads", path);
        size_t length = fread(chunk, 1, sizeof chunk, file);
        if (ferror(file))
            fail("cannot read %s: %s", path, strerror(errno));
        append_bytes(&content, chunk, length);
    } while (!feof(file));
    fclose(file);
    return content;
}

void write_file(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, length, file) != length || fclose(file) != 0)
        fail("cannot write %s: %s", path, strerror(errno));
}

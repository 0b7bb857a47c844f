/* cache.c: the folder that CUSHIM_CACHE names, or else the user's cache folder's `cushim`. */
#include "tools/cc/cache.h"
#include "tools/support/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    CACHE_BYTES = 256 * 1024 * 1024,
    LEAST_FILE_BYTES = 256 * 1024, /* what a small file counts as, so that their number is bounded too */
    KEY_DIGITS = 16,
};

static const char name_prefix[] = "cushim-";

/* FNV-1a, with the closing zero, which keeps one string apart from the next. */
uint64_t digest_bytes(uint64_t earlier, const char *bytes, size_t length)
{
    uint64_t state = earlier ^ UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++)
        state = (state ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return state;
}

uint64_t digest(uint64_t earlier, const char *string)
{
    return digest_bytes(earlier, string, strlen(string) + 1);
}

static bool is_own_folder(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISDIR(status->st_mode) && status->st_uid == geteuid();
}

/* Under sudo, HOME may be another user's, who could not remove what we made there. */
static const char *make_subfolder(const char *parent, const char *name)
{
    struct stat status;
    if (!parent || parent[0] != '/' || !is_own_folder(parent, &status))
        return NULL;
    const char *path = format("%s/%s", parent, name);
    mkdir(path, S_IRWXU);
    return path;
}

static const char *make_cache_folder(void)
{
    const char *chosen = getenv("CUSHIM_CACHE"), *caches = getenv("XDG_CACHE_HOME");
    if (!chosen || !*chosen)
        return make_subfolder(caches && *caches ? caches : make_subfolder(getenv("HOME"), ".cache"), "cushim");
    if (equal(chosen, "off"))
        return NULL;
    mkdir(chosen, S_IRWXU);
    return absolute_path(chosen);
}

/* Whoever could write there could put code into the user's programs. */
static const char *usable_folder(void)
{
    const char *folder = make_cache_folder();
    struct stat status;
    return folder && is_own_folder(folder, &status) && !(status.st_mode & (S_IWGRP | S_IWOTH)) ? folder : NULL;
}

const char *cache_path(uint64_t key, const char *extension)
{
    const char *folder = usable_folder();
    return folder ? format("%s/%s%0*" PRIx64 "%s", folder, name_prefix, KEY_DIGITS, key, extension) : NULL;
}

void write_cached(const char *path, const char *contents)
{
    int file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        return;
    dprintf(file, "%s", contents);
    close(file);
}

const char *read_cached(const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return NULL;
    char *contents = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&contents, &capacity, '\0', file);
    fclose(file);
    return length > 0 ? contents : "";
}

bool renew_cached(const char *path)
{
    /* A compiler wrote it under the user's umask. */
    return chmod(path, S_IRUSR | S_IWUSR) == 0;
}

struct entry {
    const char *path;
    time_t used;
    off_t bytes;
};

static int latest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

/* CUSHIM_CACHE may name a folder that holds other things. */
static int is_cached_name(const struct dirent *file)
{
    return starts_with(file->d_name, name_prefix) &&
           strspn(file->d_name + strlen(name_prefix), "0123456789abcdef") == KEY_DIGITS;
}

void trim_cache(void)
{
    const char *folder = usable_folder();
    struct dirent **files;
    int count = folder ? scandir(folder, &files, is_cached_name, NULL) : 0;
    if (count <= 0)
        return;
    struct entry *entries = allocate(count * sizeof *entries);
    for (int i = 0; i < count; i++) {
        struct stat status = {0};
        const char *path = format("%s/%s", folder, files[i]->d_name);
        lstat(path, &status);
        entries[i] = (struct entry){path, status.st_ctime, status.st_size};
    }
    qsort(entries, count, sizeof *entries, latest_first);
    off_t total = 0;
    for (int i = 0; i < count; i++) {
        total += entries[i].bytes > LEAST_FILE_BYTES ? entries[i].bytes : LEAST_FILE_BYTES;
        if (total > CACHE_BYTES)
            unlink(entries[i].path);
    }
}

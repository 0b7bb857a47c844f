/* cache.c: the folder that CUSHIM_CACHE names, or else the user's cache folder's `cushim`. */
#include "emu/support/cache.h"

#include "emu/support/list.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_PREFIX "cushim-"

enum {
    CACHE_BYTES = 256 * 1024 * 1024,
    LEAST_FILE_BYTES = 16 * 1024, /* what a small file counts as, so that their number is bounded too */
    BYTES_BETWEEN_TRIMS = 4 * 1024 * 1024,
    KEY_DIGITS = 16,
};

/* FNV-1a, with the closing zero, which keeps one string apart from the next. */
uint64_t cushim_digest_bytes(uint64_t earlier, const char *bytes, size_t length)
{
    uint64_t state = earlier ^ UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < length; i++)
        state = (state ^ (unsigned char)bytes[i]) * UINT64_C(0x100000001b3);
    return state;
}

uint64_t cushim_digest(uint64_t earlier, const char *string)
{
    return cushim_digest_bytes(earlier, string, strlen(string) + 1);
}

static bool is_own_folder(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISDIR(status->st_mode) && status->st_uid == geteuid();
}

/* Under sudo, HOME may be another user's, who could not remove what we made there. */
static bool make_subfolder(char path[PATH_MAX], const char *parent, const char *name)
{
    struct stat status;
    if (!parent || parent[0] != '/' || !is_own_folder(parent, &status) ||
        snprintf(path, PATH_MAX, "%s/%s", parent, name) >= PATH_MAX)
        return false;
    mkdir(path, S_IRWXU);
    return true;
}

static bool make_folder(char folder[PATH_MAX])
{
    const char *chosen = secure_getenv("CUSHIM_CACHE"), *caches = secure_getenv("XDG_CACHE_HOME");
    if (chosen && *chosen) {
        if (strcmp(chosen, "off") == 0)
            return false;
        mkdir(chosen, S_IRWXU);
        return realpath(chosen, folder);
    }
    if (caches && *caches)
        return make_subfolder(folder, caches, "cushim");
    char parent[PATH_MAX];
    return make_subfolder(parent, secure_getenv("HOME"), ".cache") && make_subfolder(folder, parent, "cushim");
}

/* Whoever could write there could put code into the user's programs. */
static bool find_folder(char folder[PATH_MAX])
{
    struct stat status;
    return make_folder(folder) && is_own_folder(folder, &status) && !(status.st_mode & (S_IWGRP | S_IWOTH));
}

char *cushim_cache_path(uint64_t key, const char *extension)
{
    char folder[PATH_MAX], *path = NULL;
    if (!find_folder(folder) ||
        asprintf(&path, "%s/" NAME_PREFIX "%0*" PRIx64 "%s", folder, KEY_DIGITS, key, extension) < 0)
        return NULL;
    return path;
}

/* Trimming looks at every file, which takes longer than to lower a small kernel. So all writers keep a tally, of a byte
 * for each LEAST_FILE_BYTES. */
static bool is_time_to_trim(size_t written)
{
    static const char marks[BYTES_BETWEEN_TRIMS / LEAST_FILE_BYTES];
    size_t count = written / LEAST_FILE_BYTES + 1;
    char *path = cushim_cache_path(0, ".tally");
    int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, S_IRUSR | S_IWUSR) : -1;
    bool is_time =
        count >= sizeof marks || write(file, marks, count) < 0 || lseek(file, 0, SEEK_CUR) >= (off_t)sizeof marks;
    if (is_time && path)
        unlink(path);
    if (file >= 0)
        close(file);
    free(path);
    return is_time;
}

bool cushim_write_cached(const char *path, const void *bytes, size_t size)
{
    char draft[PATH_MAX];
    int file = snprintf(draft, sizeof draft, "%s.XXXXXX", path) < PATH_MAX ? mkostemp(draft, O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool is_whole = write(file, bytes, size) == (ssize_t)size;
    bool is_replaced = close(file) == 0 && is_whole && rename(draft, path) == 0;
    if (!is_replaced)
        unlink(draft);
    if (is_time_to_trim(size))
        cushim_trim_cache();
    return is_replaced;
}

char *cushim_read_cached(const char *path, size_t *size)
{
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return NULL;
    struct stat status;
    char *bytes = fstat(file, &status) == 0 && status.st_size <= CACHE_BYTES ? calloc(status.st_size + 1, 1) : NULL;
    if (bytes && read(file, bytes, status.st_size) == status.st_size) {
        *size = status.st_size;
    } else {
        free(bytes);
        bytes = NULL;
    }
    close(file);
    return bytes;
}

bool cushim_renew_cached(const char *path)
{
    /* A compiler may have written it, under the user's umask. */
    return chmod(path, S_IRUSR | S_IWUSR) == 0;
}

struct entry {
    char *name;
    time_t used;
    off_t bytes;
};

static int latest_first(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    return (a->used < b->used) - (a->used > b->used);
}

/* CUSHIM_CACHE may name a folder that holds other things. */
static bool is_cached_name(const char *name)
{
    size_t length = strlen(NAME_PREFIX);
    return strncmp(name, NAME_PREFIX, length) == 0 && strspn(name + length, "0123456789abcdef") == KEY_DIGITS;
}

void cushim_trim_cache(void)
{
    char path[PATH_MAX];
    DIR *folder = find_folder(path) ? opendir(path) : NULL;
    if (!folder)
        return;
    LIST(struct entry) entries = {0};
    struct stat status;
    for (const struct dirent *file; (file = readdir(folder));)
        if (is_cached_name(file->d_name) && fstatat(dirfd(folder), file->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            RESERVE(&entries, 1))
            entries.items[entries.count++] = (struct entry){strdup(file->d_name), status.st_ctime, status.st_size};
    if (entries.count)
        qsort(entries.items, entries.count, sizeof *entries.items, latest_first);
    off_t total = 0;
    FOR_EACH (entry, entries) {
        off_t bytes = entry.bytes > LEAST_FILE_BYTES ? entry.bytes : LEAST_FILE_BYTES;
        if (total + bytes <= CACHE_BYTES)
            total += bytes;
        else if (entry.name)
            unlinkat(dirfd(folder), entry.name, 0);
        free(entry.name);
    }
    CLEAR(&entries);
    closedir(folder);
}

/* prelude.c: keeps a precompiled prelude in the cache for each clang command.
 *
 * Making one costs more than a compile, so a command gets it after its second success; the first leaves an empty
 * index. A full index is a stamp, and then a line each for the prelude, clang and every file that was read. */
#include "tools/cc/prelude.h"
#include "emu/support/cache.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* clang adds their folders to its command. */
static const char *const search_variables[] = {"CPATH", "CPLUS_INCLUDE_PATH", NULL};

static struct words lines_of(const char *text)
{
    struct words lines = {0};
    char *rest = format("%s", text);
    for (const char *line; (line = strtok_r(rest, "\n", &rest));)
        add(&lines, line);
    return lines;
}

/* It changes when any of the listed files does. */
static const char *index_of(const char *listing)
{
    struct words paths = lines_of(listing);
    uint64_t stamp = 0;
    FOR_EACH (path, paths) {
        struct stat status = {0};
        stat(path, &status);
        stamp = cushim_digest(
            stamp, format("%jd %jd.%ld", (intmax_t)status.st_size, (intmax_t)status.st_mtime, status.st_mtim.tv_nsec));
    }
    return format("%" PRIx64 "\n%s", stamp, listing);
}

static bool is_current(const char *index)
{
    const char *end_of_stamp = index ? strchr(index, '\n') : NULL;
    return end_of_stamp && equal(index, index_of(end_of_stamp + 1));
}

struct prelude find_prelude(struct words command)
{
    uint64_t key = cushim_digest(0, command_line(&command));
    for (const char *const *name = search_variables; *name; name++)
        key = cushim_digest(key, getenv(*name) ? getenv(*name) : "");
    struct prelude prelude = {command, .path = cushim_cache_path(key, ".pch"),
                              .index = cushim_cache_path(key, ".index")};
    return prelude.path && prelude.index ? prelude : (struct prelude){0};
}

/* How a header was spelled is not listed, but none is more than two folders deep. */
static bool shadows(const char *folder, const char *header)
{
    const char *name = name_of(header);
    for (int depth = 0; depth < 3; depth++, header = folder_of(header)) {
        if (is_file(format("%s/%s", folder, name)))
            return true;
        name = format("%s/%s", name_of(folder_of(header)), name);
    }
    return false;
}

struct words prelude_options(const struct prelude *prelude, const struct words *folders)
{
    struct words options = {0};
    const char *index = prelude->path ? cushim_read_cached(prelude->index, &(size_t){0}) : NULL;
    if (!is_current(index) || !cushim_renew_cached(prelude->index) || !cushim_renew_cached(prelude->path))
        return options;
    struct words headers = lines_of(index);
    FOR_EACH (folder, *folders)
        FOR_EACH (header, headers)
            if (shadows(folder, header))
                return options;
    add(&options, "-include-pch", prelude->path, "-Wno-pch-vfs-diff");
    return options;
}

void start_prelude(struct prelude *prelude)
{
    if (!prelude->path)
        return;
    const char *index = cushim_read_cached(prelude->index, &(size_t){0});
    if (!index) {
        cushim_write_cached(prelude->index, "", 0);
        cushim_trim_cache();
    } else if (!is_current(index)) {
        const char *first_lines = format("%s\n%s\n", prelude->path, prelude->command.items[0]);
        prelude->listing = scratch_path("headers");
        write_file(prelude->listing, first_lines, strlen(first_lines));
        add(&prelude->command, "-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang",
            prelude->listing);
        /* Or each compile instantiates what the headers use, which is half the time of a small one. */
        add(&prelude->command, "-fpch-instantiate-templates");
        /* clang writes beside the output and renames, so other compiles never see half of it. */
        add(&prelude->command, "-S", "-Xclang", "-emit-pch", "/dev/null", "-o", prelude->path);
        prelude->process = start_process(&prelude->command, NULL, "/dev/null");
    }
}

void finish_prelude(struct prelude *prelude)
{
    if (!prelude->process)
        return;
    if (wait_for_process(prelude->process) != 0 || !cushim_renew_cached(prelude->path)) {
        discard_prelude(prelude);
        return;
    }
    const char *index = index_of(read_file(prelude->listing).bytes);
    cushim_write_cached(prelude->index, index, strlen(index));
    cushim_trim_cache();
}

void discard_prelude(struct prelude *prelude)
{
    unlink(prelude->index);
    unlink(prelude->path);
    *prelude = (struct prelude){0};
}

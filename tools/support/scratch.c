/* scratch.c: the temporary folder and its removal. */
#include "tools/support/support.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static const char *folder, *keep_parent, *unfinished_output;
static pid_t owner;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    remove(path);
    return 0;
}

static void clean_up(void)
{
    if (getpid() != owner)
        return;
    if (unfinished_output && is_file(unfinished_output))
        remove(unfinished_output);
    if (folder && !keep_parent)
        nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

static void arrange_clean_up(void)
{
    if (owner)
        return;
    owner = getpid();
    defer_interrupts();
    atexit(clean_up);
}

static const char *make_folder(void)
{
    const char *parent = keep_parent ? keep_parent : getenv("TMPDIR");
    if (!parent || !*parent)
        parent = "/tmp";
    const char *path = mkdtemp(format("%s/cushim-XXXXXX", absolute_path(parent)));
    if (!path)
        fail("cannot make a temporary folder in %s: %s", parent, strerror(errno));
    return path;
}

const char *scratch_path(const char *name)
{
    static unsigned count;
    arrange_clean_up();
    if (!folder)
        folder = make_folder();
    const char *own = format("%s/%u", folder, ++count);
    if (mkdir(own, 0700) != 0)
        fail("cannot make %s: %s", own, strerror(errno));
    return format("%s/%s", own, name);
}

void keep_scratch_in(const char *parent)
{
    keep_parent = parent;
}

void begin_output(const char *path)
{
    arrange_clean_up();
    unfinished_output = path;
}

void finish_output(void)
{
    unfinished_output = NULL;
}

/* loader.c: under `cushim exec` or `cushim env`, steers a program that is about to start to the right CUDA libraries.
 *
 * LD_LIBRARY_PATH does that for most. It comes after a program's RPATH, though, and it hides the driver from a program
 * that cushim built for a GPU. LD_PRELOAD and LD_AUDIT are not set for all, as each stops programs with sanitizers. */
#include "tools/cushim/commands.h"
#include "tools/linker/inputs.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct words folders_of(const char *variable)
{
    struct words folders = {0};
    char *list = format("%s", getenv(variable) ? getenv(variable) : "");
    for (const char *folder; (folder = strsep(&list, ":"));)
        add(&folders, folder);
    return folders;
}

static const char *program_file(const char *name)
{
    if (strchr(name, '/'))
        return name;
    struct words folders = folders_of("PATH");
    FOR_EACH (folder, folders) {
        const char *path = format("%s/%s", *folder ? folder : ".", name);
        if (is_file(path) && access(path, X_OK) == 0)
            return path;
    }
    return name;
}

static bool is_own_folder(const char *folder)
{
    return is_same_file(folder, toolkit_path("lib64"));
}

static void hide_own_libraries(const struct words *folders)
{
    const char *others = NULL;
    FOR_EACH (folder, *folders)
        if (!is_own_folder(folder))
            others = others ? format("%s:%s", others, folder) : folder;
    setenv("LD_LIBRARY_PATH", others ? others : "", true);
}

/* In lines of the form "SONAME => PATH (ADDRESS)". There are none for a script. */
static char *list_libraries(const char *program)
{
    int file = memfd_create("libraries", 0);
    const char *path = format("/proc/self/fd/%d", file);
    struct words command = words_of("ldd", "--", program);
    wait_for_process(start_process(&command, path, "/dev/null"));
    char *listing = read_file(path).bytes;
    close(file);
    return listing;
}

/* The loader takes a loaded file for any that has its soname. It is given a link with a name of ours to look for, since
 * the RPATH would lead the soname astray again, and LD_PRELOAD cannot hold a path with a space. */
static void preload_shadowed_libraries(const char *program)
{
    char *listing = list_libraries(program);
    for (char *line; (line = strsep(&listing, "\n"));) {
        char *path = strstr(line, " => "), *address = strrchr(line, '(');
        if (!path || !address)
            continue;
        *path = address[-1] = '\0';
        const char *link = format("cushim-%s", line + strspn(line, "\t ")), *others = getenv("LD_PRELOAD");
        if (is_file(toolkit_path(format("lib64/%s", link))) && !is_own_library(path + strlen(" => ")))
            setenv("LD_PRELOAD", others && *others ? format("%s:%s", others, link) : link, true);
    }
}

void steer_loader(const char *name)
{
    struct words folders = folders_of("LD_LIBRARY_PATH");
    bool is_in_toolkit = false;
    FOR_EACH (folder, folders)
        is_in_toolkit |= is_own_folder(folder);
    if (!is_in_toolkit)
        return;
    const char *program = program_file(name);
    /* In two parts, or this tool would seem to have the symbol too. */
    if (mentions(program, format("__wrap_%s", "__cudaRegisterFunction")))
        hide_own_libraries(&folders);
    else
        preload_shadowed_libraries(program);
}

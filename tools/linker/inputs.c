/* inputs.c: reading a linker's command line, as far as is needed to tell which CUDA runtime it links. */
#include "tools/linker/inputs.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct words expand_response_files(const char *const *arguments)
{
    struct words expanded = {0};
    for (; *arguments; arguments++) {
        if (**arguments == '@' && is_file(*arguments + 1))
            add_array(&expanded, split(read_file(*arguments + 1).bytes, " \t\n").items);
        else
            add(&expanded, *arguments);
    }
    return expanded;
}

static bool is_library_file(const char *name)
{
    return starts_with(name, "lib") && (ends_with(name, ".a") || ends_with(name, ".so") || strstr(name, ".so."));
}

const char *library_name(const char *argument)
{
    const char *name = "";
    if (starts_with(argument, "-l:"))
        return library_name(argument + strlen("-l:"));
    if (starts_with(argument, "-l"))
        name = argument + strlen("-l");
    else if (argument[0] != '-' && is_library_file(name_of(argument)))
        name = name_of(argument) + strlen("lib");
    return replace_all(format("%.*s", (int)strcspn(name, "."), name), "_static", "");
}

bool is_vendor_library(const char *name)
{
    static const char *const patterns[] = {
#define VENDOR_LIBRARY(pattern, uses_device) pattern,
#include "emu/support/vendor_libraries.def"
#undef VENDOR_LIBRARY
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, 0) == 0)
            return true;
    return false;
}

/* A file that cannot be read is the linker's to report. */
bool mentions(const char *path, const char *symbol)
{
    int file = open(path, O_RDONLY);
    if (file < 0)
        return false;
    size_t size = (size_t)lseek(file, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    if (bytes == MAP_FAILED)
        return false;
    bool found = memmem(bytes, size, symbol, strlen(symbol) + 1);
    munmap(bytes, size);
    return found;
}

const char *input_that_mentions(const struct words *arguments, const char *symbol)
{
    FOR_EACH (argument, *arguments) {
        const char *path = starts_with(argument, "-l") ? library_file(arguments, argument) : argument;
        const char *name = library_name(argument);
        /* The runtimes define what their users mention. */
        if (path && (ends_with(path, ".o") || ends_with(path, ".a")) && !is_vendor_library(name) &&
            !equal(name, "cushim") && mentions(path, symbol))
            return path;
    }
    return NULL;
}

static const char *library_in(const char *folder, const char *name)
{
    const char *shared = name[0] == ':' ? format("%s/%s", folder, name + 1) : format("%s/lib%s.so", folder, name);
    const char *archive = format("%s/lib%s.a", folder, name);
    return is_file(shared) ? shared : is_file(archive) ? archive : NULL;
}

const char *library_file(const struct words *arguments, const char *argument)
{
    if (!starts_with(argument, "-l"))
        return is_file(argument) ? argument : NULL;
    for (size_t i = 0; i < arguments->count; i++) {
        const char *option = arguments->items[i];
        const char *folder = !starts_with(option, "-L") ? NULL : option[2] ? option + 2 : arguments->items[i + 1];
        const char *path = folder ? library_in(folder, argument + strlen("-l")) : NULL;
        if (path)
            return path;
    }
    return NULL;
}

/* users_file.c: goes by the path alone, since a program may run far from where it was built. */
#include "emu/support/users_file.h"

#include "emu/support/list.h"

#include <fnmatch.h>
#include <limits.h>

static const char *const foreign_files[] = {
    /* The system and the compilers, which reach their C++ headers through "..". */
    "/usr/include/*",
    "/usr/lib/*",
    "*/include/c++/*",
    "*/lib/clang/*",
    /* The C library's own sources, where its debug information is installed. */
    "*/csu/*.[chS]",
    "*/nptl/*.[chS]",
    "*/sysdeps/*.[chS]",
    /* Our toolkit folder, and NVIDIA's. */
    "*/cushim/include/*",
    "*/cushim/compat/*",
    "*/targets/*-linux/include/*",
    "*/cuda_runtime.h",
    /* Our own sources. */
    "*/emu/include/cu*",
    "*/emu/abi/*.h",
    "*/emu/api/*.[ch]",
    "*/emu/check/*.[ch]",
    "*/emu/core/*.[ch]",
    "*/emu/device/*.[ch]",
    "*/emu/libs/*.[ch]",
    "*/emu/support/*.[ch]",
    "*/runtime/trace/*.[ch]",
};

bool cushim_is_users_file(const char *path)
{
    char slashed[PATH_MAX];
    snprintf(slashed, sizeof slashed, "%s%s", *path == '/' ? "" : "./", path);
    for (size_t i = 0; i < COUNT_OF(foreign_files); i++)
        if (fnmatch(foreign_files[i], slashed, 0) == 0)
            return false;
    return true;
}

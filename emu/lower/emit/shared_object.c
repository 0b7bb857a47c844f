/* shared_object.c: runs ld on files in memory, so that no folder need be writable. */
#include "emu/lower/emit/shared_object.h"

#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *new_memory_file(void)
{
    int file = memfd_create("cushim", 0);
    if (file < 0)
        fail("cannot make a file in memory: %s", strerror(errno));
    return format_string("/proc/self/fd/%d", file);
}

/* LLVM has had the loader find these already. */
static const char *path_of_library(const char *soname)
{
    struct link_map *library = NULL;
    void *handle = dlopen(soname, RTLD_LAZY);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, &library) != 0)
        fail("%s", dlerror());
    return library->l_name;
}

void write_shared_object(const char *path, const void *object, size_t size)
{
    const char *input = new_memory_file(), *output = new_memory_file();
    write_file(input, object, size);
    /* A process may have thousands of units, and only so many mappings. */
    /* clang-format off */
    const char *words[] = {"ld", "-shared", "-Bsymbolic", "--eh-frame-hdr", "-z", "defs", "-z", "noexecstack",
                           "-z", "norelro", "-z", "noseparate-code", "-o", output, input, "--as-needed",
                           path_of_library(LIBM_SO), path_of_library(LIBGCC_S_SO), path_of_library(LIBC_SO), NULL};
    /* clang-format on */
    pid_t child;
    int status = 0, problem = posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ);
    if (problem)
        fail("cannot run ld, which binutils has: %s", strerror(problem));
    if (waitpid(child, &status, 0) != child || status != 0)
        fail("ld failed");
    LLVMMemoryBufferRef linked = read_file(output);
    write_file(path, LLVMGetBufferStart(linked), LLVMGetBufferSize(linked));
}

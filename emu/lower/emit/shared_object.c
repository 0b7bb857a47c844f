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

/* Few kernels do, and ld takes longer to read the libraries than for all the rest. */
static bool needs_libraries(const char *object)
{
    const Elf64_Ehdr *header = (const void *)object;
    const Elf64_Shdr *sections = (const void *)(object + header->e_shoff), *table = sections;
    while (table->sh_type != SHT_SYMTAB)
        table++;
    const Elf64_Sym *symbols = (const void *)(object + table->sh_offset);
    for (size_t i = 1; i < table->sh_size / sizeof *symbols; i++) {
        const char *name = object + sections[table->sh_link].sh_offset + symbols[i].st_name;
        if (symbols[i].st_shndx == SHN_UNDEF && !starts_with(name, "__start_") && !starts_with(name, "__stop_"))
            return true;
    }
    return false;
}

void write_shared_object(const char *path, const void *object, size_t size)
{
    const char *input = new_memory_file(), *output = new_memory_file();
    write_file(input, object, size);
    /* A process may have thousands of units, and only so many mappings. */
    /* clang-format off */
    const char *words[] = {"ld", "-shared", "-Bsymbolic", "--eh-frame-hdr", "-z", "defs", "-z", "noexecstack",
                           "-z", "norelro", "-z", "noseparate-code", "-o", output, input,
                           needs_libraries(object) ? "--as-needed" : NULL,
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

/* image.c: searches the segments of the loaded ELF files. */
#include "emu/core/os/image.h"

#include "emu/core/os/files.h"
#include "emu/support/arithmetic.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

/* A search of each file's segments of one type, until `test` returns true. */
struct search {
    uint32_t type;
    bool (*test)(struct search *search);
    const void *address;
    bool (*is_wanted)(const char *file);
    /* Where it has got to. */
    struct dl_phdr_info file;
    const ElfW(Phdr) * segment;
};

static int search_file(struct dl_phdr_info *file, size_t info_bytes, void *data)
{
    (void)info_bytes;
    struct search *search = data;
    search->file = *file;
    for (search->segment = file->dlpi_phdr; search->segment < file->dlpi_phdr + file->dlpi_phnum; search->segment++)
        if (search->segment->p_type == search->type && search->test(search))
            return 1;
    return 0;
}

static char *segment_start(const struct search *search)
{
    return search->type == PT_TLS ? search->file.dlpi_tls_data
                                  : (char *)search->file.dlpi_addr + search->segment->p_vaddr;
}

static bool holds_address(struct search *search)
{
    return (uintptr_t)search->address - (uintptr_t)segment_start(search) < search->segment->p_memsz;
}

bool cushim_image_locate(const void *address, struct cushim_image_place *place)
{
    struct search search = {PT_LOAD, holds_address, .address = address};
    if (!dl_iterate_phdr(search_file, &search))
        return false;
    bool in_library = search.file.dlpi_name && search.file.dlpi_name[0];
    *place = (struct cushim_image_place){
        .file = in_library ? search.file.dlpi_name : program_invocation_name,
        .offset = (uintptr_t)address - search.file.dlpi_addr,
        .in_library = in_library,
        .starts_as_zeros = (const char *)address >= segment_start(&search) + search.segment->p_filesz,
    };
    return true;
}

void *cushim_image_thread_storage(const void *member, size_t *bytes)
{
    struct search search = {PT_TLS, holds_address, .address = member};
    bool is_found = dl_iterate_phdr(search_file, &search);
    *bytes = is_found ? search.segment->p_memsz : 0;
    return is_found ? segment_start(&search) : NULL;
}

static bool read_mark(struct search *search)
{
    static const char name[] = "cushim";
    uint64_t alignment = larger(search->segment->p_align, 4);
    for (const char *at = segment_start(search), *end = at + search->segment->p_memsz; at < end && !search->address;) {
        const ElfW(Nhdr) *note = (const void *)at;
        const char *content = at + round_up(sizeof *note + note->n_namesz, alignment);
        if (note->n_namesz == sizeof name && memcmp(note + 1, name, sizeof name) == 0)
            search->address = *(const void *const *)(content + *(const int32_t *)content);
        at = content + round_up(note->n_descsz, alignment);
    }
    return search->address;
}

static bool is_wanted_and_unmarked(struct search *search)
{
    struct search marks = {PT_NOTE, read_mark, .address = NULL};
    return search->is_wanted(search->file.dlpi_name) && !search_file(&search->file, 0, &marks);
}

const char *cushim_image_find_unmarked(bool (*test)(const char *file))
{
    struct search search = {PT_DYNAMIC, is_wanted_and_unmarked, .is_wanted = test};
    return dl_iterate_phdr(search_file, &search) ? search.file.dlpi_name : NULL;
}

const void *cushim_image_first_mark(const char **file)
{
    struct search search = {PT_NOTE, read_mark, .address = NULL};
    dl_iterate_phdr(search_file, &search);
    *file = search.file.dlpi_name;
    return search.address;
}

bool cushim_image_is_loading(void)
{
    enum { MOST_FRAMES = 256 };
    void *frames[MOST_FRAMES];
    struct cushim_image_place place;
    for (int i = backtrace(frames, MOST_FRAMES); i--;)
        if (cushim_image_locate(frames[i], &place) && place.in_library &&
            (uintptr_t)frames[i] - place.offset == getauxval(AT_BASE))
            return true;
    return false;
}

bool cushim_library_is_loaded(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_NOLOAD);
    if (library)
        dlclose(library);
    return library;
}

void *cushim_library_load(const char *file)
{
    return dlopen(file, RTLD_NOW | RTLD_LOCAL);
}

void *cushim_library_find(void *library, const char *symbol)
{
    return dlsym(library, symbol);
}

const char *cushim_library_error(void)
{
    return dlerror();
}

void cushim_library_unload(void *library)
{
    dlclose(library);
}

static char *locate_loaded(const char *soname)
{
    char folder[PATH_MAX];
    struct link_map *file = NULL;
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return NULL;
    /* Its own name may be relative to a folder that the program has left. */
    bool is_known = dlinfo(library, RTLD_DI_ORIGIN, folder) == 0 && dlinfo(library, RTLD_DI_LINKMAP, &file) == 0;
    char *path = is_known ? cushim_path_resolve(folder, basename(file->l_name)) : NULL;
    dlclose(library);
    return path;
}

static const char anchor = 0;

static char *locate_on_search_path(const char *soname)
{
    struct cushim_image_place place = {0};
    cushim_image_locate(&anchor, &place);
    void *own = dlopen(place.in_library ? place.file : NULL, RTLD_LAZY | RTLD_NOLOAD);
    Dl_serinfo size, *folders = own && dlinfo(own, RTLD_DI_SERINFOSIZE, &size) == 0 ? malloc(size.dls_size) : NULL;
    char *path = NULL;
    if (folders && dlinfo(own, RTLD_DI_SERINFOSIZE, folders) == 0 && dlinfo(own, RTLD_DI_SERINFO, folders) == 0)
        for (const Dl_serpath *each = folders->dls_serpath; !path && each < folders->dls_serpath + size.dls_cnt; each++)
            path = cushim_path_resolve(each->dls_name, soname);
    free(folders);
    if (own)
        dlclose(own);
    return path;
}

char *cushim_library_locate(const char *soname)
{
    char *path = locate_loaded(soname);
    return path ? path : locate_on_search_path(soname);
}

void cushim_image_pin(void)
{
    struct cushim_image_place place;
    if (cushim_image_locate(&anchor, &place) && place.in_library)
        dlopen(place.file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* thread_storage.c: finds a pthread's thread-local variables, among which the portable engine keeps shared memory. */
#include "emu/include/cushim/device_support.h"

#include <link.h>

struct search {
    uintptr_t member;
    struct cushim_extent found;
};

static int search_file(struct dl_phdr_info *file, size_t info_bytes, void *data)
{
    (void)info_bytes;
    struct search *search = data;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type == PT_TLS && search->member - (uintptr_t)file->dlpi_tls_data < segment->p_memsz)
            search->found = (struct cushim_extent){file->dlpi_tls_data, segment->p_memsz};
    }
    return search->found.start != NULL;
}

struct cushim_extent cushim_thread_storage(const void *member)
{
    struct search search = {.member = (uintptr_t)member};
    dl_iterate_phdr(search_file, &search);
    return search.found;
}

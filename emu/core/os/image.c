/* image.c: finds addresses in the segments of the loaded files. */
#include "emu/core/os/image.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>

struct search {
    uintptr_t address;
    struct cushim_image_place *place;
};

static int search_file(struct dl_phdr_info *file, size_t info_bytes, void *data)
{
    (void)info_bytes;
    const struct search *search = data;
    uintptr_t offset = search->address - file->dlpi_addr;
    for (size_t i = 0; i < file->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &file->dlpi_phdr[i];
        if (segment->p_type != PT_LOAD || offset - segment->p_vaddr >= segment->p_memsz)
            continue;
        bool in_library = file->dlpi_name && file->dlpi_name[0];
        *search->place = (struct cushim_image_place){
            .file = in_library ? file->dlpi_name : program_invocation_name,
            .offset = offset,
            .in_library = in_library,
            .starts_as_zeros = offset - segment->p_vaddr >= segment->p_filesz,
        };
        return 1;
    }
    return 0;
}

bool cushim_image_locate(const void *address, struct cushim_image_place *place)
{
    struct search search = {(uintptr_t)address, place};
    return dl_iterate_phdr(search_file, &search);
}

void cushim_image_pin(void)
{
    static const char anchor = 0;
    struct cushim_image_place place;
    if (cushim_image_locate(&anchor, &place) && place.in_library)
        dlopen(place.file, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

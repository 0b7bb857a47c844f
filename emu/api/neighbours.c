/* neighbours.c: warn of code in the process that has another device than ours: one of NVIDIA's libraries, or a copy of
 * this runtime that the loader did not merge with it. `cushim exec` prevents both when it links; this is for the rest.
 */
#include "emu/api/neighbours.h"

#include "emu/api/context.h"
#include "emu/core/report.h"
#include "emu/support/arithmetic.h"

#include <fnmatch.h>
#include <link.h>
#include <string.h>

static const char *const device_libraries[] = {
#define VENDOR_LIBRARY(pattern, uses_device) (uses_device) ? "*/lib" pattern ".so*" : "",
#include "emu/support/vendor_libraries.def"
#undef VENDOR_LIBRARY
};

/* Copies that the loader has merged agree on this address. An ELF note leads to it, since a program exports nothing. */
__attribute__((used, visibility("hidden"))) const void *const cushim_api_identity = cushim_api_devices;

#define NOTE_NAME "cushim"
__asm__(".pushsection .note.cushim, \"a\", %note\n"
        ".balign 4\n"
        ".long 7, 4, 1\n"
        ".asciz \"" NOTE_NAME "\"\n"
        ".balign 4\n"
        ".long cushim_api_identity - .\n"
        ".popsection");

static const void *identity_in_notes(const char *notes, const ElfW(Phdr) * segment)
{
    for (const char *at = notes; at < notes + segment->p_memsz;) {
        const ElfW(Nhdr) *note = (const void *)at;
        const char *content = at + round_up(sizeof *note + note->n_namesz, larger(segment->p_align, 4));
        if (note->n_namesz == sizeof NOTE_NAME && memcmp(note + 1, NOTE_NAME, sizeof NOTE_NAME) == 0)
            return *(const void *const *)(content + *(const int32_t *)content);
        at = content + round_up(note->n_descsz, larger(segment->p_align, 4));
    }
    return NULL;
}

/* Null if the object has no copy of the runtime. */
static const void *identity_of(const struct dl_phdr_info *object)
{
    const void *identity = NULL;
    for (int i = 0; !identity && i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_NOTE)
            identity =
                identity_in_notes((char *)object->dlpi_addr + object->dlpi_phdr[i].p_vaddr, &object->dlpi_phdr[i]);
    return identity;
}

/* Looks no further than this copy, so that of two only the later one speaks. */
static int warn_of_other_copy(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    (void)context;
    const void *identity = identity_of(object);
    if (identity && identity != cushim_api_identity)
        cushim_report_warning("%s has a copy of the runtime to itself, so it shares no device with code that is loaded "
                              "later; link them all under `cushim exec`, or with the shared runtime",
                              *object->dlpi_name ? object->dlpi_name : "the program");
    return identity != NULL;
}

static int warn_of_vendor_library(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    (void)context;
    for (size_t i = 0; i < sizeof device_libraries / sizeof *device_libraries; i++) {
        if (*device_libraries[i] && fnmatch(device_libraries[i], object->dlpi_name, 0) == 0) {
            cushim_report_warning("NVIDIA's %s is loaded beside the emulator, and cannot use its device; link with "
                                  "cushim's libraries alone, as `cushim exec` does",
                                  object->dlpi_name);
            return 1;
        }
    }
    return 0;
}

void cushim_api_look_for_vendor_libraries(void)
{
    static int warned;
    if (!warned)
        warned = dl_iterate_phdr(warn_of_vendor_library, NULL);
}

__attribute__((constructor(101))) static void look_around(void)
{
    dl_iterate_phdr(warn_of_other_copy, NULL);
    cushim_api_look_for_vendor_libraries();
}

/* For what dlopen has brought in since. */
__attribute__((destructor)) static void look_again(void)
{
    cushim_api_look_for_vendor_libraries();
}

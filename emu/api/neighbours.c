/* neighbours.c: warn of code in the process that has another device than ours: one of NVIDIA's libraries, or a copy of
 * this runtime that the loader did not merge with it. `cushim exec` prevents both when it links; this is for the rest.
 */
#include "emu/api/context.h"
#include "emu/core/os/image.h"
#include "emu/core/os/report.h"
#include "emu/support/list.h"

#include <fnmatch.h>

static const char *const device_libraries[] = {
#define VENDOR_LIBRARY(pattern, uses_device) (uses_device) ? "*/lib" pattern ".so*" : "",
#include "emu/support/vendor_libraries.def"
#undef VENDOR_LIBRARY
};

/* It is defined here so that each link that takes the API out of an archive takes this file too. */
struct cushim_api_device cushim_api_devices[CUSHIM_MAX_DEVICES];

/* Copies that the loader has merged agree on this address. */
__attribute__((used, visibility("hidden"))) const void *const cushim_api_identity = cushim_api_devices;
CUSHIM_IMAGE_MARK(cushim_api_identity);

static bool is_device_library(const char *file)
{
    for (size_t i = 0; i < COUNT_OF(device_libraries); i++)
        if (*device_libraries[i] && fnmatch(device_libraries[i], file, 0) == 0)
            return true;
    return false;
}

/* Also at exit, for what dlopen has brought in since. It is not static, so that merged copies warn once. */
void cushim_api_look_for_vendor_libraries(void);
__attribute__((destructor)) void cushim_api_look_for_vendor_libraries(void)
{
    static bool has_warned;
    const char *library = has_warned ? NULL : cushim_image_find_unmarked(is_device_library);
    if (!library)
        return;
    has_warned = true;
    cushim_report_warning("NVIDIA's %s is loaded beside the emulator, and cannot use its device; start the "
                          "program itself with `cushim exec --`, or link it under that",
                          library);
}

__attribute__((constructor(101))) static void look_around(void)
{
    /* Of two copies, only the later one speaks. */
    const char *file;
    const void *first = cushim_image_first_mark(&file);
    if (first && first != cushim_api_identity)
        cushim_report_warning("%s has a copy of the runtime to itself, so it shares no device with code that is loaded "
                              "later; link them all under `cushim exec`, or with the shared runtime",
                              *file ? file : "the program");
    cushim_api_look_for_vendor_libraries();
}

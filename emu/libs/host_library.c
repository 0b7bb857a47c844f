/* host_library.c: loads the host's BLAS and FFT libraries. They stay loaded, and their symbols stay private. */
#include "emu/libs/host_library.h"

#include "emu/core/os/image.h"
#include "emu/core/os/report.h"

#include <stdbool.h>
#include <stdlib.h>

static bool load(struct cushim_host_library *library)
{
    const char *chosen = getenv(library->variable);
    const char *file = chosen && *chosen ? chosen : library->file;
    void *handle = *file ? cushim_library_load(file) : NULL;
    if (handle)
        library->handle = handle;
    else
        cushim_report_error(NULL, "%s, but %s; name its file in %s", library->need,
                            *file ? cushim_library_error() : "cushim was configured without one", library->variable);
    return handle;
}

void *cushim_host_library_find(struct cushim_host_library *library, const char *function)
{
    if (!library->handle && !load(library))
        return NULL;
    void *address = cushim_library_find(library->handle, function);
    if (!address)
        cushim_report_error(NULL, "%s, but %s", library->need, cushim_library_error());
    return address;
}

void *cushim_host_library_find_behind(struct cushim_host_library *library, const char *known, const char *function)
{
    /* A bare soname may lead back to us, and only we have this function. */
    if (!cushim_host_library_find(library, known) || cushim_library_find(library->handle, __func__))
        return NULL;
    return cushim_library_find(library->handle, function);
}

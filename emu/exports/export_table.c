/* export_table.c: the door to the driver's private tables, which cushim does not have. */
#include "emu/core/os/image.h"
#include "emu/core/os/report.h"

#include <cuda.h>
#include <fnmatch.h>
#include <stdatomic.h>
#include <string.h>

atomic_flag cushim_has_refused_tables = ATOMIC_FLAG_INIT;

static void explain(const char *file)
{
    const char *name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    /* NVRTC and nvJitLink ask too, and carry on without. Of a shared runtime, emu/api/neighbours.c speaks. */
    if (fnmatch("libnv*", name, 0) && fnmatch("libcudart.so*", name, 0) &&
        !atomic_flag_test_and_set(&cushim_has_refused_tables))
        cushim_report_error(NULL,
                            "%s holds NVIDIA's own runtime, which cannot use the emulator; rebuild it under "
                            "`cushim exec`, or with `nvcc -cudart shared`",
                            file);
}

CUresult refuse_table(const void **table, const void *identity) __asm__("cuGetExportTable");
CUresult refuse_table(const void **table, const void *identity)
{
    (void)identity;
    if (table)
        *table = NULL;
    struct cushim_image_place caller = {.file = "the program"};
    cushim_image_locate(__builtin_return_address(0), &caller);
    explain(caller.file);
    return CUDA_ERROR_NOT_SUPPORTED;
}

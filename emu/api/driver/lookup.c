/* lookup.c: finds the driver's functions by name, version and default stream. */
#include "emu/api/driver/driver.h"
#include "emu/support/list.h"

#include <string.h>

typedef void function(void);

#define CUSHIM_FAMILY(title)
#define CUSHIM_DRIVER_CALL(...)
#define CUSHIM_DRIVER_STREAM_CALL(...)
#define CUSHIM_DRIVER_SYMBOL(name, suffix, version, is_per_thread) function name##suffix;
#include <cushim/driver_api.def>
#undef CUSHIM_DRIVER_CALL
#undef CUSHIM_DRIVER_STREAM_CALL
#undef CUSHIM_DRIVER_SYMBOL

static const struct entry {
    const char *name;
    function *address;
    int version;
    bool is_per_thread;
} entries[] = {
#define CUSHIM_DRIVER_SYMBOL(name, suffix, version, is_per_thread)                                                     \
    {#name, (function *)name##suffix, version, is_per_thread},
#define CUSHIM_DRIVER_CALL(support, name, suffix, version, parameters, arguments)                                      \
    CUSHIM_DRIVER_SYMBOL(name, suffix, version, false)
#define CUSHIM_DRIVER_STREAM_CALL(support, name, suffix, version, form, form_version, parameters, arguments)           \
    CUSHIM_DRIVER_SYMBOL(name, suffix, version, false) CUSHIM_DRIVER_SYMBOL(name, suffix##form, form_version, true)
#include <cushim/driver_api.def>
};

/* A function that has per-thread forms offers only those to whoever asks for one. */
static CUdriverProcAddressQueryResult find(void **address, const char *name, int version, bool wants_per_thread)
{
    const struct entry *best[2] = {NULL, NULL};
    bool exists[2] = {false, false};
    for (const struct entry *each = entries; each < entries + COUNT_OF(entries); each++) {
        if (strcmp(each->name, name) != 0)
            continue;
        const struct entry **rival = &best[each->is_per_thread];
        exists[each->is_per_thread] = true;
        if (each->version <= version && (!*rival || (*rival)->version < each->version))
            *rival = each;
    }
    const struct entry *found = best[wants_per_thread && exists[true]];
    *address = found ? (void *)found->address : NULL;
    if (found)
        return CU_GET_PROC_ADDRESS_SUCCESS;
    return exists[false] ? CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
}

CUresult cuGetProcAddress_v2(const char *name, void **address, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *status)
{
    if (!name || !address || version > CUDA_VERSION ||
        flags > (CU_GET_PROC_ADDRESS_LEGACY_STREAM | CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM))
        return CUDA_ERROR_INVALID_VALUE;
    CUdriverProcAddressQueryResult result =
        find(address, name, version, flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
    if (status)
        *status = result;
    return CUDA_SUCCESS;
}

CUresult cuGetProcAddress(const char *name, void **address, int version, cuuint64_t flags)
{
    CUresult err = cuGetProcAddress_v2(name, address, version, flags, NULL);
    return err || *address ? err : CUDA_ERROR_NOT_FOUND;
}

/* entry.c: the driver's symbols. Each fails before cuInit, leaves the runtime's last error alone, and returns the
 * driver's codes. emu/exports makes stubs of those that we lack. */
#include "emu/api/driver/driver.h"

/* Returns what to put back, since a program's callback may call the driver in its turn. */
static bool begin_call(void)
{
    bool was_inside = cushim_api_thread.in_driver_call;
    cushim_api_thread.in_driver_call = true;
    return was_inside;
}

static CUresult end_call(bool was_inside, cudaError_t err)
{
    cushim_api_thread.in_driver_call = was_inside;
    return err ? cushim_driver_result(err) : CUDA_SUCCESS;
}

#define ENTRY(symbol, parameters, arguments)                                                                           \
    CUresult symbol parameters                                                                                         \
    {                                                                                                                  \
        bool was_inside = begin_call();                                                                                \
        return end_call(was_inside,                                                                                    \
                        cushim_api_is_initialized ? cushim_##symbol arguments : cudaErrorInitializationError);         \
    }

#define PER_THREAD(symbol, form, parameters, arguments)                                                                \
    CUresult symbol##form parameters                                                                                   \
    {                                                                                                                  \
        cushim_api_thread.per_thread_default = true;                                                                   \
        CUresult result = symbol arguments;                                                                            \
        cushim_api_thread.per_thread_default = false;                                                                  \
        return result;                                                                                                 \
    }

/* The few that work before cuInit are defined under their own names. */
#define FOR_WORKS(macro, ...) macro(__VA_ARGS__)
#define FOR_HINT FOR_WORKS
#define FOR_EARLY(macro, ...)
#define FOR_LACKED(macro, ...)

#define CUSHIM_FAMILY(title)
#define CUSHIM_DRIVER_CALL(support, name, suffix, version, parameters, arguments)                                      \
    FOR_##support(ENTRY, name##suffix, parameters, arguments)
#define CUSHIM_DRIVER_STREAM_CALL(support, name, suffix, version, form, form_version, parameters, arguments)           \
    CUSHIM_DRIVER_CALL(support, name, suffix, version, parameters, arguments)                                          \
    FOR_##support(PER_THREAD, name##suffix, form, parameters, arguments)
#define CUSHIM_DRIVER_SYMBOL(name, suffix, version, is_per_thread)
#include <cushim/driver_api.def>

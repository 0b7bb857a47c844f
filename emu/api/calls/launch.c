/* launch.c: launches with attributes. */
#include "emu/api/launch.h"
#include "emu/api/calls/calls.h"

/* These events may be reached before the kernel ends, but need not be. */
static cudaError_t record_attached_events(const cudaLaunchConfig_t *config)
{
    cudaError_t err = cudaSuccess;
    for (unsigned i = 0; !err && i < config->numAttrs; i++) {
        const cudaLaunchAttribute *attribute = &config->attrs[i];
        if (attribute->id == cudaLaunchAttributeProgrammaticEvent)
            err = cushim_call_event_record(attribute->val.programmaticEvent.event, config->stream);
        if (attribute->id == cudaLaunchAttributeLaunchCompletionEvent)
            err = cushim_call_event_record(attribute->val.launchCompletionEvent.event, config->stream);
    }
    return err;
}

cudaError_t cushim_call_launch_kernel_ex(const cudaLaunchConfig_t *config, const void *function, void **arguments)
{
    cudaError_t err =
        config ? cushim_api_launch(config, function, arguments) : cushim_api_result(cudaErrorInvalidValue);
    return err ? err : record_attached_events(config);
}

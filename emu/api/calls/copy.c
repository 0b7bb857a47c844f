/* copy.c: batches of copies. */
#include "emu/api/copy.h"
#include "emu/api/calls/calls.h"
#include "emu/api/stream.h"

/* The strictest order that the attributes can ask for is the one that a single copy keeps. */
cudaError_t cushim_call_memcpy_batch_async(void *const *to, const void *const *from, const size_t *bytes, size_t count,
                                           struct cudaMemcpyAttributes *attributes, size_t *attribute_starts,
                                           size_t attribute_count, cudaStream_t stream)
{
    cudaError_t err = cushim_api_stream_find(&stream);
    if (!err)
        err = cushim_api_require(stream->role != CUSHIM_API_LEGACY_STREAM && to && from && bytes && attributes &&
                                 attribute_starts && attribute_count > 0 && attribute_count <= count &&
                                 attribute_starts[0] == 0);
    for (size_t i = 0; !err && i < attribute_count; i++)
        err = cushim_api_require(attributes[i].srcAccessOrder >= cudaMemcpySrcAccessOrderStream &&
                                 attributes[i].srcAccessOrder <= cudaMemcpySrcAccessOrderAny);
    for (size_t i = 0; !err && i < count; i++) {
        struct cudaMemcpy3DParms request = cushim_api_linear_copy(to[i], from[i], bytes[i], cudaMemcpyDefault);
        err = cushim_api_copy(&request, CUSHIM_API_ASYNC, stream);
    }
    return err;
}

/* symbol.c: the host's access to __device__, __constant__ and __managed__ variables. */
#include "emu/api/context.h"
#include "emu/api/function.h"
#include "emu/api/runtime/copy.h"

static cudaError_t find_variable(const struct cushim_variable **variable, const void *symbol)
{
    cudaError_t err = cushim_api_enter(NULL);
    if (err)
        return err;
    *variable = symbol ? cushim_variable_by_handle(symbol) : NULL;
    if (!*variable)
        return cushim_api_refuse_handle(symbol, cudaErrorInvalidSymbol);
    return (*variable)->kind == CUSHIM_VARIABLE_WITHOUT_IMAGE ? cushim_api_refuse_image((*variable)->name)
                                                              : cudaSuccess;
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol)
{
    const struct cushim_variable *variable;
    cudaError_t err = find_variable(&variable, symbol);
    if (err)
        return err;
    if (!address)
        return cushim_api_result(cudaErrorInvalidValue);
    *address = variable->address;
    return cudaSuccess;
}

cudaError_t cudaGetSymbolSize(size_t *bytes, const void *symbol)
{
    const struct cushim_variable *variable;
    cudaError_t err = find_variable(&variable, symbol);
    if (err)
        return err;
    if (!bytes)
        return cushim_api_result(cudaErrorInvalidValue);
    *bytes = variable->size;
    return cudaSuccess;
}

/* `with_host` is the one direction that may involve the host. An empty copy is not examined at all. */
static cudaError_t find_bytes(void **address, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind,
                              enum cudaMemcpyKind with_host)
{
    *address = NULL;
    if (bytes == 0)
        return cudaSuccess;
    const struct cushim_variable *variable;
    cudaError_t err = find_variable(&variable, symbol);
    if (err)
        return err;
    if (bytes > variable->size || offset > variable->size - bytes)
        return cushim_api_result(cudaErrorInvalidValue);
    if (kind != with_host && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
        return cushim_api_result(cudaErrorInvalidMemcpyDirection);
    *address = (char *)variable->address + offset;
    return cudaSuccess;
}

cudaError_t cushim_api_copy_to_symbol(struct cudaMemcpy3DParms *request, const void *symbol, const void *from,
                                      size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    void *to;
    cudaError_t err = find_bytes(&to, symbol, bytes, offset, kind, cudaMemcpyHostToDevice);
    *request = cushim_api_linear_copy(to, from, bytes, kind);
    return err;
}

cudaError_t cushim_api_copy_from_symbol(struct cudaMemcpy3DParms *request, void *to, const void *symbol, size_t bytes,
                                        size_t offset, enum cudaMemcpyKind kind)
{
    void *from;
    cudaError_t err = find_bytes(&from, symbol, bytes, offset, kind, cudaMemcpyDeviceToHost);
    *request = cushim_api_linear_copy(to, from, bytes, kind);
    return err;
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms request;
    cudaError_t err = cushim_api_copy_to_symbol(&request, symbol, from, bytes, offset, kind);
    return err ? err : cudaMemcpy3D(&request);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms request;
    cudaError_t err = cushim_api_copy_from_symbol(&request, to, symbol, bytes, offset, kind);
    return err ? err : cudaMemcpy3D(&request);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct cudaMemcpy3DParms request;
    cudaError_t err = cushim_api_copy_to_symbol(&request, symbol, from, bytes, offset, kind);
    return err ? err : cudaMemcpy3DAsync(&request, stream);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream)
{
    struct cudaMemcpy3DParms request;
    cudaError_t err = cushim_api_copy_from_symbol(&request, to, symbol, bytes, offset, kind);
    return err ? err : cudaMemcpy3DAsync(&request, stream);
}

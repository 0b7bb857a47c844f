/* copy.h: what the entry points for copies and fills share. */
#ifndef CUSHIM_API_RUNTIME_COPY_H
#define CUSHIM_API_RUNTIME_COPY_H

#include "emu/api/copy.h"

/* Defines a call and its Async form. Each gives `function` the arguments, and then its manner and its stream. */
#define WITHOUT_PARENTHESES(...) __VA_ARGS__
#define BLOCKING_AND_ASYNC(name, parameters, function, ...)                                                            \
    cudaError_t name parameters                                                                                        \
    {                                                                                                                  \
        return function(__VA_ARGS__, CUSHIM_API_BLOCKING, NULL);                                                       \
    }                                                                                                                  \
    cudaError_t name##Async(WITHOUT_PARENTHESES parameters, cudaStream_t stream)                                       \
    {                                                                                                                  \
        return function(__VA_ARGS__, CUSHIM_API_ASYNC, stream);                                                        \
    }

/* These turn a copy to or from a __device__, __constant__ or __managed__ variable into a plain one. */
cudaError_t cushim_api_copy_to_symbol(struct cudaMemcpy3DParms *request, const void *symbol, const void *from,
                                      size_t bytes, size_t offset, enum cudaMemcpyKind kind);
cudaError_t cushim_api_copy_from_symbol(struct cudaMemcpy3DParms *request, void *to, const void *symbol, size_t bytes,
                                        size_t offset, enum cudaMemcpyKind kind);

#endif

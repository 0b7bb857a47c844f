/* symbol.h: turns a copy to or from a __device__, __constant__ or __managed__ variable into a plain one. */
#ifndef CUSHIM_API_RUNTIME_SYMBOL_H
#define CUSHIM_API_RUNTIME_SYMBOL_H

#include "emu/api/error.h"

cudaError_t cushim_api_copy_to_symbol(struct cudaMemcpy3DParms *request, const void *symbol, const void *from,
                                      size_t bytes, size_t offset, enum cudaMemcpyKind kind);
cudaError_t cushim_api_copy_from_symbol(struct cudaMemcpy3DParms *request, void *to, const void *symbol, size_t bytes,
                                        size_t offset, enum cudaMemcpyKind kind);

#endif

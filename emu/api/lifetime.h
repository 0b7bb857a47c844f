/* lifetime.h: creates contexts, counts their users, and ends them. */
#ifndef CUSHIM_API_LIFETIME_H
#define CUSHIM_API_LIFETIME_H

#include "emu/api/context.h"

cudaError_t cushim_api_context_create(struct CUctx_st **out, int device, unsigned flags);

/* The first user of a primary context makes it active, and any context ends with its last. */
cudaError_t cushim_api_context_retain(struct CUctx_st *context);
cudaError_t cushim_api_context_release(struct CUctx_st *context);

/* Waits for its work, and frees all that the context owns. The last context of a device resets that too. */
cudaError_t cushim_api_context_end(struct CUctx_st *context);

static inline unsigned cushim_api_context_flags(const struct CUctx_st *context)
{
    return context->flags | (context->is_primary ? cudaDeviceMapHost : 0);
}

#endif

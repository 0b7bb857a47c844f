/* shared_pool.h: pools that can go to another process. */
#ifndef CUSHIM_API_CALLS_SHARED_POOL_H
#define CUSHIM_API_CALLS_SHARED_POOL_H

#include <cuda_runtime_api.h>

/* Makes one of a new pool, or else destroys that. */
cudaError_t cushim_api_pool_open_file(cudaMemPool_t pool);

#endif

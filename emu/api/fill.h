/* fill.h: checks a graph's memset node. */
#ifndef CUSHIM_API_FILL_H
#define CUSHIM_API_FILL_H

#include "emu/api/operation.h"

/* Makes an operation for the current device of a fill, which may not be empty. */
cudaError_t cushim_api_prepare_fill(struct cushim_api_operation *operation, const struct cudaMemsetParams *params);

#endif

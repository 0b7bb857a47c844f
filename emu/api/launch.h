/* launch.h: checks launches, for streams and graphs alike. */
#ifndef CUSHIM_API_LAUNCH_H
#define CUSHIM_API_LAUNCH_H

#include "emu/api/operation.h"

/* Makes an operation for the current device of a launch. It points to the caller's arguments. */
cudaError_t cushim_api_prepare_launch(struct cushim_api_operation *operation, const cudaLaunchConfig_t *config,
                                      const void *function, void **arguments);

/* Whether its blocks fit a multiprocessor. A GPU takes a graph's node that does not, so preparing leaves this out. */
cudaError_t cushim_api_check_resources(const struct cushim_grid *grid);

/* The same, and then the copy of its kernel that has code for it, which may have to be lowered and loaded. */
cudaError_t cushim_api_find_code(const struct cushim_kernel **code, const struct cushim_grid *grid);
/* For a node: whether it has code, unless it could not be launched anyway. */
cudaError_t cushim_api_check_code(const struct cushim_grid *grid);
/* Does all the loading for such a node, so that none is left to do under the API's lock. */
void cushim_api_preload(const cudaLaunchConfig_t *config, const void *function);

/* Checks an attribute against a grid, and applies it if it has an effect here. */
cudaError_t cushim_api_apply_attribute(struct cushim_api_operation *operation, cudaLaunchAttributeID id,
                                       const cudaLaunchAttributeValue *value);

cudaError_t cushim_api_launch(const cudaLaunchConfig_t *config, const void *function, void **arguments);

#endif

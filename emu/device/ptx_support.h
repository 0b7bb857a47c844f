/* ptx_support.h: the functions that only translated inline PTX calls. */
#ifndef CUSHIM_DEVICE_PTX_SUPPORT_H
#define CUSHIM_DEVICE_PTX_SUPPORT_H

#include <stdint.h>

/* The address in %envreg1 and %envreg2, at which NVIDIA's headers keep a grid's barrier; 0 unless the launch is
 * cooperative. */
uint64_t cushim_grid_workspace(void);

/* cudaCGGetIntrinsicHandle and its kin. All but the first return a cudaError_t. */
uint64_t cushim_group_handle(uint32_t scope);
uint32_t cushim_group_synchronise(void);
uint32_t cushim_group_size(uint32_t *threads, uint32_t *grids);
uint32_t cushim_group_rank(uint32_t *thread, uint32_t *grid);

/* isspacep.param */
uint32_t cushim_is_parameter(const void *address);

/* %nsmid and %smid. Blocks are dealt to the multiprocessors in turn. */
uint32_t cushim_multiprocessor_count(void);
uint32_t cushim_multiprocessor_index(void);

#endif

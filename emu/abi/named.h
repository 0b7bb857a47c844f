/* named.h: how NVRTC on clang learns the symbol that an expression such as sum<float> stands for.
 *
 * It adds to the source a __device__ variable that holds the address, and whose name has this prefix. cushim-lower
 * empties each such variable, and prints a line with its name, a space and the symbol. */
#ifndef CUSHIM_ABI_NAMED_H
#define CUSHIM_ABI_NAMED_H

#define CUSHIM_NAMED_PREFIX "__cushim_named_"

#endif

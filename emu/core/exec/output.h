/* output.h: what kernels have printed. As on a GPU, it reaches stdout when the host waits for the device, or a
 * while after the kernel has finished. */
#ifndef CUSHIM_CORE_OUTPUT_H
#define CUSHIM_CORE_OUTPUT_H

#include <stddef.h>

/* Where a GPU's full buffer would lose its oldest text, this one is written out early. */
void cushim_output_append(int device, const char *text, size_t bytes);
void cushim_output_flush(int device);

#endif

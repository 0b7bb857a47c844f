/* cuda_pipeline.h: the name under which most programs ask for the pipeline primitives. */
#ifndef _CUDA_PIPELINE_H_
#define _CUDA_PIPELINE_H_

#include <cuda_pipeline_primitives.h>

#endif

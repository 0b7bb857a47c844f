/* cufftXt.h: cuFFT's extensions, which cushim lacks. Many programs include this header and use only cufft.h. */
#ifndef _CUFFTXT_H_
#define _CUFFTXT_H_

#include <cufft.h>

CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtExec)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtMakePlanMany)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtMalloc)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtSetCallback)
CUSHIM_REFUSE_FUNCTION(cufftResult, cufftXtSetGPUs)

#endif

/* cutil.h: the helpers of the first CUDA SDKs, which many programs of 2007 to 2011 include. For C and C++; there is
 * no library to link. */
#ifndef _CUTIL_H_
#define _CUTIL_H_

#include <cuda_runtime.h>

#include <cushim/compat/cutil_arguments.h>
#include <cushim/compat/cutil_checks.h>
#include <cushim/compat/cutil_compare.h>
#include <cushim/compat/cutil_files.h>
#include <cushim/compat/cutil_images.h>
#include <cushim/compat/cutil_timers.h>

#endif

/* cuda_gl_interop.h: for programs that include it and call nothing. cushim refuses all graphics interop. */
#ifndef __CUDA_GL_INTEROP_H__
#define __CUDA_GL_INTEROP_H__

#include <cuda_runtime_api.h>

#if __has_include(<GL/gl.h>)
#include <GL/gl.h>
#endif

#endif

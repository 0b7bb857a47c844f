/* module.h: the modules and libraries that a program loads for itself.
 *
 * A module belongs to a context. A library is a module that belongs to none, and either handle is the same object. Its
 * variables on a device are those of the first context there to use it, and each later one gets a copy of the library.
 * A kernel's handle, of either type, is its struct cushim_kernel. */
#ifndef CUSHIM_API_MODULE_H
#define CUSHIM_API_MODULE_H

#include "emu/abi/abi.h"
#include "emu/api/handle.h"
#include "emu/api/jit.h"
#include "emu/support/ranges.h"

enum cushim_api_module_role {
    CUSHIM_API_MODULE,
    CUSHIM_API_LIBRARY,
    CUSHIM_API_COPY_OF_LIBRARY,
    CUSHIM_API_PROGRAMS_OWN
};

struct CUmod_st {
    struct cushim_api_handle handle;
    enum cushim_api_module_role role;
    const struct cushim_module *code; /* null if it failed */
    cudaError_t failure;              /* which a library tells only when it is used */
    struct cushim_range key;
    char *image; /* of a library that may need copies */
    CUcontext first_users[CUSHIM_MAX_DEVICES];
    CUmodule original; /* of a copy */
};

/* From an image in memory, or else from the file at `path`. */
cudaError_t cushim_api_module_load(CUmodule *out, enum cushim_api_module_role role, const void *image, const char *path,
                                   const struct cushim_api_jit *jit);
cudaError_t cushim_api_module_unload(CUmodule module, enum cushim_api_module_role role);
void cushim_api_modules_reset(const struct CUctx_st *context);

/* Whether it is live and has code. */
cudaError_t cushim_api_module_check(CUmodule module);
/* The one that has this code. The program's own code gets one when it is first asked for. Null without memory. */
CUmodule cushim_api_module_of(const struct cushim_module *code);
/* Each replaces a library, or a kernel of one, by the current context's, and leaves any other handle as it is. */
cudaError_t cushim_api_localize_module(CUmodule *module);
cudaError_t cushim_api_localize_kernel(const void **kernel);
/* The only context in which this code can run, or null. */
CUcontext cushim_api_context_of_code(const struct cushim_module *code);

#endif

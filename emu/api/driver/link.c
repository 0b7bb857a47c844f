/* link.c: the driver's linker. It joins PTX, and its result is an image that holds all of that. */
#include "emu/api/driver/driver.h"
#include "emu/api/handle.h"
#include "emu/api/jit.h"
#include "emu/core/os/report.h"
#include "emu/ptx/image.h"

#include <string.h>

struct CUlinkState_st {
    struct cushim_api_handle handle;
    struct cushim_api_jit jit;
    struct ptx_module inputs;
    bool is_complete;
    char *image;
};

static struct cushim_api_kind states = {.object_bytes = sizeof(struct CUlinkState_st)};

static cudaError_t check_open(CUlinkState state)
{
    return cushim_api_handle_is(state, &states) && !state->is_complete ? cudaSuccess : cudaErrorInvalidResourceHandle;
}

cudaError_t cushim_cuLinkCreate_v2(unsigned count, CUjit_option *options, void **values, CUlinkState *state)
{
    struct cushim_api_jit jit = {0};
    cudaError_t err = IN_CONTEXT(IF_VALID(state, cushim_api_jit_read(&jit, count, options, values)));
    if (!err)
        err = cushim_api_require(jit.fallback <= CU_PREFER_BINARY);
    if (err)
        return err;
    *state = cushim_api_handle_create(&states);
    if (*state)
        (*state)->jit = jit;
    return cushim_api_memory_result(*state);
}
FIRST_AS_SECOND(cuLinkCreate)

/* Programs add the device runtime's archive for grid barriers and launches from kernels, which are built in here. */
static cudaError_t add_host_code(const char *name)
{
    if (strcmp(basename(name), "libcudadevrt.a") == 0)
        return cudaSuccess;
    cushim_report_error(NULL, "cushim's cuLink takes no host objects or archives, such as %s; add PTX or a fatbin",
                        name);
    return cudaErrorNotSupported;
}

cudaError_t cushim_cuLinkAddData_v2(CUlinkState state, CUjitInputType type, void *data, size_t size, const char *name,
                                    unsigned count, CUjit_option *options, void **values)
{
    cudaError_t err =
        AFTER(check_open(state), cushim_api_require(data && size && (unsigned)type < CU_JIT_NUM_INPUT_TYPES));
    if (err)
        return err;
    struct cushim_api_jit jit = state->jit;
    err = cushim_api_jit_read(&jit, count, options, values);
    if (err)
        return err;
    if (!name)
        name = "an unnamed input";
    if (type == CU_JIT_INPUT_OBJECT || type == CU_JIT_INPUT_LIBRARY)
        return add_host_code(name);
    if (type == CU_JIT_INPUT_NVVM)
        return cudaErrorJitCompilerNotFound;
    struct ptx_error error = {0};
    cushim_api_jit_add(&jit, &state->inputs, data, size, name, &error);
    if (type == CU_JIT_INPUT_CUBIN && error.status == PTX_INVALID)
        error.status = PTX_INVALID_IMAGE;
    return cushim_api_jit_report(&jit, &error);
}
FIRST_AS_SECOND(cuLinkAddData)

cudaError_t cushim_cuLinkAddFile_v2(CUlinkState state, CUjitInputType type, const char *path, unsigned count,
                                    CUjit_option *options, void **values)
{
    char *contents;
    size_t size;
    cudaError_t err = AFTER(check_open(state), cushim_api_read_image_file(path, &contents, &size));
    if (err)
        return err;
    err = cushim_cuLinkAddData_v2(state, type, contents, size + 1, path, count, options, values);
    free(contents);
    return err;
}
FIRST_AS_SECOND(cuLinkAddFile)

cudaError_t cushim_cuLinkComplete(CUlinkState state, void **image, size_t *size)
{
    cudaError_t err = AFTER(check_open(state), cushim_api_require(image));
    if (err)
        return err;
    size_t bytes;
    state->image = cushim_ptx_write_image(&state->inputs, &bytes);
    if (!state->image)
        return cudaErrorMemoryAllocation;
    state->is_complete = true;
    struct ptx_error error = {0};
    if (cushim_ptx_link(&state->inputs, LINK_WHOLE, &error))
        cushim_api_jit_describe(&state->jit, &state->inputs);
    cushim_ptx_free_module(&state->inputs);
    err = cushim_api_jit_report(&state->jit, &error);
    if (err)
        return err == cudaErrorInvalidPtx ? cudaErrorInvalidSource : err;
    *image = state->image;
    if (size)
        *size = bytes;
    return cudaSuccess;
}

cudaError_t cushim_cuLinkDestroy(CUlinkState state)
{
    if (!cushim_api_handle_is(state, &states))
        return cudaErrorInvalidResourceHandle;
    cushim_ptx_free_module(&state->inputs);
    free(state->image);
    cushim_api_handle_destroy(state);
    return cudaSuccess;
}

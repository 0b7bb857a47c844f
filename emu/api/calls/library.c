/* library.c: loads libraries, and finds the kernels and variables in them and in modules. */
#include "emu/api/calls/calls.h"
#include "emu/api/module.h"

#include <string.h>

static cudaError_t load(cudaLibrary_t *library, const void *image, const char *path, const enum cudaJitOption *options,
                        void **values, unsigned count, const enum cudaLibraryOption *library_options,
                        unsigned library_count)
{
    struct cushim_api_jit jit = {0};
    cudaError_t err = cushim_api_check_ordinal(cushim_api_thread.device);
    for (unsigned i = 0; !err && i < library_count; i++)
        err = cushim_api_require(library_options && (unsigned)library_options[i] <= cudaLibraryBinaryIsPreserved);
    if (!err)
        err = cushim_api_jit_read(&jit, count, (const CUjit_option *)options, values);
    return err ? err : cushim_api_module_load((CUmodule *)library, CUSHIM_API_LIBRARY, image, path, &jit);
}

cudaError_t cushim_call_library_load_data(cudaLibrary_t *library, const void *image, enum cudaJitOption *options,
                                          void **values, unsigned count, enum cudaLibraryOption *library_options,
                                          void **library_values, unsigned library_count)
{
    (void)library_values;
    return load(library, image, NULL, options, values, count, library_options, library_count);
}

cudaError_t cushim_call_library_load_from_file(cudaLibrary_t *library, const char *path, enum cudaJitOption *options,
                                               void **values, unsigned count, enum cudaLibraryOption *library_options,
                                               void **library_values, unsigned library_count)
{
    (void)library_values;
    return load(library, NULL, path, options, values, count, library_options, library_count);
}

cudaError_t cushim_call_library_unload(cudaLibrary_t library)
{
    return cushim_api_module_unload((CUmodule)library, CUSHIM_API_LIBRARY);
}

static cudaError_t open_code(const struct cushim_module **code, cudaLibrary_t library, bool arguments_are_valid)
{
    cudaError_t err = cushim_api_module_check((CUmodule)library);
    if (err)
        return err;
    *code = ((CUmodule)library)->code;
    return cushim_api_require(arguments_are_valid);
}

static const struct cushim_kernel *find_kernel(const struct cushim_module *code, const char *name)
{
    for (uint32_t i = 0; i < code->kernel_count; i++)
        if (strcmp(code->kernels[i].name, name) == 0)
            return &code->kernels[i];
    return NULL;
}

cudaError_t cushim_call_library_get_kernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name)
{
    const struct cushim_module *code;
    cudaError_t err = open_code(&code, library, kernel && name && *name);
    if (err)
        return err;
    const struct cushim_kernel *found = find_kernel(code, name);
    if (!found)
        return cushim_api_result(cudaErrorSymbolNotFound);
    *kernel = (cudaKernel_t)found;
    return cudaSuccess;
}

cudaError_t cushim_call_library_get_kernel_count(unsigned *count, cudaLibrary_t library)
{
    const struct cushim_module *code;
    cudaError_t err = open_code(&code, library, count);
    if (!err)
        *count = code->kernel_count;
    return err;
}

cudaError_t cushim_call_library_enumerate_kernels(cudaKernel_t *kernels, unsigned count, cudaLibrary_t library)
{
    const struct cushim_module *code;
    cudaError_t err = open_code(&code, library, kernels);
    for (uint32_t i = 0; !err && i < count && i < code->kernel_count; i++)
        kernels[i] = (cudaKernel_t)&code->kernels[i];
    return err;
}

static cudaError_t get_variable(void **address, size_t *bytes, cudaLibrary_t library, const char *name,
                                bool must_be_managed)
{
    const struct cushim_module *code;
    cudaError_t err = open_code(&code, library, (address || bytes) && name && *name);
    if (err)
        return err;
    for (uint32_t i = 0; i < code->variable_count; i++) {
        const struct cushim_variable *variable = &code->variables[i];
        if (variable->kind > CUSHIM_VARIABLE_MANAGED ||
            (must_be_managed && variable->kind != CUSHIM_VARIABLE_MANAGED) || strcmp(variable->name, name) != 0)
            continue;
        if (address)
            *address = variable->address;
        if (bytes)
            *bytes = variable->size;
        return cudaSuccess;
    }
    return cushim_api_result(find_kernel(code, name) ? cudaErrorInvalidValue : cudaErrorSymbolNotFound);
}

cudaError_t cushim_call_library_get_global(void **address, size_t *bytes, cudaLibrary_t library, const char *name)
{
    CUmodule module = (CUmodule)library;
    cudaError_t err = cushim_api_enter(NULL);
    if (!err)
        err = cushim_api_module_check(module);
    if (!err)
        err = cushim_api_localize_module(&module);
    return err ? err : get_variable(address, bytes, (cudaLibrary_t)module, name, false);
}

cudaError_t cushim_call_library_get_managed(void **address, size_t *bytes, cudaLibrary_t library, const char *name)
{
    return get_variable(address, bytes, library, name, true);
}

/* module.c: modules and libraries, which are one kind of object here. */
#include "emu/api/module.h"
#include "emu/api/driver/driver.h"

static cudaError_t load(CUmodule *module, const void *image, const char *path, unsigned count, CUjit_option *options,
                        void **values)
{
    struct cushim_api_jit jit = {0};
    cudaError_t err = IN_CONTEXT(cushim_api_jit_read(&jit, count, options, values));
    return err ? err : cushim_api_module_load(module, CUSHIM_API_MODULE, image, path, &jit);
}

FORWARD(cuModuleLoad, (CUmodule * module, const char *path), load(module, NULL, path, 0, NULL, NULL))
FORWARD(cuModuleLoadData, (CUmodule * module, const void *image), load(module, image, NULL, 0, NULL, NULL))
FORWARD(cuModuleLoadFatBinary, (CUmodule * module, const void *image), load(module, image, NULL, 0, NULL, NULL))
FORWARD(cuModuleLoadDataEx,
        (CUmodule * module, const void *image, unsigned count, CUjit_option *options, void **values),
        load(module, image, NULL, count, options, values))
FORWARD(cuModuleUnload, (CUmodule module), cushim_api_module_unload(module, CUSHIM_API_MODULE))
FORWARD(cuModuleGetFunction, (CUfunction * function, CUmodule module, const char *name),
        cushim_call_library_get_kernel((cudaKernel_t *)function, (cudaLibrary_t)module, name))
FORWARD(cuModuleGetFunctionCount, (unsigned *count, CUmodule module),
        cushim_call_library_get_kernel_count(count, (cudaLibrary_t)module))
FORWARD(cuModuleEnumerateFunctions, (CUfunction * functions, unsigned count, CUmodule module),
        cushim_call_library_enumerate_kernels((cudaKernel_t *)functions, count, (cudaLibrary_t)module))

cudaError_t cushim_cuModuleGetGlobal_v2(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name)
{
    cudaError_t err = cushim_api_module_check(module);
    if (err)
        return err;
    CUSHIM_DRIVER_WITHIN(module->handle.context);
    return cushim_call_library_get_global((void **)address, bytes, (cudaLibrary_t)module, name);
}

cudaError_t cushim_cuModuleGetLoadingMode(CUmoduleLoadingMode *mode)
{
    if (mode)
        *mode = CU_MODULE_LAZY_LOADING;
    return cushim_api_require(mode);
}

/* Libraries */

FORWARD(cuLibraryLoadData,
        (CUlibrary * library, const void *image, CUjit_option *options, void **values, unsigned count,
         CUlibraryOption *library_options, void **library_values, unsigned library_count),
        cushim_call_library_load_data(library, image, (enum cudaJitOption *)options, values, count,
                                      (enum cudaLibraryOption *)library_options, library_values, library_count))
FORWARD(cuLibraryLoadFromFile,
        (CUlibrary * library, const char *path, CUjit_option *options, void **values, unsigned count,
         CUlibraryOption *library_options, void **library_values, unsigned library_count),
        cushim_call_library_load_from_file(library, path, (enum cudaJitOption *)options, values, count,
                                           (enum cudaLibraryOption *)library_options, library_values, library_count))
FORWARD(cuLibraryUnload, (CUlibrary library), cushim_call_library_unload(library))
FORWARD(cuLibraryGetKernel, (CUkernel * kernel, CUlibrary library, const char *name),
        cushim_call_library_get_kernel(kernel, library, name))
FORWARD(cuLibraryGetKernelCount, (unsigned *count, CUlibrary library),
        cushim_call_library_get_kernel_count(count, library))
FORWARD(cuLibraryEnumerateKernels, (CUkernel * kernels, unsigned count, CUlibrary library),
        cushim_call_library_enumerate_kernels(kernels, count, library))
FORWARD(cuLibraryGetGlobal, (CUdeviceptr * address, size_t *bytes, CUlibrary library, const char *name),
        cushim_call_library_get_global((void **)address, bytes, library, name))
FORWARD(cuLibraryGetManaged, (CUdeviceptr * address, size_t *bytes, CUlibrary library, const char *name),
        cushim_call_library_get_managed((void **)address, bytes, library, name))

cudaError_t cushim_cuLibraryGetModule(CUmodule *module, CUlibrary library)
{
    cudaError_t err = IF_VALID(module, IN_CONTEXT(cushim_api_module_check((CUmodule)library)));
    if (err)
        return err;
    *module = (CUmodule)library;
    return cushim_api_localize_module(module);
}

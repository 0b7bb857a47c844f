/* registration.c: what the host code that nvcc writes calls, under NVIDIA's names. */
#include "emu/late/registration.h"
#include "emu/api/runtime/in_kernel_by_name.h"
#include "emu/late/binary.h"

#define FORWARD(type, name, parameters, ...)                                                                           \
    type name parameters;                                                                                              \
    type name parameters                                                                                               \
    {                                                                                                                  \
        __VA_ARGS__;                                                                                                   \
    }
#define ENTRY(handle_type) (struct cushim_binary * binary, handle_type handle, const void *unused, const char *name)

/* clang-format off */
FORWARD(void *, __cudaRegisterFatBinary, (const void *wrapper), return cushim_register_fatbin(wrapper))
FORWARD(void, __cudaRegisterFunction, ENTRY(const void *), cushim_register_kernel(binary, handle, unused, name))
FORWARD(void, __cudaRegisterVar, ENTRY(const void *), cushim_register_variable(binary, handle, unused, name))
FORWARD(void, __cudaRegisterManagedVar, ENTRY(void **), cushim_register_managed(binary, handle, unused, name))
FORWARD(void, __cudaRegisterFatBinaryEnd, (struct cushim_binary *binary), cushim_binary_end(binary))
FORWARD(void, __cudaUnregisterFatBinary, (struct cushim_binary *binary), cushim_binary_unregister(binary))
/* Called before the host first uses a managed variable. */
FORWARD(bool, __cudaInitModule, (struct cushim_binary *binary), return cushim_binary_load(binary))

/* A stub asks once for its kernel, and never learns of a failure. Its own address serves, and fails each launch. */
FORWARD(cudaError_t, __cudaGetKernel, (const void **kernel, const void *stub), *kernel = stub; return cudaSuccess)
/* clang-format on */

/* Kernels that are lowered late find the device's runtime only if the program was linked with it. */
__attribute__((used)) static cudaError_t (*const device_runtime)(void) = cushim_in_kernel_take_error;

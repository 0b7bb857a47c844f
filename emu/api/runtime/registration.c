/* registration.c: what the host code that nvcc writes calls as a program or a library starts and ends. */
#include "emu/api/runtime/in_kernel_by_name.h"
#include "emu/late/binary.h"

void **__cudaRegisterFatBinary(const void *wrapper);
void __cudaRegisterFatBinaryEnd(void **binary);
void __cudaUnregisterFatBinary(void **binary);
void __cudaRegisterFunction(void **binary, const void *stub, const void *unused, const char *name);
void __cudaRegisterVar(void **binary, const void *shadow, const void *unused, const char *name);
void __cudaRegisterManagedVar(void **binary, void **pointer, const void *unused, const char *name);
char __cudaInitModule(void **binary);
/* For an object of cushim-cc -rdc. `file` is the __dso_handle of the program or library that it is in. */
void cushim_register_relocatable(void (*register_all)(void **binary), const void *wrapper, void *file);

int __cxa_atexit(void (*function)(void *), void *argument, void *file);

/* Kernels that are lowered late find the device's runtime only if the program was linked with it. */
__attribute__((used)) static cudaError_t (*const device_runtime)(void) = cushim_in_kernel_take_error;

void **__cudaRegisterFatBinary(const void *wrapper)
{
    bool is_new;
    return (void **)cushim_binary_begin(wrapper, NULL, &is_new);
}

void __cudaRegisterFatBinaryEnd(void **binary)
{
    cushim_binary_end((struct cushim_binary *)binary);
}

void __cudaUnregisterFatBinary(void **binary)
{
    cushim_binary_unregister((struct cushim_binary *)binary);
}

static void unregister(void *binary)
{
    cushim_binary_unregister(binary);
}

void cushim_register_relocatable(void (*register_all)(void **binary), const void *wrapper, void *file)
{
    bool is_new;
    struct cushim_binary *binary = cushim_binary_begin(wrapper, file, &is_new);
    register_all((void **)binary);
    cushim_binary_end(binary);
    if (is_new)
        __cxa_atexit(unregister, binary, file);
}

/* These three are passed more, which the PTX tells too. */

void __cudaRegisterFunction(void **binary, const void *stub, const void *unused, const char *name)
{
    (void)unused;
    cushim_binary_add_handle((struct cushim_binary *)binary, (struct cushim_late_handle){name, .handle = stub});
}

void __cudaRegisterVar(void **binary, const void *shadow, const void *unused, const char *name)
{
    (void)unused;
    cushim_binary_add_handle((struct cushim_binary *)binary,
                             (struct cushim_late_handle){name, .is_variable = true, .handle = shadow});
}

void __cudaRegisterManagedVar(void **binary, void **pointer, const void *unused, const char *name)
{
    (void)unused;
    cushim_binary_add_handle((struct cushim_binary *)binary,
                             (struct cushim_late_handle){name, .is_variable = true, .managed = pointer});
}

/* Called before the host first uses a managed variable. */
char __cudaInitModule(void **binary)
{
    return (char)(binary && cushim_binary_load((struct cushim_binary *)binary));
}

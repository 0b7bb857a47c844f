/* host_runtime.h: nvcc's last pass reads the toolkit's types afresh through this header, so it needs the prelude too.
 */
#pragma GCC system_header

#include <cushim/compat/prelude.h>

/* A program on the launch layer may have NVIDIA's runtime too, which must not get these kernels. */
#ifdef __CUSHIM_NVCC__
#pragma redefine_extname __cudaRegisterFatBinary cushim_register_fatbin
#pragma redefine_extname __cudaRegisterFunction cushim_register_kernel
#pragma redefine_extname __cudaRegisterVar cushim_register_variable
#pragma redefine_extname __cudaRegisterManagedVar cushim_register_managed
#pragma redefine_extname __cudaRegisterFatBinaryEnd cushim_binary_end
#pragma redefine_extname __cudaUnregisterFatBinary cushim_binary_unregister
#pragma redefine_extname __cudaInitModule cushim_binary_load
#endif

#include_next <crt/host_runtime.h>

#undef hostNumaMultinodeIpcSupported

/* It is read twice, and declares how kernels are registered the second time. */
#if defined(__CUSHIM_NVCC__) && defined(__REGISTERFUNCNAME)
/* By this name a link knows that the object is for the emulator. */
extern "C" void cushim_emulator() __asm__("cushim_module_load");
__attribute__((used)) static void (*const cushim_emulator_mark)() = cushim_emulator;

#ifdef __NV_MODULE_ID
/* Under another name, since g++ declares its own for any static object with a destructor. */
extern "C" __attribute__((visibility("hidden"))) void *cushim_dso_handle __asm__("__dso_handle");
extern "C" void cushim_register_relocatable(void (*register_all)(void **), void *wrapper, void *file);

/* With -rdc, nvcc leaves this function to the device link. We have none: the runtime links the PTX of each program or
 * shared library when it is first used. */
void __REGISTERFUNCNAME(__NV_MODULE_ID)(void (*register_all)(void **), void *wrapper, void *, void (*)(void *))
{
    static bool is_registered;
    if (!is_registered)
        cushim_register_relocatable(register_all, wrapper, &cushim_dso_handle);
    is_registered = true;
}

/* That use may be in the constructor of an earlier object, so nvcc's own comes too late. */
static void __sti____cudaRegisterAll(void);
__attribute__((constructor(101))) static void cushim_register_early()
{
    __sti____cudaRegisterAll();
}
#endif
#endif

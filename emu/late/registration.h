/* registration.h: what the host code that nvcc writes calls as a program or a library starts and ends.
 *
 * cushim-cc's objects call these names, and so reach the emulator even in a program that has NVIDIA's runtime for its
 * other back end. binary.h has the rest. */
#ifndef CUSHIM_LATE_REGISTRATION_H
#define CUSHIM_LATE_REGISTRATION_H

struct cushim_binary;

struct cushim_binary *cushim_register_fatbin(const void *wrapper); /* __cudaRegisterFatBinary */
/* In its place for an object of cushim-cc -rdc. `file` is the __dso_handle of the program or library that it is in. */
void cushim_register_relocatable(void (*register_all)(struct cushim_binary *binary), const void *wrapper, void *file);

/* __cudaRegisterFunction, __cudaRegisterVar and __cudaRegisterManagedVar are passed more, which the PTX tells too. */
void cushim_register_kernel(struct cushim_binary *binary, const void *stub, const void *unused, const char *name);
void cushim_register_variable(struct cushim_binary *binary, const void *shadow, const void *unused, const char *name);
void cushim_register_managed(struct cushim_binary *binary, void **pointer, const void *unused, const char *name);

#endif

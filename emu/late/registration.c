/* registration.c: hands what is registered to its binary. */
#include "emu/late/registration.h"

#include "emu/late/binary.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *file);

struct cushim_binary *cushim_register_fatbin(const void *wrapper)
{
    bool is_new;
    return cushim_binary_begin(wrapper, NULL, &is_new);
}

static void unregister(void *binary)
{
    cushim_binary_unregister(binary);
}

void cushim_register_relocatable(void (*register_all)(struct cushim_binary *binary), const void *wrapper, void *file)
{
    bool is_new;
    struct cushim_binary *binary = cushim_binary_begin(wrapper, file, &is_new);
    register_all(binary);
    cushim_binary_end(binary);
    if (is_new)
        __cxa_atexit(unregister, binary, file);
}

void cushim_register_kernel(struct cushim_binary *binary, const void *stub, const void *unused, const char *name)
{
    (void)unused;
    cushim_binary_add_handle(binary, (struct cushim_late_handle){name, .handle = stub});
}

void cushim_register_variable(struct cushim_binary *binary, const void *shadow, const void *unused, const char *name)
{
    (void)unused;
    cushim_binary_add_handle(binary, (struct cushim_late_handle){name, .is_variable = true, .handle = shadow});
}

void cushim_register_managed(struct cushim_binary *binary, void **pointer, const void *unused, const char *name)
{
    (void)unused;
    cushim_binary_add_handle(binary, (struct cushim_late_handle){name, .is_variable = true, .managed = pointer});
}

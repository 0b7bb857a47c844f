/* info.c: `cushim info`, which lists what this cushim was built with, and the devices that it finds. */
#include "config.h"

#include "tools/cushim/commands.h"

#include <stdio.h>

static void print_row(const char *name, const char *value)
{
    if (*value)
        printf("%-15s%s\n", name, value);
}

int info_command(const struct arguments *arguments)
{
    if (arguments->own.count || arguments->program.count)
        fail_with_usage();
    print_row("version", PACKAGE_VERSION);
    print_row("back ends", CUSHIM_BACKENDS " (default: " CUSHIM_DEFAULT_BACKEND ")");
    print_row("engines", HAVE_EMULATION ? CUSHIM_ENGINES " (default: " CUSHIM_DEFAULT_ENGINE ")" : "none");
    print_row("front ends", HAVE_LLVM ? CUSHIM_FRONTENDS " (default: " CUSHIM_DEFAULT_FRONTEND ")" : "");
    print_row("toolkit", toolkit_folder());
    print_row("host compiler", CUSHIM_HOST_CXX);
    print_row("clang", CUSHIM_CLANG);
    print_row("nvcc for PTX", CUSHIM_FRONTEND_NVCC);
    print_row("CCCL", CUSHIM_CCCL_VERSION);
    print_row("nvcc", CUSHIM_NVCC);
    print_row("hipcc", CUSHIM_HIPCC);
    fflush(stdout);
    struct words list_devices = words_of(toolkit_path("libexec/cushim-devices"));
    steer_loader(list_devices.items[0]);
    return run(&list_devices);
}

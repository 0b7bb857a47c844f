/* help.c: --help and --version. */
#include "config.h"

#include "tools/cc/request.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 34 };

static void print_option(const char *long_name, const char *short_name, const char *value, const char *help)
{
    if (!help)
        return;
    const char *usage = short_name ? format("-%s", short_name) : format("--%s", long_name);
    if (value)
        usage = format("%s%s%s", usage, short_name && !strchr(value, '|') ? " " : "=", value);
    if (strlen(usage) >= HELP_COLUMN)
        printf("  %s\n  %-*s%s\n", usage, HELP_COLUMN, "", help);
    else
        printf("  %-*s%s\n", HELP_COLUMN, usage, help);
}

void print_help(void)
{
    puts("Usage: cushim-cc [OPTIONS] FILES\n"
         "Compile and link CUDA programs for the CPU or a GPU, with nvcc's options.");
#define HEADING(text) puts("\n" text ":");
#define OPTION(long_name, short_name, value, action, help) print_option(long_name, short_name, value, help);
#include "tools/cc/options.def"
    puts("\nnvcc's long names work too. Its options that only tune GPU code, such as -lineinfo and -maxrregcount,\n"
         "are accepted, and passed on with --backend=cuda.\n"
         "\nExamples:\n"
         "  cushim-cc -O2 saxpy.cu -o saxpy\n"
         "  cushim-cc -rdc=true -c solver.cu && cushim-cc solver.o main.cpp -o solver\n"
         "  cushim-cc --backend=cuda -arch=sm_20 old.cu -o old");
}

void print_version(void)
{
    printf("cushim-cc " PACKAGE_VERSION ", standing in for CUDA " NVCC_MAJOR "." NVCC_MINOR "\n");
    /* Build systems know nvcc by these two lines. Meson takes what follows the last capital V, so they come last. */
    if (equal(program_invocation_short_name, "nvcc"))
        puts("It is not NVIDIA's compiler, but answers to: nvcc: NVIDIA (R) Cuda compiler driver\n"
             "Cuda compilation tools, release " NVCC_MAJOR "." NVCC_MINOR ", V" NVCC_MAJOR "." NVCC_MINOR
             "." NVCC_BUILD);
}

/* env.c: the settings under which build systems take cushim for the CUDA toolkit. `cushim env` prints them, and
 * `cushim exec` runs a command under them. */
#include "config.h"

#include "tools/cushim/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where Makefiles, Meson and CMake's oldest way look for the toolkit's folder. */
static const char *const root_variables[] = {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_BIN_PATH"};

/* The setting that puts `item` at the head of a list. */
static const char *prepended(const char *name, const char *item, char separator)
{
    const char *old = getenv(name);
    return old && *old ? format("%s=%s%c%s", name, item, separator, old) : format("%s=%s", name, item);
}

static void add_toolkit(struct words *settings, const char *root, const char *programs)
{
    add(settings, prepended("PATH", format("%s:%s", programs, toolkit_path("linker")), ':'),
        format("CUDACXX=%s/bin/nvcc", root), format("CUDAToolkit_ROOT=%s", root));
    /* For programs whose link does not pass through nvcc, and so records no path to the runtime. */
    add(settings, prepended("LD_LIBRARY_PATH", format("%s/lib64", folder_of(programs)), ':'));
    /* conda-forge's toolkit keeps its headers further down, where only CMake looks. */
    const char *home = is_file(format("%s/include/cuda_runtime_api.h", root)) ? root : folder_of(programs);
    for (size_t i = 0; i < COUNT_OF(root_variables); i++)
        add(settings, format("%s=%s", root_variables[i], home));
}

/* ccache knows nothing of nvcc's variables, of the CPU, or of the programs that cushim-cc runs. It cuts this setting
 * into commands at semicolons, and those at spaces. A command of the user's stays. */
static const char *ccache_setting(void)
{
    const char *old = getenv("CCACHE_COMPILERCHECK"), *nvcc = toolkit_path("bin/nvcc");
    const char *ours = format("%s --identify %%compiler%%", strpbrk(nvcc, "; \t\n") ? "nvcc" : nvcc);
    if (!old || !strchr(old, ' ') || starts_with(old, "string:"))
        return format("CCACHE_COMPILERCHECK=%s", ours);
    return format("CCACHE_COMPILERCHECK=%s%s", old, strstr(old, ours) ? "" : format(";%s", ours));
}

/* NAME=VALUE for each variable. */
static struct words toolkit_environment(const struct words *options)
{
    bool gpu = false;
    struct words flags = {0};
    FOR_EACH (option, *options) {
        if (equal(option, "--check") || equal(option, "--exact-math") || starts_with(option, "--frontend="))
            add(&flags, option);
        else if (equal(option, "--backend=emu") || equal(option, "--backend=cuda"))
            gpu = ends_with(option, "cuda");
        else
            fail_with_usage();
    }
    if (gpu && !HAVE_CUDA)
        fail("this cushim has no cuda back end; configure it --with-cuda");
    if (gpu && has_word(&flags, "--check"))
        fail("--check runs on the emulator alone, so it needs --backend=emu");

    struct words settings = {0};
    if (gpu)
        add_toolkit(&settings, folder_of(folder_of(CUSHIM_NVCC)), toolkit_path("gpu/bin"));
    else
        add_toolkit(&settings, toolkit_folder(), toolkit_path("bin"));
    add(&settings, ccache_setting());
    if (flags.count)
        add(&settings, prepended("NVCC_APPEND_FLAGS", command_line(&flags), ' '));
    return settings;
}

int env_command(const struct arguments *arguments)
{
    if (arguments->program.count)
        fail_with_usage();
    struct words settings = toolkit_environment(&arguments->own);
    FOR_EACH (setting, settings) {
        int name_length = (int)strcspn(setting, "=");
        printf("export %.*s=%s\n", name_length, setting, shell_quoted(setting + name_length + 1));
    }
    return EXIT_SUCCESS;
}

int exec_command(const struct arguments *arguments)
{
    if (!arguments->program.count)
        fail_with_usage();
    struct words settings = toolkit_environment(&arguments->own);
    FOR_EACH (setting, settings)
        putenv((char *)setting);
    steer_loader(arguments->program.items[0]);
    become(&arguments->program);
}

/* env.c: `cushim env`, which prints the settings under which build systems take cushim for the CUDA toolkit. */
#include "tools/cushim/commands.h"
#include "tools/support/layout.h"
#include "tools/support/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where CMake's three ways, Meson and Makefiles look for the toolkit's folder. */
static const char *const root_variables[] = {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDA_BIN_PATH",
                                             "CUDAToolkit_ROOT"};

static const char *search_path_with(const char *name, const char *folder)
{
    const char *old = getenv(name);
    return old && *old ? format("%s=%s:%s", name, folder, old) : format("%s=%s", name, folder);
}

struct words toolkit_environment(void)
{
    struct words settings = {0};
    add(&settings, search_path_with("PATH", toolkit_path("bin")), format("CUDACXX=%s", toolkit_path("bin/nvcc")));
    /* For programs whose link does not pass through nvcc, and so records no path to the runtime. */
    add(&settings, search_path_with("LD_LIBRARY_PATH", toolkit_path("lib64")));
    for (size_t i = 0; i < COUNT_OF(root_variables); i++)
        add(&settings, format("%s=%s", root_variables[i], toolkit_folder()));
    return settings;
}

int env_command(const struct arguments *arguments)
{
    if (arguments->own.count || arguments->program.count)
        fail_with_usage();
    struct words settings = toolkit_environment();
    FOR_EACH_WORD (setting, &settings) {
        int name_length = (int)strcspn(setting, "=");
        printf("export %.*s=%s\n", name_length, setting, shell_quoted(setting + name_length + 1));
    }
    return EXIT_SUCCESS;
}

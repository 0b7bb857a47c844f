/* main.c: the `ld` that `cushim exec` puts in front of the system's, since CMake and most Makefiles link without nvcc.
 *
 * An emulated program gets one runtime for all its parts, and none of NVIDIA's code. A program for a GPU gets the taps
 * by which it can be recorded. Any other link passes through untouched. */
#include "config.h"

#include "tools/linker/inputs.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Several installations of cushim may be on PATH. */
static const char *system_linker(void)
{
    const char *search_path = getenv("PATH");
    char *folders = format("%s", search_path ? search_path : "");
    for (const char *folder; (folder = strsep(&folders, ":"));) {
        const char *path = realpath(format("%s/ld", *folder ? folder : "."), NULL);
        if (path && access(path, X_OK) == 0 && !ends_with(path, "/cushim/linker/ld"))
            return path;
    }
    fail("cannot find the system's ld on PATH");
}

static bool is_runtime(const char *argument)
{
    return equal(library_name(argument), "cudart");
}

static const char *runtime_file(const struct words *arguments)
{
    FOR_EACH (argument, *arguments)
        if (is_runtime(argument) && library_file(arguments, argument))
            return library_file(arguments, argument);
    return NULL;
}

static bool names_static_runtime(const struct words *arguments)
{
    FOR_EACH (argument, *arguments)
        if (is_runtime(argument) && (strstr(name_of(argument), "_static") || ends_with(argument, ".a")))
            return true;
    return false;
}

static bool is_for_emulator(const struct words *arguments)
{
    bool names_library = false;
    FOR_EACH (argument, *arguments)
        if (is_in_runtime(argument)) {
            const char *path = library_file(arguments, argument);
            if (path && is_own_library(path))
                return true;
            names_library = true;
        }
    if (!names_library || input_that_mentions(arguments, "cushim_module_load"))
        return names_library;
    /* With no kernels to tell by, it is the toolkit that `cushim exec` was asked for. */
    const char *home = getenv("CUDA_HOME");
    return home && is_same_file(home, toolkit_folder()) && !input_that_mentions(arguments, "__cudaRegisterFatBinary");
}

static struct words emulator_arguments(const struct words *given)
{
    /* First, so that a Makefile's -L of NVIDIA's folder comes to nothing, as it does for our nvcc. */
    struct words arguments = words_of(format("-L%s", toolkit_path("lib64")));
    /* A library takes the shared runtime, and a program lends its own to the libraries that it loads. */
    if (has_word(given, "-shared"))
        add(&arguments, "--push-state", "--no-as-needed", toolkit_path("lib64/libcudart-cushim.so"), "--pop-state");
    else
        add(&arguments, format("--dynamic-list=%s", toolkit_path("lib64/cudart.exports")));
    struct words search_options = library_search_options(given);
    add_all(&arguments, &search_options);

    struct words as_given = words_of(arguments.items[0]);
    add_all(&as_given, given);
    refuse_nvidia_code(&as_given);

    /* A program on the static runtime stands alone, so it takes cuBLAS and the rest from there too. */
    bool stands_alone = names_static_runtime(given) && !has_word(given, "-shared");
    FOR_EACH (argument, *given) {
        bool is_replaced = stands_alone && is_in_runtime(argument);
        add(&arguments, is_replaced && !is_runtime(argument) ? "-lcudart_static" : argument);
        /* NVIDIA's does without, so a program in C may not name it. */
        if (is_replaced)
            add(&arguments, "-lm");
    }
    return arguments;
}

static struct words gpu_arguments(const struct words *given)
{
    struct words arguments = {0};
    FOR_EACH (argument, *given) {
        if (is_runtime(argument))
            add(&arguments, library_path("libcushim.a"));
        add(&arguments, argument);
    }
    add_array(&arguments, tap_options(given).items);
    add(&arguments, "--as-needed", "-lstdc++", "-lm", "-lpthread", "-ldl");
    return arguments;
}

/* Null if the link is none of our business. */
static const char *const *rewritten_arguments(const struct words *given)
{
    /* cushim-cc and pkg-config's flags see to a GPU's link themselves, and it may hold the emulator's kernels too. */
    if (has_word(given, "--wrap=__cudaRegisterFunction") || has_word(given, "-r"))
        return NULL;
    if (is_for_emulator(given))
        return emulator_arguments(given).items;
    return runtime_file(given) && HAVE_CUDA ? gpu_arguments(given).items : NULL;
}

int main(int argc, char **argv)
{
    program_invocation_short_name = "cushim";
    const char *const *original = (const char *const *)argv + (argc > 0);
    struct words given = expand_response_files(original), command = {0};
    const char *const *rewritten = rewritten_arguments(&given);
    add(&command, system_linker());
    add_array(&command, rewritten ? rewritten : original);
    become(&command);
}

/* vendor.c: keep NVIDIA's code out of an emulated program, and tap it in one for a GPU. */
#include "tools/linker/inputs.h"

bool is_own_library(const char *path)
{
    return is_file(format("%s/libcudart-cushim.so", folder_of(path))) ||
           (equal(library_name(path), "cudart") && mentions(path, "cushim_api_enter"));
}

bool is_in_runtime(const char *argument)
{
    return is_same_file(toolkit_path(format("lib64/lib%s.so", library_name(argument))),
                        toolkit_path("lib64/libcudart-cushim.so"));
}

/* Unlike the newer tag, RPATH comes before LD_LIBRARY_PATH, and also serves the program's libraries. */
struct words library_search_options(const struct words *options)
{
    /* glibc's start-up code aborts at either tag in such a program. */
    if (has_word(options, "-static-pie") || has_word(options, "--no-dynamic-linker"))
        return (struct words){0};
    return words_of("--disable-new-dtags", "-rpath", toolkit_path("lib64"));
}

void refuse_nvidia_code(const struct words *arguments)
{
    FOR_EACH (argument, *arguments) {
        const char *path = is_vendor_library(library_name(argument)) ? library_file(arguments, argument) : NULL;
        if (path && !is_own_library(path))
            fail("%s is NVIDIA's, and cannot work with the emulator; cushim's libraries are in %s", path,
                 toolkit_path("lib64"));
    }
    const char *object = input_that_mentions(arguments, "__cudaRegisterFatBinary");
    if (object && !mentions(object, "cushim_module_load"))
        fail("%s was compiled for a GPU, and cannot be linked with the emulator; build it again with cushim's nvcc, or "
             "build everything under `cushim exec --backend=cuda`",
             object);
}

/* The tap's references to these are weak, and would draw nothing out of an archive. */
static struct words shared_libraries(const struct words *arguments)
{
    struct words names = {0};
    FOR_EACH (argument, *arguments)
        if (!ends_with(argument, "_static") && !ends_with(argument, ".a"))
            add(&names, library_name(argument));
    return names;
}

struct words tap_options(const struct words *arguments)
{
    struct words options = {0}, libraries = shared_libraries(arguments);
#define WRAP(name) add(&options, "--wrap=" #name);
#define WRAP_BOTH(name) WRAP(name) WRAP(name##_ptsz)
#define WRAP_COPY(name) WRAP(name) WRAP(name##_ptds)
#include "runtime/trace/tap/cuda_calls.def"
#undef WRAP_COPY
#undef WRAP_BOTH
#undef WRAP
    static const struct {
        const char *library, *option;
    } calls[] = {
#define LIBRARY_CALL(library, name, suffix, output) {#library, "--wrap=" #name #suffix},
#include "runtime/trace/format/library_calls.def"
    };
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        if (has_word(&libraries, calls[i].library))
            add(&options, calls[i].option);
    return options;
}

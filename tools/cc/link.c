/* link.c: the last step, on each back end. An emulated program never gets a library of NVIDIA's. */
#include "config.h"

#include "tools/cc/clang.h"
#include "tools/linker/inputs.h"

#include <stdio.h>
#include <string.h>

/* A program for another GPU does without these. */
static const char runtime_libraries[] = "cuda cudart cudadevrt culibos";
/* The old SDK's helpers, which runtime/compat has as headers. */
static const char sdk_libraries[] = "cutil shrutil";

static bool is_runtime_library(const char *name)
{
    struct words names = split(runtime_libraries, " ");
    return has_word(&names, replace_all(name, "_static", ""));
}

static bool is_missing_sdk_library(const struct request *request, const char *name)
{
    FOR_EACH (folder, request->library_folders)
        if (is_file(format("%s/lib%s.a", folder, name)) || is_file(format("%s/lib%s.so", folder, name)))
            return false;
    return starts_with_any(name, sdk_libraries);
}

static void require_own_library(const char *name)
{
    if (is_vendor_library(library_name(format("-l%s", name))) &&
        !is_file(toolkit_path(format("lib64/lib%s.a", name))) && !is_file(toolkit_path(format("lib64/lib%s.so", name))))
        fail("cushim lacks the library %s, and NVIDIA's own cannot work with the emulator", name);
}

static void add_users_libraries(struct words *command, const struct request *request, enum backend backend)
{
    FOR_EACH (folder, request->library_folders)
        if (backend != BACKEND_EMU || !is_nvidia_folder(folder))
            add(command, format("-L%s", folder));
    FOR_EACH (library, request->libraries) {
        const char *name = library + strlen("-l");
        if (backend == BACKEND_EMU)
            require_own_library(name);
        bool is_needless = backend == BACKEND_EMU ? is_in_runtime(library) && !equal(request->cudart, "none")
                                                  : backend == BACKEND_HIP && is_runtime_library(name);
        if (!is_needless && !is_missing_sdk_library(request, name))
            add(command, library);
    }
}

static void add_emulator_runtime(struct words *command, const struct request *request)
{
    /* Shared libraries share one device only if they share the runtime. */
    if (equal(request->cudart, "shared") || (request->shared && !equal(request->cudart, "none")))
        add(command, "-lcudart");
    else if (equal(request->cudart, "static"))
        add(command, "-lcudart_static", "-Xlinker", format("--dynamic-list=%s", toolkit_path("lib64/cudart.exports")));
}

/* clang's code calls LLVM's OpenMP runtime. That serves g++'s code too, so it comes first and the program has one. */
static void add_openmp_runtime(struct words *command, const struct request *request)
{
    if (*CUSHIM_OPENMP_LIBDIR &&
        (has_word(&request->host_options, "-fopenmp") || has_word(&request->libraries, "-lgomp")))
        add(command, CUSHIM_OPENMP_LIBDIR "/libomp.so", "-Wl,-rpath," CUSHIM_OPENMP_LIBDIR);
}

static struct words host_link_command(const struct request *request, const struct words *inputs)
{
    enum backend backend = host_backend(request);
    struct words command = words_of(host_compiler(request)),
                 search_options = library_search_options(&request->host_options);
    if (backend == BACKEND_EMU && !request->target)
        add_each(&command, "-Xlinker", &search_options);
    add_all(&command, &request->host_options);
    add_each(&command, "-Xlinker", &request->linker_options);
    add_all(&command, inputs);
    if (backend == BACKEND_EMU) {
        const char *simd_code = link_device_code(request, inputs);
        if (simd_code)
            add(&command, simd_code);
        if (request->target)
            add(&command,
                format("-L%s", folder_of(path_for_target(request, toolkit_path("lib64/libcudart_static.a")))));
        add(&command, format("-L%s", toolkit_path("lib64")));
        add_openmp_runtime(&command, request);
    }
    add_users_libraries(&command, request, backend);
    if (backend == BACKEND_EMU) {
        refuse_nvidia_code(&command);
        add_emulator_runtime(&command, request);
    }
    add(&command, path_for_target(request, library_path("libcushim.a")));
    if (request->coverage && HAVE_LLVM)
        add(&command, coverage_runtime(request));
    if (request->coverage)
        add(&command, "--coverage");
    if (backend == BACKEND_HIP)
        add_array(&command, split("-Wl,--wrap=__hipRegisterFunction " CUSHIM_HIP_LIBS, " ").items);
    add(&command, "-lstdc++", "-lrt", "-lpthread", "-ldl", "-lm");
    return command;
}

static struct words nvcc_link_command(const struct request *request, const struct words *inputs)
{
    struct words command = gpu_nvcc_command(request), linker_options = {0};
    add_nvcc_list(&command, "-Xcompiler", &request->host_options);
    add(&command, "-forward-unknown-to-host-linker", "-cudart", request->cudart);
    add_all(&command, inputs);
    add_users_libraries(&command, request, BACKEND_CUDA);
    if (request->goal == GOAL_DEVICE_LINK) {
        add(&command, "-dlink");
        return command;
    }
    add(&command, library_path("libcushim.a"), "-lstdc++", "-lm");
    add_all(&linker_options, &request->linker_options);
    /* The launch layer learns of kernels, and the recorder of calls, by standing between the program and cudart. */
    add(&linker_options, "--wrap=__cudaRegisterFunction");
    add_array(&linker_options, tap_options(&request->libraries).items);
    add_nvcc_list(&command, "-Xlinker", &linker_options);
    return command;
}

/* On the emulator the ordinary linker joins device code too, so this step has at most simd code to add. */
static struct words device_link_command(const struct request *request, const struct words *inputs)
{
    const char *object = host_backend(request) == BACKEND_EMU ? link_device_code(request, inputs) : NULL;
    return object ? words_of(host_compiler(request), "-r", "-nostdlib", object)
                  : words_of(host_compiler(request), "-x", "c", "-c", "/dev/null");
}

static struct words link_command(const struct request *request, const struct words *inputs, const char *output)
{
    struct words command = {0};
    if (request->goal == GOAL_ARCHIVE) {
        add(&command, "ar", "rcs", output);
        add_all(&command, inputs);
        return command;
    }
    if (host_backend(request) == BACKEND_CUDA)
        command = nvcc_link_command(request, inputs);
    else if (request->goal == GOAL_DEVICE_LINK)
        command = device_link_command(request, inputs);
    else
        command = host_link_command(request, inputs);
    /* Build systems pass -shared to a device link too, which gives an object all the same. */
    if (request->shared && (request->goal != GOAL_DEVICE_LINK || host_backend(request) == BACKEND_CUDA))
        add(&command, "-shared");
    add(&command, "-o", output);
    return command;
}

void link_inputs(const struct request *request, const struct words *inputs, const char *output)
{
    struct words command = link_command(request, inputs, output);
    /* ar would add to an old archive. */
    if (request->goal == GOAL_ARCHIVE && is_file(output) && !request->dry_run)
        remove(output);
    begin_output(output);
    run_or_exit(&command);
    finish_output();
}

void describe_toolkit(const struct request *request)
{
    fprintf(stderr, "#$ TOP=%s\n", toolkit_folder());
    fprintf(stderr, "#$ NVVMIR_LIBRARY_DIR=%s\n", toolkit_path("nvvm/libdevice"));
    fprintf(stderr, "#$ INCLUDES=\"-I%s\"\n", toolkit_path("include"));
    fprintf(stderr, "#$ LIBRARIES=%s\n", shell_quoted(format("-L%s", toolkit_path("lib64"))));
    fprintf(stderr, "#$ ARCHITECTURE=-arch compute_%u\n", emulated_architecture(request).number / 10);
}

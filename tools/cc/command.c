/* command.c: the parts of a command line that clang, g++, nvcc and hipcc have in common. */
#include "config.h"

#include "tools/cc/compile.h"

#include <string.h>

const char *host_compiler(const struct request *request)
{
    const char *chosen = request->host_compiler;
    if (!chosen)
        return CUSHIM_HOST_CXX;
    return is_folder(chosen) ? format("%s/g++", chosen) : chosen;
}

bool is_nvidia_folder(const char *folder)
{
    /* Debian keeps them among the system's own, which are searched last anyway. */
    return is_file(format("%s/crt/host_config.h", folder)) || is_file(format("%s/libculibos.a", folder));
}

static struct words usable_folders(const struct words *folders, enum backend backend)
{
    struct words usable = {0};
    FOR_EACH (folder, *folders)
        if (backend == BACKEND_HIP || !(is_nvidia_folder(folder) || is_same_file(folder, toolkit_path("include"))))
            add(&usable, folder);
    return usable;
}

struct words users_header_folders(const struct request *request)
{
    struct words folders = usable_folders(&request->include_folders, BACKEND_EMU);
    struct words system_folders = usable_folders(&request->system_folders, BACKEND_EMU);
    add_all(&folders, &system_folders);
    return folders;
}

struct source *job_sources(const struct job *job, enum dialect dialect)
{
    const struct request *request = job->request;
    struct words folders = users_header_folders(request);
    struct search_path search = {&folders, &request->macros, &request->preincludes};
    struct source *sources = read_sources(job->input, &search);
    rewrite_sources(sources, job->language == LANGUAGE_CUDA ? dialect : DIALECT_HOST);
    return sources;
}

void add_identity_macros(struct words *command, const struct job *job)
{
    add(command, "-D__CUSHIM__", "-D__NVCC__", "-D__CUDACC_VER_MAJOR__=" NVCC_MAJOR,
        "-D__CUDACC_VER_MINOR__=" NVCC_MINOR, "-D__CUDACC_VER_BUILD__=" NVCC_BUILD,
        "-D__CUDA_API_VER_MAJOR__=" NVCC_MAJOR, "-D__CUDA_API_VER_MINOR__=" NVCC_MINOR);
    if (job->language != LANGUAGE_CUDA)
        return;
    add(command, "-D__CUDACC__", "-D__CUDACC_DEVICE_ATOMIC_BUILTINS__", "-D__NVCC_DIAG_PRAGMA_SUPPORT__",
        format("-D__CUDA_ARCH_LIST__=%s", emulated_architecture(job->request).list));
    if (job->request->extended_lambda)
        add(command, "-D__CUDACC_EXTENDED_LAMBDA__");
    if (job->request->relaxed_constexpr)
        add(command, "-D__CUDACC_RELAXED_CONSTEXPR__");
    if (job->request->relocatable)
        add(command, "-D__CUDACC_RDC__");
    if (job->request->check)
        add(command, "-D__CUSHIM_CHECK__");
    if (job->request->device_debug)
        add(command, "-D__CUDACC_DEBUG__");
    if (job->request->fast_math)
        add(command, "-D__CUSHIM_FAST_MATH__");
    if (job->request->flush)
        add(command, "-D__CUSHIM_FLUSHES__");
}

/* nvcc cuts each of these values at commas. */
static void add_values(struct words *command, const char *option, const struct words *values, enum backend backend)
{
    FOR_EACH (value, *values) {
        const char *escaped = backend == BACKEND_CUDA ? replace_all(value, ",", "\\,") : value;
        if (option)
            add(command, option);
        add(command, escaped);
    }
}

void add_preprocessor_options(struct words *command, const struct request *request, enum backend backend,
                              struct source *sources)
{
    struct words folders = usable_folders(&request->include_folders, backend);
    struct words system_folders = {0}, preincludes = {0};
    /* The user's own cutil.h comes before ours, and ours before the toolkit's. nvcc gives its folder with -I. */
    if (backend == BACKEND_CUDA)
        add(&folders, toolkit_path("compat"));
    if (backend == BACKEND_EMU) {
        add(&system_folders, toolkit_path("compat"), toolkit_path("include"));
        add(command, "-I", toolkit_path("include/cushim/cccl"));
    }
    struct words users_system_folders = usable_folders(&request->system_folders, backend);
    add_all(&system_folders, &users_system_folders);
    add(&system_folders, toolkit_path("layer"));
    FOR_EACH (path, request->preincludes)
        add(&preincludes, staged_path(sources, path));

    add_values(command, NULL, &request->macros, backend);
    add_values(command, "-I", &folders, backend);
    add_values(command, "-isystem", &system_folders, backend);
    add_values(command, "-include", &preincludes, backend);
}

void add_code_options(struct words *command, const struct job *job, const char *line_tables)
{
    const struct request *request = job->request;
    bool standard_is_cxx = request->standard && strstr(request->standard, "++");
    if (request->standard && standard_is_cxx == (job->language != LANGUAGE_C))
        add(command, format("-std=%s", request->standard));
    if (request->optimization)
        add(command, format("-O%s", request->optimization));
    /* Reports name the line of an allocation, so host code always has line tables. */
    add(command, request->debug ? "-g" : line_tables);
    if (request->no_warnings)
        add(command, "-w");
}

void run_on_copies(struct words *command, const struct job *job, struct source *sources)
{
    const struct request *request = job->request;
    if (request->goal != GOAL_DEPENDENCIES)
        add(command, request->goal <= GOAL_OBJECT ? "-c" : request->goal_option, "-o", job->output);
    const char *rule = add_dependency_options(command, job);
    add(command, staged_path(sources, job->input));
    begin_output(job->output);
    run_or_exit(command);
    read_rule(job, rule, sources);
}

void prepend_skipped(const struct job *job, const char *path)
{
    if (job->request->goal != GOAL_PREPROCESS || job->request->dry_run)
        return;
    const char *text = format("#if 0\n%s\n#endif\n%s", read_file(path).bytes, read_file(job->output).bytes);
    write_file(job->output, text, strlen(text));
}

/* nvcc.c: hand a rewritten source to NVIDIA's nvcc, by the path that configure found, so never to ourselves. */
#include "config.h"

#include "tools/cc/compile.h"

#include <stdlib.h>

void add_nvcc_list(struct words *command, const char *option, const struct words *values)
{
    FOR_EACH (value, *values)
        add(command, option,
            replace_all(replace_all(replace_all(shell_quoted(value), "\\", "\\\\"), "\"", "\\\""), ",", "\\,"));
}

struct words nvcc_command(const struct request *request, const char *nvcc)
{
    /* A script or link at that path might lead back here. */
    static bool marked;
    if (!marked && getenv("CUSHIM_INSIDE_NVCC"))
        fail("%s is cushim's own nvcc; configure again with --with-cuda=DIR or --with-nvcc=PATH", nvcc);
    marked = setenv("CUSHIM_INSIDE_NVCC", "1", true) == 0;

    struct words command = words_of(nvcc, "-Wno-deprecated-gpu-targets");
    if (request->relocatable)
        add(&command, "-rdc=true");
    if (request->device_debug)
        add(&command, "-G");
    add_all(&command, &request->nvcc_options);
    return command;
}

struct words gpu_nvcc_command(const struct request *request)
{
    struct words command = nvcc_command(request, CUSHIM_NVCC), architectures = nvcc_architectures(request, CUSHIM_NVCC);
    add_all(&command, &architectures);
    if (request->host_compiler)
        add(&command, "-ccbin", request->host_compiler);
    return command;
}

void run_nvcc(struct words *command, const struct job *job)
{
    static const char *const languages[] = {[LANGUAGE_C] = "c", [LANGUAGE_CXX] = "c++", [LANGUAGE_CUDA] = "cu"};
    const struct request *request = job->request;
    struct source *sources = job_sources(job, DIALECT_CUDA);
    stage_copies(sources);

    add(command, "-x", languages[job->language]);
    if (request->fast_math)
        add(command, "--use_fast_math");
    add(command, request->fuse ? "-fmad=true" : "-fmad=false", request->flush ? "-ftz=true" : "-ftz=false");
    add(command, request->precise_division ? "-prec-div=true" : "-prec-div=false",
        request->precise_roots ? "-prec-sqrt=true" : "-prec-sqrt=false");
    add_preprocessor_options(command, request, BACKEND_CUDA, sources);
    size_t first = command->count;
    add_code_options(command, job, "-Xcompiler=-g1");
    /* nvcc knows the standards of C++ alone. */
    if (job->language == LANGUAGE_C && starts_with(command->items[first], "-std="))
        command->items[first] = format("-Xcompiler=%s", shell_quoted(command->items[first]));
    add_nvcc_list(command, "-Xcompiler", &request->host_options);
    run_on_copies(command, job, sources);
}

void compile_with_nvcc(const struct job *job)
{
    struct words command = gpu_nvcc_command(job->request);
    run_nvcc(&command, job);
}

/* llvm.c: compile a CUDA source for the simd or fiber engine: clang makes bitcode, and cushim-lower an object of it. */
#include "tools/cc/clang.h"

#include <string.h>

/* The last -O decides, whether it is nvcc's or the host compiler's. */
static const char *host_level(const struct request *request)
{
    const char *level = request->optimization ? request->optimization : "0";
    FOR_EACH (option, request->host_options)
        if (starts_with(option, "-O"))
            level = option + strlen("-O");
    return format("-O%c", *level && strchr("0123", *level) ? *level : '2');
}

static void add_machine_options(struct words *command, const struct request *request)
{
    struct architecture architecture = emulated_architecture(request);
    add(command, format("--architecture=%u", architecture.number), format("--target=%s", target_triple(request)));
    if (!architecture.is_runnable)
        add(command, "--no-image");
    if (request->cpu && !equal(request->cpu, "native"))
        add(command, format("--cpu=%s", request->cpu), format("--features=%s", cpu_features(request)));
}

static void add_arithmetic_options(struct words *command, const struct request *request)
{
    /* Unoptimised code is not fused. */
    if (!request->fuse || request->device_debug || equal(request->fast_compile, "max"))
        add(command, "--fmad=false");
    if (!ptxas_fuses(request))
        add(command, "--ptxas-fmad=false");
    if (request->flush)
        add(command, "--ftz");
    if (!request->precise_division && request->fast_math)
        add(command, "--approximate-division");
}

struct words lower_command(const struct job *job)
{
    const struct request *request = job->request;
    struct words command = {0};
    add(&command, toolkit_path("libexec/cushim-lower"),
        request->engine == ENGINE_SIMD && !request->device_debug ? "--engine=simd" : "--engine=fiber",
        format("--library=%s", path_for_target(request, toolkit_path("libexec/device.bc"))));
    add_machine_options(&command, request);
    if (request->relocatable)
        add(&command, "--rdc");
    if (request->exact_math)
        add(&command, "--exact-math");
    if (request->verbose)
        add(&command, "--verbose");
    if (request->keep)
        add(&command, format("--dump=%s", scratch_path("")));
    add(&command, "-o", job->output);
    return command;
}

void compile_with_llvm(const struct job *job)
{
    const struct request *request = job->request;
    if (request->goal > GOAL_OBJECT) {
        preprocess_with_clang(job);
        return;
    }
    struct words command = lower_command(job);

    struct bitcode bitcode = compile_to_bitcode(job);
    add(&command, host_level(request), format("--device=%s", bitcode.device));
    if (bitcode.host)
        add(&command, format("--host=%s", bitcode.host));
    add_arithmetic_options(&command, request);
    if (request->device_debug)
        add(&command, "--debug");
    if (job->is_image)
        add(&command, "--prebuilt");
    if (request->check)
        add(&command, "--check");
    if (job->coverage_stem)
        add(&command, format("--coverage=%s", job->coverage_stem));
    begin_output(job->output);
    int status = run(&command);
    if (status == EXIT_FAILURE)
        mention_nvcc_frontend(request);
    require_success(command.items[0], status);
}

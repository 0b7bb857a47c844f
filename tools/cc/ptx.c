/* ptx.c: the nvcc front end. nvcc compiles the host code, and leaves the kernels as PTX for the runtime to lower. */
#include "config.h"

#include "tools/cc/compile.h"

/* Those of cushim-lower's options that the runtime cannot learn from the PTX or from its fatbin. */
static struct words lowering_options(const struct request *request)
{
    struct words options = {0};
    if (request->engine == ENGINE_FIBER || request->device_debug)
        add(&options, "--engine=fiber");
    if (request->exact_math)
        add(&options, "--exact-math");
    return options;
}

/* nvcc gives its own macros to some of its steps only, and these to all. */
static void add_emulator_options(struct words *command, const struct request *request)
{
    /* A toolkit may come without the headers of cuBLAS and the like. Then ours serve. */
    struct words options =
        words_of("-fPIC", "-D__CUSHIM__", "-D__CUSHIM_NVCC__", "-idirafter", toolkit_path("include"));
    struct words lowering = lowering_options(request);
    if (lowering.count)
        add(&options, format("-D__CUSHIM_OPTIONS__=\"%s\"", command_line(&lowering)));
    add_nvcc_list(command, "-Xcompiler", &options);
}

void compile_to_ptx(const struct job *job)
{
    const struct request *request = job->request;
    struct architecture architecture = emulated_architecture(request);
    struct words command = nvcc_command(request, CUSHIM_FRONTEND_NVCC);
    add(&command, "-ccbin", host_compiler(request));
    add(&command, "-gencode", format("arch=%s,code=%s", architecture.source, architecture.code));
    if (!request->device_debug)
        add(&command, "-lineinfo");
    add_emulator_options(&command, request);
    run_nvcc(&command, job);
}

/* ptx.c: the nvcc front end. nvcc compiles the host code, and leaves the kernels as PTX for the runtime to lower. */
#include "config.h"

#include "tools/cc/compile.h"

#include <string.h>

/* Those of cushim-lower's options that neither the PTX nor its fatbin would tell the runtime. */
static struct words lowering_options(const struct request *request)
{
    struct words options = {0};
    if (request->engine == ENGINE_FIBER || request->device_debug)
        add(&options, "--engine=fiber");
    if (request->exact_math)
        add(&options, "--exact-math");
    return options;
}

/* With link-time optimisation nvcc would keep its own IR in place of PTX. ptxas only checks the PTX, and its warnings
 * would be of a GPU with no registers. */
static struct words nvcc_options(const struct request *request)
{
    struct words options = words_of("-Xptxas=-w"), dropped = split("-dlto -gen-opt-lto -lto -res-usage", " ");
    FOR_EACH (option, request->nvcc_options)
        if (!has_word(&dropped, option))
            add(&options, option);
    return options;
}

/* nvcc gives its own -D to some of its steps only, and these to all. */
static struct words host_options(const struct request *request, const struct words *embedded_options)
{
    struct words options = words_of("-fPIC", "-D__CUSHIM__", "-D__CUSHIM_NVCC__");
    /* A toolkit may come without the headers of cuBLAS and the like. Then ours serve, but CUB would need more
     * of NVTX than ours has. */
    add(&options, "-idirafter", toolkit_path("include"), "-DCCCL_DISABLE_NVTX");
    /* nvcc is told of one architecture, but the source must see all that were asked for. */
    add(&options, "-U__CUDA_ARCH_LIST__", format("-D__CUDA_ARCH_LIST__=%s", emulated_architecture(request).list));
    if (embedded_options->count)
        add(&options, format("-D__CUSHIM_OPTIONS__=\"%s\"", command_line(embedded_options)));
    add_all(&options, &request->host_options);
    return options;
}

/* `embedded_options` travel inside the PTX; see runtime/compat/cushim/compat/lowering.h. */
static void run_front_end(const struct job *job, const struct words *embedded_options)
{
    struct request request = *job->request;
    request.nvcc_options = nvcc_options(job->request);
    request.host_options = host_options(job->request, embedded_options);
    struct job adapted = *job;
    adapted.request = &request;

    struct architecture architecture = emulated_architecture(&request);
    struct words command = nvcc_command(&request, CUSHIM_FRONTEND_NVCC);
    add(&command, "-ccbin", host_compiler(&request), "-gencode",
        format("arch=%s,code=%s", architecture.source,
               request.goal == GOAL_PTX ? architecture.source : architecture.code));
    if (!request.device_debug)
        add(&command, "-lineinfo");
    run_nvcc(&command, &adapted);
}

/* ptxas's options lie beside the PTX in a fatbin. Where there is none, they go inside too. */
static void write_bare_ptx(const struct job *job)
{
    struct request request = *job->request;
    request.goal = GOAL_PTX;
    request.goal_option = "-ptx";
    struct job bare = *job;
    bare.request = &request;
    struct words options = lowering_options(&request), ptxas = ptxas_words(&request);
    add_all(&options, &ptxas);
    run_front_end(&bare, &options);
}

/* Its reader may not know its size, so it ends in a zero. */
static void write_cubin(const struct job *job)
{
    write_bare_ptx(job);
    if (!is_file(job->output) || job->request->dry_run)
        return;
    struct text text = read_file(job->output);
    write_file(job->output, string_of(&text), text.length + 1);
}

static struct words command_to_lower_now(const struct job *job)
{
    struct job bare = *job;
    bare.output = scratch_path(format("%s.ptx", stem_of(job->input)));
    write_bare_ptx(&bare);
    struct words command = lower_command(job);
    add(&command, bare.output);
    return command;
}

/* For the remarks of --verbose and the IR of --keep. What we lack is an error only in a kernel that is launched. */
static void lower_on_trial(const struct job *job)
{
    struct request quiet = *job->request;
    quiet.no_warnings = true;
    struct job trial = {.request = &quiet, .input = job->input, .language = job->language};
    trial.output = scratch_path("trial.o");
    struct words command = command_to_lower_now(&trial);
    run(&command);
}

/* nvcc's -E shows only the device's side, and a cache must see both. The host's text keeps its line markers, since
 * line numbers end up in the object. */
static void prepend_host_side(const struct job *job, const struct words *embedded_options)
{
    struct request request = *job->request;
    request.host_options = words_of("-U__CUDA_ARCH__");
    FOR_EACH (option, job->request->host_options)
        if (!equal(option, "-P"))
            add(&request.host_options, option);
    request.no_warnings = true;
    struct job host = *job;
    host.request = &request;
    host.output = scratch_path("host.ii");
    run_front_end(&host, embedded_options);
    prepend_skipped(job, host.output);
}

void compile_to_ptx(const struct job *job)
{
    const struct request *request = job->request;
    if (!is_file(CUSHIM_FRONTEND_NVCC))
        fail("%s, which cushim was built for, is missing; install it again, or use --frontend=clang",
             CUSHIM_FRONTEND_NVCC);
    refuse_shell_syntax_in_job(job);
    if (request->goal == GOAL_PTX) {
        write_bare_ptx(job);
    } else if (request->goal == GOAL_CUBIN) {
        write_cubin(job);
    } else if (request->goal <= GOAL_OBJECT && job->device_only) {
        /* Beside a GPU's code, it is NVIDIA's runtime that hears of fatbins. */
        struct words command = command_to_lower_now(job);
        begin_output(job->output);
        run_or_exit(&command);
    } else {
        struct words options = lowering_options(request);
        run_front_end(job, &options);
        if (job->language == LANGUAGE_CUDA && request->goal == GOAL_PREPROCESS)
            prepend_host_side(job, &options);
        if (job->language == LANGUAGE_CUDA && request->goal <= GOAL_OBJECT && (request->verbose || request->keep))
            lower_on_trial(job);
    }
}

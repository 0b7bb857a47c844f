/* portable.c: compile a CUDA source for the portable engine, with the host's C++ compiler alone: preprocess it, rewrite
 * the result (portable/), and compile that. */
#include "tools/cc/compile.h"
#include "tools/cc/portable/passes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check_options(const struct request *request)
{
    if (request->target || (request->cpu && !equal(request->cpu, "native")))
        fail("the portable engine lacks --target and --cpu; choose a compiler with -ccbin and a CPU with -Xcompiler");
    if (request->check)
        fail("the portable engine lacks --check; use the simd or fiber engine");
    if (request->exact_math)
        fail("the portable engine lacks --exact-math; use the simd or fiber engine");
    if (request->coverage)
        fail("the portable engine lacks --coverage; use the simd or fiber engine");
    if (request->flush && !request->fast_math && !request->no_warnings)
        warn_user("the portable engine lacks -ftz=true, and keeps subnormal numbers");
}

/* Conditionals are gone after preprocessing, so this reads the user's own files. */
static void warn_of_architecture_tests(const struct source *sources)
{
    for (const struct source *source = sources; source; source = source->next) {
        FOR_EACH_TOKEN (token, &source->tokens) {
            if (!token_is(token, "__CUDA_ARCH__"))
                continue;
            fprintf(stderr,
                    "%s:%u: warning: the portable engine lacks __CUDA_ARCH__, so kernels get the host's side of this "
                    "file's tests; use the simd or fiber engine\n",
                    source->path, token->line);
            break;
        }
    }
}

static bool is_clang(const char *compiler)
{
    struct words command = words_of(compiler, "--version");
    return strstr(output_of(&command), "clang");
}

/* The options of both steps, since some of them define macros. The host's and the device's code are one here, and are
 * optimised unless the user says otherwise; so the compiler is told not to exploit what nvcc lets pass. */
static struct words compiler_command(const struct job *job, bool clang)
{
    const struct request *request = job->request;
    struct words command = words_of(host_compiler(request), request->device_debug ? "-O0" : "-O2", "-fPIC",
                                    "-fno-semantic-interposition", "-fno-strict-aliasing", "-fwrapv", "-fsigned-char",
                                    "-ffp-contract=off", "-fno-math-errno", "-Wno-register");
    if (clang) {
        add(&command, "-fno-strict-return", "-fno-finite-loops", "-Wno-c++11-narrowing", "-Wno-return-type");
    } else {
        /* With this check on, g++ no longer assumes that a function without a return statement is never left. */
        add(&command, "-fsanitize=unreachable", "-fsanitize-undefined-trap-on-error");
        add(&command, "-fpermissive", "-Wno-narrowing", "-fno-gnu-unique");
    }
    add_code_options(&command, job, request->device_debug ? "-g" : "-g1");
    add_all(&command, &request->host_options);
    return command;
}

/* The result goes to `output`; for -E and -M, that is all that is wanted. */
static void preprocess(const struct job *job, bool clang, const char *output)
{
    struct source *sources = job_sources(job, DIALECT_PORTABLE);
    if (!job->request->no_warnings && job->request->goal <= GOAL_OBJECT)
        warn_of_architecture_tests(sources);
    stage_copies(sources);

    struct words command = compiler_command(job, clang);
    add(&command, "-x", "c++", "-D__CUSHIM_PORTABLE__", "-include", "cuda_runtime.h");
    add_identity_macros(&command, job);
    struct architecture architecture = emulated_architecture(job->request);
    add(&command, format("-D__CUSHIM_ARCHITECTURE__=%u", architecture.number),
        format("-D__CUSHIM_HAS_IMAGE__=%d", architecture.is_runnable));
    add_preprocessor_options(&command, job->request, BACKEND_EMU, sources);

    struct request request = *job->request;
    struct job step = *job;
    if (request.goal <= GOAL_OBJECT) {
        request.goal = GOAL_PREPROCESS;
        request.goal_option = "-E";
    }
    step.request = &request;
    step.output = output;
    run_on_copies(&command, &step, sources);
}

/* Leaves what the constructors that load kernels and variables can reach, under names that no other object sees. The
 * program's own constructors, which have no priority, belong to the GPU's copy of the file. */
static void keep_device_code(const struct job *job, const char *object)
{
    const char *pruned = scratch_path("pruned.o");
    struct words strip = words_of("objcopy", "--remove-section=.init_array", object);
    struct words prune = words_of(host_compiler(job->request), "-r", "-nostdlib", "-Wl,--force-group-allocation",
                                  "-Wl,--gc-sections", "-Wl,-u,threadIdx", object, "-o", pruned);
    struct words hide =
        words_of("objcopy", "--keep-global-symbol=cushim_nothing", "--strip-unneeded", pruned, job->output);
    run_or_exit(&strip);
    run_or_exit(&prune);
    run_or_exit(&hide);
}

void compile_portable(const struct job *job)
{
    const struct request *request = job->request;
    check_options(request);
    bool clang = is_clang(host_compiler(request));
    if (request->goal > GOAL_OBJECT) {
        preprocess(job, clang, job->output);
        return;
    }
    const char *text = scratch_path(format("%s.ii", stem_of(job->input)));
    preprocess(job, clang, text);
    if (!request->dry_run) {
        struct text rewritten = rewrite_for_portable_engine(read_file(text), !request->no_warnings);
        if (!rewritten.bytes)
            exit(EXIT_FAILURE);
        write_file(text, rewritten.bytes, rewritten.length);
    }

    const char *object = job->device_only ? scratch_path("whole.o") : job->output;
    struct words command = compiler_command(job, clang);
    add(&command, "-Wno-unknown-pragmas", "-c", text, "-o", object);
    if (clang)
        add(&command, "-Wno-unused-command-line-argument", "-Wno-parentheses-equality", "-Wno-gnu-line-marker");
    if (job->device_only)
        add(&command, "-w", "-ffunction-sections", "-fdata-sections");
    begin_output(job->output);
    run_or_exit(&command);
    if (job->device_only)
        keep_device_code(job, object);
}

/* clang.c: run clang's device and host passes side by side, with no CUDA toolkit, and leave their IR unoptimised. */
#include "config.h"

#include "tools/cc/clang.h"
#include "tools/cc/prelude.h"
#include "tools/cc/rewrite/repairs.h"
#include "tools/support/files.h"
#include "tools/support/message.h"
#include "tools/support/process.h"
#include "tools/support/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum side { DEVICE, HOST, SIDE_COUNT };

/* clang-format off */
static const char *const cuda_options[] = {
    "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_90", "-std=gnu++17", "-fPIC",
    "--cuda-path=/nonexistent",            /* an installed toolkit would change clang's defaults */
    "-Xclang", "-target-sdk-version=12.5", /* launches start with __cudaPushCallConfiguration */
    "-Xclang", "-fcuda-allow-variadic-functions",
    "-fno-strict-return", "-fno-finite-loops", /* undefined, but harmless under nvcc */
    "-fsigned-char",                           /* as on x86-64, so that every host gives the same results */
    "-fno-crash-diagnostics",                  /* or a crash leaves copies of the source in TMPDIR */
    "-include", "cuda_runtime.h",
    NULL,
};

static const char *const host_pass_options[] = {
    "--cuda-host-only",
    "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null", /* or clang registers no kernels */
    "-ffp-contract=off", "-fwrapv",                                /* as g++'s code mostly behaves */
    "-D" INLINE_ON_HOST "=inline", "-D" INLINE_ON_DEVICE "=",
    "-fdebug-default-version=4", /* Valgrind before 3.20 gives up on clang's DWARF 5 */
    NULL,
};

static const char *const device_pass_options[] = {
    "--cuda-device-only", "--cuda-feature=+ptx85", "-O2", "-Xclang", "-new-struct-path-tbaa", "-fno-math-errno",
    "--cuda-noopt-device-debug", /* or optimised code loses all but its line numbers */
    "-Xclang", "-no-enable-noundef-analysis", /* lanes pass unset variables to shuffles that read only another's */
    "-U__CUDA_ARCH__", "-Wno-builtin-macro-redefined",
    "-D" INLINE_ON_HOST "=", "-D" INLINE_ON_DEVICE "=inline",
    NULL,
};

/* What nvcc and g++ take. These follow the user's options, whose -Werror was tried on another compiler's warnings. */
static const char *const lenient_options[] = {
    "-Wno-error", "-Qunused-arguments", "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument",
    "-Wno-c++11-narrowing", "-Wno-register", "-Wno-deprecated-register", "-Wno-return-mismatch",
    "-Wno-reserved-user-defined-literal", "-Wno-dynamic-exception-spec", "-Wno-non-pod-varargs",
    "-Wno-enum-constexpr-conversion", "-Wno-invalid-constexpr", "-Wno-missing-template-arg-list-after-template-kw",
    "-Wno-vla-cxx-extension", "-Wno-writable-strings", "-Wno-invalid-source-encoding", "-Wno-unknown-pragmas",
    "-Wno-cuda-compat", "-Wno-unknown-cuda-version", "-Wno-delayed-template-parsing-in-cxx20",
    NULL,
};
/* clang-format on */

/* The host's options reach device code only if they bear on how the source is read. */
static bool concerns_both_sides(const char *option)
{
    static const char *const prefixes[] = {"-D",
                                           "-U",
                                           "-I",
                                           "-i",
                                           "-m",
                                           "-std",
                                           "-pthread",
                                           "-dD",
                                           "-dM",
                                           "-C",
                                           "-ftemplate",
                                           "-fconstexpr",
                                           "-fexceptions",
                                           "-fno-exceptions",
                                           "-frtti",
                                           "-fno-rtti",
                                           "-fsigned-char",
                                           "-funsigned-char",
                                           "-fshort-",
                                           "-fpack-struct",
                                           "-fms-",
                                           "-fpermissive",
                                           "--sysroot",
                                           "--gcc-"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (starts_with(option, prefixes[i]))
            return true;
    return false;
}

/* sccache asks -E to leave out line markers. The host's text keeps them, since line numbers end up in the object. */
static bool is_for_side(const char *option, enum side side)
{
    if (equal(option, "-P"))
        return side == DEVICE;
    return (side == HOST || concerns_both_sides(option)) && !equal(option, "-v") && !equal(option, "--coverage");
}

static void add_host_options(struct words *command, const struct request *request, enum side side)
{
    bool taken = false;
    FOR_EACH_WORD (option, &request->host_options) {
        /* A word with no dash is the value of the option before it. */
        if (option[0] == '-')
            taken = is_for_side(option, side);
        if (taken)
            add(command, option);
    }
}

static void add_openmp_options(struct words *command, enum side side)
{
    if (!*CUSHIM_OPENMP_LIBDIR)
        fail("-fopenmp in a CUDA source needs LLVM's OpenMP runtime (Debian: libomp-19-dev); install it and build "
             "cushim again");
    /* The device pass reads the host's code too. For later versions, omp.h needs OpenMP's pragmas. */
    if (side == DEVICE)
        add(command, "-D_OPENMP=201511");
}

/* clang then adds the unit's identity to the names of file-local kernels, so both passes must be given the same. */
static void add_relocatable_options(struct words *command, const struct job *job)
{
    const char *identity = format("-cuid=%s %s", absolute_path(job->input), command_line(&job->request->macros));
    /* clang's driver hands it on to the device pass only. */
    add(command, "-fgpu-rdc", identity, "-Xclang", identity);
    /* Since clang 20 the default leaves the registering of kernels to a linker of its own. */
    add(command, "--no-offload-new-driver");
}

static const char *clang_path(void)
{
    if (!is_file(CUSHIM_CLANG))
        fail("%s, which cushim was built for, is missing; install it again, or use --engine=portable", CUSHIM_CLANG);
    return CUSHIM_CLANG;
}

static struct words pass_command(const struct job *job, enum side side, const struct words *options)
{
    const struct request *request = job->request;
    struct words command = {0};
    add(&command, clang_path());
    add_array(&command, cuda_options);
    if (request->target)
        add(&command, format("--target=%s", request->target));
    add_all(&command, options);
    add_identity_macros(&command, job);
    add_preprocessor_options(&command, request, BACKEND_EMU, NULL);
    add_code_options(&command, job, "-gline-tables-only");
    if (request->relocatable)
        add_relocatable_options(&command, job);
    if (side == HOST)
        add_array(&command, host_pass_options);
    add_host_options(&command, request, side);
    /* g++ has omp.h with or without the option. */
    if (*CUSHIM_OPENMP_INCLUDEDIR)
        add(&command, "-idirafter", CUSHIM_OPENMP_INCLUDEDIR);
    if (has_word(&request->host_options, "-fopenmp"))
        add_openmp_options(&command, side);
    if (side == DEVICE) {
        add_array(&command, device_pass_options);
        add_architecture_macros(&command, request);
        add(&command, request->device_debug ? "-g" : "-gline-tables-only");
    }
    /* This keeps mangled names, by which gcov tells overloads apart. */
    if (job->coverage_stem)
        add(&command, "-fdebug-info-for-profiling");
    add_array(&command, lenient_options);
    return command;
}

struct pass {
    const char *bitcode, *log, *rule;
    pid_t process;
    int status;
    const char *messages;
};

/* Both passes over the sources as they now stand. */
struct attempt {
    struct pass device, host;
};

static struct pass start_pass(const struct job *job, enum side side, const struct words *options)
{
    struct pass pass = {.bitcode = scratch_path(side == HOST ? "host.bc" : "device.bc"), .log = scratch_path("log")};
    struct words command = pass_command(job, side, options);
    pass.rule = add_dependency_options(&command, job);
    add(&command, "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", job->input, "-o", pass.bitcode);
    pass.process = start_process(&command, NULL, pass.log);
    return pass;
}

static void finish_pass(struct pass *pass)
{
    pass->status = wait_for_process(pass->process);
    pass->messages = pass->process ? read_file(pass->log).bytes : "";
}

/* clang takes a full disk, or no memory, for a bug of its own. */
static void stop_if_starved(const struct pass *pass)
{
    static const char unwritten[] = "IO failure on output stream: ";
    if (!pass->status)
        return;
    const char *reason = strstr(pass->messages, unwritten);
    if (reason)
        fail("clang cannot write its output: %.*s", (int)strcspn(reason + strlen(unwritten), "\n"),
             reason + strlen(unwritten));
    if (strstr(pass->messages, "LLVM ERROR: out of memory"))
        fail("clang ran out of memory");
    /* If it had no room for its messages either, this says so. */
    if (!*pass->messages)
        write_file(pass->log, "\n", 1);
}

static struct words overlay_options(const struct source *sources)
{
    struct words options = {0};
    const char *overlay = stage_overlay(sources);
    if (overlay)
        add(&options, "-ivfsoverlay", overlay);
    return options;
}

/* Options for one attempt, by side. */
struct extras {
    struct words options[SIDE_COUNT];
};

static struct attempt run_passes(const struct job *job, const struct source *sources, const struct extras *extras)
{
    struct words overlay = overlay_options(sources), options[SIDE_COUNT] = {0};
    for (enum side side = DEVICE; side < SIDE_COUNT; side++) {
        add_all(&options[side], &overlay);
        add_all(&options[side], &extras->options[side]);
    }
    struct attempt attempt = {.device = start_pass(job, DEVICE, &options[DEVICE])};
    if (!job->device_only)
        attempt.host = start_pass(job, HOST, &options[HOST]);
    finish_pass(&attempt.device);
    finish_pass(&attempt.host);
    stop_if_starved(&attempt.device);
    stop_if_starved(&attempt.host);
    return attempt;
}

/* Both passes read the whole source and mostly say the same, so one speaks for the two. */
static const struct pass *speaker_of(const struct attempt *attempt)
{
    return attempt->device.status ? &attempt->device : &attempt->host;
}

/* Ends, because no repair is made twice. */
static struct attempt run_with_repairs(const struct job *job, struct source *sources, const struct extras *extras)
{
    struct attempt attempt;
    do
        attempt = run_passes(job, sources, extras);
    while (speaker_of(&attempt)->status &&
           repair_sources(sources, format("%s%s", attempt.device.messages, attempt.host.messages)));
    return attempt;
}

/* A prelude serves every source, wherever the user's own headers are. */
static struct words prelude_command(const struct job *job, enum side side)
{
    struct request request = *job->request;
    request.include_folders = request.system_folders = request.preincludes = (struct words){0};
    struct job bare = *job;
    bare.request = &request;
    bare.input = "/dev/null";
    return pass_command(&bare, side, &(struct words){0});
}

/* Folders and headers that come through the host compiler's options are not watched. */
static bool may_use_preludes(const struct request *request)
{
    FOR_EACH_WORD (option, &request->host_options)
        if (starts_with(option, "-I") || starts_with(option, "-i"))
            return false;
    return !request->dry_run;
}

static struct extras prepare_preludes(const struct job *job, struct prelude preludes[SIDE_COUNT])
{
    for (enum side side = DEVICE; side < (job->device_only ? HOST : SIDE_COUNT); side++) {
        /* With a prelude, the source would not be the first of the dependencies. */
        if (job->prerequisites && side == HOST)
            continue;
        struct words command = prelude_command(job, side);
        preludes[side] = start_prelude(&command);
    }
    struct words folders = users_header_folders(job->request);
    struct extras extras = {0};
    for (enum side side = DEVICE; side < SIDE_COUNT; side++)
        extras.options[side] = finish_prelude(&preludes[side], &folders);
    return extras;
}

/* A failure is tried again without the preludes, so that what the user sees never depends on the cache. */
static struct attempt run_with_preludes(const struct job *job, struct source *sources)
{
    struct prelude preludes[SIDE_COUNT] = {0};
    struct extras none = {0}, extras = may_use_preludes(job->request) ? prepare_preludes(job, preludes) : none;
    struct attempt attempt = run_with_repairs(job, sources, &extras);
    if (!speaker_of(&attempt)->status || !(extras.options[DEVICE].count + extras.options[HOST].count))
        return attempt;
    attempt = run_with_repairs(job, sources, &none);
    for (enum side side = DEVICE; side < SIDE_COUNT && !speaker_of(&attempt)->status; side++)
        discard_prelude(&preludes[side]);
    return attempt;
}

static bool has_templates(const struct source *sources)
{
    for (const struct source *source = sources; source; source = source->next)
        FOR_EACH_TOKEN (token, &source->tokens)
            if (token_is(token, "template"))
                return true;
    return false;
}

struct bitcode compile_to_bitcode(const struct job *job)
{
    struct source *sources = job_sources(job, DIALECT_CLANG);
    struct attempt attempt = run_with_preludes(job, sources);
    /* nvcc overlooks errors in templates that are never instantiated. Delaying them changes how names are looked up,
     * so it is the last resort. */
    if (speaker_of(&attempt)->status && has_templates(sources)) {
        struct words delay = {0};
        add(&delay, "-fdelayed-template-parsing");
        struct attempt delayed = run_with_repairs(job, sources, &(struct extras){{delay, delay}});
        if (!speaker_of(&delayed)->status)
            attempt = delayed;
    }
    fputs(speaker_of(&attempt)->messages, stderr);
    require_success(CUSHIM_CLANG, speaker_of(&attempt)->status);
    read_rule(job, attempt.host.rule, NULL);
    read_rule(job, attempt.device.rule, NULL);
    return (struct bitcode){attempt.device.bitcode, attempt.host.bitcode};
}

void preprocess_with_clang(const struct job *job)
{
    struct words options = overlay_options(job_sources(job, DIALECT_CLANG));
    struct words host = pass_command(job, HOST, &options), device = pass_command(job, DEVICE, &options);
    struct job host_job = *job;
    host_job.output = scratch_path("host.ii");
    run_on_copies(&host, &host_job, NULL);
    add(&device, "-w");
    run_on_copies(&device, job, NULL);
    prepend_skipped(job, host_job.output);
}

const char *target_triple(const struct request *request)
{
    return request->target ? request->target : CUSHIM_HOST_TRIPLE;
}

const char *coverage_runtime(const struct request *request)
{
    struct words command = {0};
    add(&command, clang_path(), format("--target=%s", target_triple(request)), "--rtlib=compiler-rt",
        "-print-libgcc-file-name");
    char *builtins = output_of(&command);
    builtins[strcspn(builtins, "\n")] = '\0';
    const char *path = replace_all(builtins, "clang_rt.builtins", "clang_rt.profile");
    if (!is_file(path))
        fail("--coverage needs %s (Debian: libclang-rt-19-dev)", path);
    return path;
}

const char *cpu_features(const struct request *request)
{
    static const char probe[] = "void probe(void) {}\n", key[] = "\"target-features\"=\"";
    const char *path = scratch_path("probe.c"), *triple = target_triple(request);
    write_file(path, probe, strlen(probe));
    struct words command = {0};
    add(&command, clang_path(), format("--target=%s", triple),
        format("-m%s=%s", starts_with(triple, "x86") ? "arch" : "cpu", request->cpu), "-S", "-emit-llvm", path, "-o",
        "-");
    const char *features = strstr(output_of(&command), key);
    if (!features)
        return "";
    features += strlen(key);
    return format("%.*s", (int)strcspn(features, "\""), features);
}

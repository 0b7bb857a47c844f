/* clang.c: clang's command for each side of a CUDA source, with no CUDA toolkit, and what else we ask of clang. */
#include "config.h"

#include "tools/cc/clang.h"
#include "tools/cc/rewrite/imitation.h"
#include "tools/cc/rewrite/repairs.h"

#include <string.h>

/* clang-format off */
static const char *const cuda_options[] = {
    "-x", "cuda", "-nocudainc", "-nocudalib", "--cuda-gpu-arch=sm_90", "-std=gnu++17", "-fPIC",
    "--cuda-path=/nonexistent",            /* an installed toolkit would change clang's defaults */
    "-Xclang", "-target-sdk-version=12.5", /* launches start with __cudaPushCallConfiguration */
    "-Xclang", "-fcuda-allow-variadic-functions",
    "-Xclang", "-fno-cxx-modules", /* nvcc has none, and they merge a prelude's __host__ and __device__ overloads */
    "-fno-strict-return", "-fno-finite-loops", /* undefined, but harmless under nvcc */
    "-fsigned-char",                           /* as on x86-64, so that every host gives the same results */
    "-fno-crash-diagnostics",                  /* or a crash leaves copies of the source in TMPDIR */
    NULL,
};

static const char *const host_pass_options[] = {
    "-Xclang", "-fcuda-include-gpubinary", "-Xclang", "/dev/null", /* or clang registers no kernels */
    "-ffp-contract=off", "-fwrapv",                                /* as g++'s code mostly behaves */
    "-D" INLINE_ON_HOST "=inline", "-D" INLINE_ON_DEVICE "=",
    "-fdebug-default-version=4", /* Valgrind before 3.20 gives up on clang's DWARF 5 */
    NULL,
};

static const char *const device_pass_options[] = {
    "--cuda-feature=+ptx85", "-O2", "-Xclang", "-new-struct-path-tbaa", "-fno-math-errno",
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

struct words bare_clang_command(const struct request *request, enum side side)
{
    struct words command = words_of(clang_path(), side == HOST ? "--cuda-host-only" : "--cuda-device-only");
    add_array(&command, cuda_options);
    if (request->target)
        add(&command, format("--target=%s", request->target));
    return command;
}

struct words clang_command(const struct job *job, enum side side, const struct words *options)
{
    const struct request *request = job->request;
    struct words command = bare_clang_command(request, side);
    add(&command, "-include", "cuda_runtime.h");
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

struct source *clang_sources(const struct job *job)
{
    struct source *sources = job_sources(job, DIALECT_CLANG);
    answer_lambda_traits(sources);
    if (tells_compilers_apart(sources)) {
        struct words command = words_of(host_compiler(job->request), "-dM", "-E", "-x", "c++", "/dev/null");
        disguise_clang(sources, output_of(&command));
    }
    return sources;
}

struct words overlay_options(const struct source *sources)
{
    struct words options = {0};
    const char *overlay = stage_overlay(sources);
    if (overlay)
        add(&options, "-ivfsoverlay", overlay);
    return options;
}

void preprocess_with_clang(const struct job *job)
{
    struct words options = overlay_options(clang_sources(job));
    struct words host = clang_command(job, HOST, &options), device = clang_command(job, DEVICE, &options);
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
    struct words command = words_of(clang_path(), format("--target=%s", target_triple(request)), "--rtlib=compiler-rt",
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
    struct words command = words_of(clang_path(), format("--target=%s", triple),
                                    format("-m%s=%s", starts_with(triple, "x86") ? "arch" : "cpu", request->cpu), "-S",
                                    "-emit-llvm", path, "-o", "-");
    const char *features = strstr(output_of(&command), key);
    if (!features)
        return "";
    features += strlen(key);
    return format("%.*s", (int)strcspn(features, "\""), features);
}

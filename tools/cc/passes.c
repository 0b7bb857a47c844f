/* passes.c: run clang's device and host passes side by side, and again only if that may cure what they refused. */
#include "config.h"

#include "tools/cc/clang.h"
#include "tools/cc/prelude.h"
#include "tools/cc/rewrite/imitation.h"
#include "tools/cc/rewrite/repairs.h"

#include <stdio.h>
#include <string.h>

/* clang on one side of a source. A side that the job lacks stays zero. */
struct pass {
    struct words options; /* those that its prelude needs too */
    struct prelude prelude;
    struct words prelude_options; /* none if it does without */
    /* Of the latest run. */
    const char *bitcode, *rule, *log, *diagnostics, *trace, *messages;
    pid_t process;
    int status;
};

struct compilation {
    const struct job *job;
    struct source *sources;
    struct pass passes[SIDE_COUNT];
    bool delays_templates;
    struct diagnostics diagnostics; /* of the latest runs that failed */
};

static enum side side_count(const struct job *job)
{
    return job->device_only ? HOST : SIDE_COUNT;
}

/* A prelude serves every source, wherever the user's own headers are. */
static struct words prelude_command(const struct job *job, enum side side, const struct words *options)
{
    struct request request = *job->request;
    request.include_folders = request.system_folders = request.preincludes = (struct words){0};
    struct job bare = *job;
    bare.request = &request;
    bare.input = "/dev/null";
    return clang_command(&bare, side, options);
}

static bool may_use_prelude(const struct job *job, enum side side)
{
    /* Folders and headers that come through the host compiler's options are not watched. */
    FOR_EACH (option, job->request->host_options)
        if (starts_with(option, "-I") || starts_with(option, "-i"))
            return false;
    /* With a prelude, the source would not be the first of the dependencies. */
    return !job->request->dry_run && !(job->prerequisites && side == HOST);
}

static void start_pass(struct compilation *compilation, enum side side, const struct words *overlay)
{
    const struct job *job = compilation->job;
    struct pass *pass = &compilation->passes[side];
    pass->bitcode = scratch_path(side == HOST ? "host.bc" : "device.bc");
    pass->log = scratch_path("log");
    pass->diagnostics = format("%s.dia", pass->log);
    pass->trace = format("%s.json", pass->log);
    struct words command = clang_command(job, side, &pass->options);
    add_all(&command, overlay);
    if (compilation->delays_templates)
        add(&command, "-fdelayed-template-parsing");
    else if (wants_trace(compilation->sources, side == HOST))
        add(&command, "-Xclang", format("-ftime-trace=%s", pass->trace), "-Xclang", "-ftime-trace-granularity=0",
            "-Xclang", "-ftime-trace-verbose");
    add_all(&command, &pass->prelude_options);
    pass->rule = add_dependency_options(&command, job);
    add(&command, "--serialize-diagnostics", pass->diagnostics, "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c",
        job->input, "-o", pass->bitcode);
    pass->process = start_process(&command, NULL, pass->log);
}

/* clang takes a full disk, or no memory, for a bug of its own, and writes no diagnostic. */
static void exit_if_out_of_resources(const struct pass *pass)
{
    static const char unwritten[] = "IO failure on output stream: ";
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

static bool run_passes(struct compilation *compilation)
{
    struct pass *passes = compilation->passes;
    struct words overlay = overlay_options(compilation->sources);
    for (enum side side = DEVICE; side < side_count(compilation->job); side++)
        start_pass(compilation, side, &overlay);
    for (struct pass *pass = passes; pass < passes + SIDE_COUNT; pass++) {
        pass->status = wait_for_process(pass->process);
        pass->messages = pass->process ? read_file(pass->log).bytes : "";
    }
    return !passes[DEVICE].status && !passes[HOST].status;
}

/* Both passes read the whole source and mostly say the same, so one speaks for both. */
static const struct pass *first_failure(const struct pass *passes)
{
    return &passes[passes[DEVICE].status ? DEVICE : HOST];
}

/* A damaged prelude is refused, or else crashes clang, which then leaves no diagnostics. */
static bool blames_prelude(const struct diagnostics *diagnostics, size_t first)
{
    for (size_t i = first; i < diagnostics->count; i++)
        if (equal(diagnostics->items[i]->category, "AST Deserialization Issue"))
            return true;
    return diagnostics->count == first;
}

/* For nvcc, a long double has the host's size and constants on both sides, and device code computes with it as a
 * double. clang's device pass either has the host's and refuses to compute with it, or has a double throughout. */
static void widen_long_double(struct pass *device, const struct request *request)
{
    add(&device->options, "-Xclang",
        starts_with(target_triple(request), "x86") ? "-mlong-double-80" : "-mlong-double-128");
}

static bool narrow_long_double(struct pass *device, const struct diagnostics *diagnostics)
{
    if (!device->options.count)
        return false;
    FOR_EACH (diagnostic, *diagnostics)
        if (strstr(diagnostic->text, "requires 128 bit size")) {
            warn_user("device code computes with long double, so on that side it is a double, also in constants and "
                      "in the layout of structs");
            CLEAR(&device->options);
            CLEAR(&device->prelude_options);
            return true;
        }
    return false;
}

/* After a failure, makes the one change that is likeliest to cure it, or returns false. No change is made twice. */
static bool prepare_retry(struct compilation *compilation)
{
    struct pass *passes = compilation->passes;
    struct diagnostics *diagnostics = &compilation->diagnostics;
    bool dropped_prelude = false, may_delay = false;
    CLEAR(diagnostics);
    for (struct pass *pass = passes; pass < passes + SIDE_COUNT; pass++) {
        if (!pass->status)
            continue;
        exit_if_out_of_resources(pass);
        size_t first = diagnostics->count;
        read_diagnostics(diagnostics, pass->diagnostics, compilation->sources);
        if (pass == first_failure(passes) && !compilation->delays_templates)
            may_delay = delay_may_cure(compilation->sources, diagnostics, pass->trace);
        if (pass->prelude_options.count && blames_prelude(diagnostics, first)) {
            discard_prelude(&pass->prelude);
            CLEAR(&pass->prelude_options);
            dropped_prelude = true;
        }
    }
    if (dropped_prelude || (narrow_long_double(&passes[DEVICE], diagnostics) | repair_sources(diagnostics)))
        return true;
    /* Delaying templates changes how names are looked up, so it is the last resort. A prelude's were not delayed. */
    if (!may_delay)
        return false;
    for (enum side side = DEVICE; side < SIDE_COUNT; side++)
        CLEAR(&passes[side].prelude_options);
    return compilation->delays_templates = true;
}

static bool run_until_cured(struct compilation *compilation)
{
    while (!run_passes(compilation))
        if (!prepare_retry(compilation))
            return false;
    return true;
}

/* Code that is meant for g++ or nvcc alone fails by their reserved names, or in other ways than this. */
static bool starts_with_misspelling(const struct diagnostics *diagnostics)
{
    const struct diagnostic *error = diagnostics->count ? diagnostics->items[0] : NULL;
    return error && objects_to_unknown_name(error) && error->token->start[0] != '_';
}

/* A file that has code of its own for clang may build with nothing else. */
static bool run_undisguised(struct compilation *compilation)
{
    if (starts_with_misspelling(&compilation->diagnostics) || !drop_disguise(compilation->sources))
        return false;
    compilation->delays_templates = false;
    if (!run_until_cured(compilation))
        return false;
    warn_user("%s builds only if it knows its compiler for clang, so it takes other branches than under nvcc",
              compilation->job->input);
    return true;
}

struct bitcode compile_to_bitcode(const struct job *job)
{
    struct compilation compilation = {job, .sources = clang_sources(job)};
    struct pass *passes = compilation.passes;
    struct words folders = users_header_folders(job->request);
    if (uses_long_double(compilation.sources))
        widen_long_double(&passes[DEVICE], job->request);
    for (enum side side = DEVICE; side < side_count(job); side++)
        if (may_use_prelude(job, side)) {
            passes[side].prelude = find_prelude(prelude_command(job, side, &passes[side].options));
            passes[side].prelude_options = prelude_options(&passes[side].prelude, &folders);
        }
    if (!run_until_cured(&compilation)) {
        struct pass failure = *first_failure(passes);
        if (!run_undisguised(&compilation)) {
            fputs(failure.messages, stderr);
            mention_nvcc_frontend(job->request);
            require_success(CUSHIM_CLANG, failure.status);
        }
    }
    fputs(passes[job->is_image ? DEVICE : HOST].messages, stderr);

    /* Only now, so that a source with a mistake never waits for the cache. */
    for (enum side side = DEVICE; side < SIDE_COUNT; side++)
        if (!passes[side].prelude_options.count)
            start_prelude(&passes[side].prelude);
    for (enum side side = DEVICE; side < SIDE_COUNT; side++)
        finish_prelude(&passes[side].prelude);
    read_rule(job, passes[HOST].rule, NULL);
    read_rule(job, passes[DEVICE].rule, NULL);
    return (struct bitcode){passes[DEVICE].bitcode, passes[HOST].bitcode};
}

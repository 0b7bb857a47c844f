/* passes.c: run clang's device and host passes side by side, and again only if that may cure what they refused. */
#include "config.h"

#include "tools/cc/clang.h"
#include "tools/cc/prelude.h"
#include "tools/cc/rewrite/repairs.h"

#include <stdio.h>
#include <string.h>

/* clang on one side of a source. A side that the job lacks stays zero. */
struct pass {
    struct prelude prelude;
    struct words prelude_options; /* none if it does without */
    /* Of the latest run. */
    const char *bitcode, *rule, *log, *diagnostics, *trace, *messages;
    pid_t process;
    int status;
};

static enum side side_count(const struct job *job)
{
    return job->device_only ? HOST : SIDE_COUNT;
}

/* A prelude serves every source, wherever the user's own headers are. */
static struct words prelude_command(const struct job *job, enum side side)
{
    struct request request = *job->request;
    request.include_folders = request.system_folders = request.preincludes = (struct words){0};
    struct job bare = *job;
    bare.request = &request;
    bare.input = "/dev/null";
    return clang_command(&bare, side, &(struct words){0});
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

static void start_pass(struct pass *pass, const struct job *job, enum side side, const struct words *options,
                       bool traced)
{
    pass->bitcode = scratch_path(side == HOST ? "host.bc" : "device.bc");
    pass->log = scratch_path("log");
    pass->diagnostics = format("%s.dia", pass->log);
    pass->trace = format("%s.json", pass->log);
    struct words command = clang_command(job, side, options);
    if (traced)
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

static bool run_passes(struct pass *passes, const struct job *job, const struct source *sources, bool delayed)
{
    struct words options = overlay_options(sources);
    if (delayed)
        add(&options, "-fdelayed-template-parsing");
    for (enum side side = DEVICE; side < side_count(job); side++)
        start_pass(&passes[side], job, side, &options, !delayed && wants_trace(sources, side == HOST));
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

/* After a failure, makes the one change that is likeliest to cure it, or returns false. No change is made twice. */
static bool prepare_retry(struct pass *passes, struct source *sources, bool *delayed)
{
    struct diagnostics diagnostics = {0};
    bool dropped_prelude = false, may_delay = false;
    for (struct pass *pass = passes; pass < passes + SIDE_COUNT; pass++) {
        if (!pass->status)
            continue;
        exit_if_out_of_resources(pass);
        size_t first = diagnostics.count;
        read_diagnostics(&diagnostics, pass->diagnostics, sources);
        if (pass == first_failure(passes))
            may_delay = !*delayed && delay_may_cure(sources, &diagnostics, pass->trace);
        if (pass->prelude_options.count && blames_prelude(&diagnostics, first)) {
            discard_prelude(&pass->prelude);
            CLEAR(&pass->prelude_options);
            dropped_prelude = true;
        }
    }
    if (dropped_prelude || repair_sources(&diagnostics))
        return true;
    /* Delaying templates changes how names are looked up, so it is the last resort. A prelude's were not delayed. */
    if (!may_delay)
        return false;
    for (enum side side = DEVICE; side < SIDE_COUNT; side++)
        CLEAR(&passes[side].prelude_options);
    return *delayed = true;
}

struct bitcode compile_to_bitcode(const struct job *job)
{
    struct source *sources = job_sources(job, DIALECT_CLANG);
    struct words folders = users_header_folders(job->request);
    struct pass passes[SIDE_COUNT] = {0};
    for (enum side side = DEVICE; side < side_count(job); side++)
        if (may_use_prelude(job, side)) {
            passes[side].prelude = find_prelude(prelude_command(job, side));
            passes[side].prelude_options = prelude_options(&passes[side].prelude, &folders);
        }
    bool delayed = false;
    while (!run_passes(passes, job, sources, delayed) && prepare_retry(passes, sources, &delayed))
        continue;

    const struct pass *shown = first_failure(passes);
    fputs(shown->messages, stderr);
    require_success(CUSHIM_CLANG, shown->status);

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

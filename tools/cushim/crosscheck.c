/* crosscheck.c: cushim crosscheck builds a program twice, records it on the GPU and verifies it on the emulator. */
#include "config.h"

#include "tools/cushim/commands.h"
#include "tools/cushim/tracing.h"

#include <unistd.h>

struct crosscheck {
    struct verify_options *verify_options;
    const char *reference; /* "cuda", or an engine */
    const char *trace, *source;
    struct words options, emulator_options, arguments;
};

static void parse(struct crosscheck *crosscheck, const char **words)
{
    while (words && *words) {
        const char *value;
        if (take_verify_option(crosscheck->verify_options, &words))
            continue;
        if ((value = take_option("--against", &words))) {
            crosscheck->reference = value;
        } else if ((value = take_option("-o", &words))) {
            crosscheck->trace = value;
        } else if ((value = take_option("--engine", &words))) {
            add(&crosscheck->emulator_options, format("--engine=%s", value));
        } else if (starts_with(*words, "--backend")) {
            fail("crosscheck chooses the back ends; --against names the one that is recorded");
        } else {
            if (!crosscheck->source && ends_with(*words, ".cu"))
                crosscheck->source = *words;
            add(&crosscheck->options, *words++);
        }
    }
    if (!crosscheck->source)
        fail_with_usage();
    if (crosscheck->trace && has_word(&crosscheck->options, crosscheck->trace))
        fail("the trace would replace %s", crosscheck->trace);
}

static bool names_architecture(const struct words *options)
{
    FOR_EACH (option, *options)
        if (starts_with_any(option, "-arch --gpu-arch -gencode --generate-code"))
            return true;
    return false;
}

static struct words reference_options(const struct crosscheck *crosscheck)
{
    struct words options = {0};
    const char *reference = crosscheck->reference;
    if (equal(reference, "cuda"))
        add(&options, format("--backend=%s", reference));
    else if (equal(reference, "simd") || equal(reference, "fiber") || equal(reference, "portable"))
        add(&options, "--backend=emu", format("--engine=%s", reference));
    else
        fail("--against takes cuda, simd, fiber or portable, not '%s'", reference);
    if (equal(reference, "cuda") && !names_architecture(&crosscheck->options))
        add(&options, "-arch=native");
    return options;
}

/* Why the emulator cannot give the GPU's very bits; null if it can. */
static const char *obstacle_to_exact_math(const struct crosscheck *crosscheck)
{
    if (!HAVE_LLVM || has_word(&crosscheck->emulator_options, "--engine=portable"))
        return "the portable engine lacks it";
    if (has_word(&crosscheck->emulator_options, "--frontend=clang"))
        return "the clang front end lacks it";
    return HAVE_NVCC_FRONTEND ? NULL : "this cushim has no nvcc front end";
}

/* Between two engines there is no GPU to be exact against. */
static void prefer_exact_math(struct crosscheck *crosscheck)
{
    if (!equal(crosscheck->reference, "cuda"))
        return;
    const char *obstacle = obstacle_to_exact_math(crosscheck);
    if (obstacle) {
        note("building without --exact-math, as %s; math functions may round differently", obstacle);
    } else {
        note("building with --exact-math, so results should agree to the last bit; --ulp 0 insists on that");
        add(&crosscheck->emulator_options, "--exact-math");
    }
}

/* Returns the command that runs the program. */
static struct words build(const struct crosscheck *crosscheck, const struct words *side_options)
{
    const char *program = scratch_path(stem_of(crosscheck->source));
    struct words compile = {0}, command = {0};
    add(&compile, tool_path("cushim-cc"));
    add_all(&compile, side_options);
    add_all(&compile, &crosscheck->options);
    add(&compile, "-o", program);
    if (run(&compile) != 0)
        fail("cannot build %s with %s", crosscheck->source, command_line(side_options));
    add(&command, program);
    add_all(&command, &crosscheck->arguments);
    return command;
}

int crosscheck_command(const struct arguments *arguments)
{
    set_failure_status(TRACE_COULD_NOT_COMPARE);
    struct crosscheck crosscheck = {
        .verify_options = new_verify_options(), .reference = "cuda", .arguments = arguments->program};
    add(&crosscheck.emulator_options, "--backend=emu");
    parse(&crosscheck, arguments->own.items);

    struct words options = reference_options(&crosscheck);
    prefer_exact_math(&crosscheck);
    struct words reference = build(&crosscheck, &options), emulated = build(&crosscheck, &crosscheck.emulator_options);
    const char *trace = crosscheck.trace ? crosscheck.trace : scratch_path("trace");
    record_trace(trace, &reference, STDERR_FILENO, crosscheck.verify_options->wait_seconds);
    return verify_trace(trace, &emulated, crosscheck.verify_options);
}

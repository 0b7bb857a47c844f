/* main.c: the command line of cushim-lower, which cushim-cc runs on the bitcode that clang makes of a CUDA source. */
#include "emu/lower/crash.h"
#include "emu/lower/file.h"
#include "emu/lower/ir/diagnostic.h"
#include "emu/lower/ir/target.h"
#include "emu/lower/pipeline.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

enum { HEAP_STEP_BYTES = 16 * 1024 * 1024, PATIENCE_SECONDS = 30 };

/* The value of --name=value, or null for another option. */
static const char *value_of(const char *argument, const char *name)
{
    return starts_with(argument, name) && argument[strlen(name)] == '=' ? argument + strlen(name) + 1 : NULL;
}

static bool set_text(struct options *options, const char *argument)
{
    const struct {
        const char *name, **text;
    } texts[] = {
        {"--device", &options->device_path},
        {"--host", &options->host_path},
        {"--library", &options->library_path},
        {"--target", &options->triple},
        {"--cpu", &options->cpu},
        {"--features", &options->features},
        {"--dump", &options->dump_folder},
        {"--coverage", &options->coverage_stem},
        {"--run", &options->passes},
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (value_of(argument, texts[i].name)) {
            *texts[i].text = value_of(argument, texts[i].name);
            return true;
        }
    return false;
}

static bool set_switch(struct options *options, const char *argument)
{
    const struct {
        const char *spelling;
        bool *flag, value;
    } switches[] = {
        {"--engine=simd", &options->simd, true},
        {"--engine=fiber", &options->simd, false},
        {"--fmad=false", &options->fuse, false},
        {"--ptxas-fmad=false", &options->ptxas_fuses, false},
        {"--no-image", &options->has_no_image, true},
        {"--rdc", &options->relocatable, true},
        {"--ftz", &options->flush, true},
        {"--approximate-division", &options->approximate_division, true},
        {"--exact-math", &options->exact, true},
        {"--check", &options->check, true},
        {"--twin", &options->twin, true},
        {"--late", &options->late, true},
        {"--link", &options->link, true},
        {"--prebuilt", &options->prebuilt, true},
        {"--debug", &options->debug, true},
        {"--verbose", &options->verbose, true},
    };
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (strcmp(argument, switches[i].spelling) == 0) {
            *switches[i].flag = switches[i].value;
            return true;
        }
    return false;
}

static struct cushim_xyz read_size(const char *text)
{
    uint32_t size[3] = {1, 1, 1};
    for (size_t axis = 0; axis < COUNT_OF(size) && *text; axis++) {
        char *end = NULL;
        size[axis] = (uint32_t)strtoul(text, &end, 10);
        text = end + (*end == ',');
    }
    return (struct cushim_xyz){size[0], size[1], size[2]};
}

/* A kernel's text shows what it has taken from the inputs. Any other option is part of its key in the cache. */
static bool concerns_kernels(const char *argument)
{
    return starts_with(argument, "--") && !value_of(argument, "--device") && !value_of(argument, "--host") &&
           !value_of(argument, "--library");
}

static void apply_option(struct options *options, const char *argument)
{
    if (concerns_kernels(argument))
        APPEND(&options->for_kernels, argument);
    if (value_of(argument, "--architecture"))
        options->architecture = (unsigned)strtoul(value_of(argument, "--architecture"), NULL, 10);
    else if (value_of(argument, "--patience"))
        options->patience = (unsigned)strtoul(value_of(argument, "--patience"), NULL, 10);
    else if (value_of(argument, "--block"))
        options->block = read_size(value_of(argument, "--block"));
    else if (starts_with(argument, "-O") && argument[2] >= '0' && argument[2] <= '3')
        options->host_level = (unsigned)(argument[2] - '0');
    else if (argument[0] != '-')
        options->device_path = argument;
    else if (!set_text(options, argument) && !set_switch(options, argument))
        fail("there is no option %s", argument);
}

static struct options read_options(char *const *arguments)
{
    const char *verify = getenv("CUSHIM_VERIFY_IR");
    struct options options = {.simd = true,
                              .fuse = true,
                              .ptxas_fuses = true,
                              .patience = PATIENCE_SECONDS,
                              .verify = verify && *verify == '1'};
    for (; *arguments; arguments++)
        if (strcmp(*arguments, "-o") == 0 && arguments[1])
            options.output_path = *++arguments;
        else
            apply_option(&options, *arguments);
    if (!options.device_path || !options.output_path == !options.passes)
        fail("usage: cushim-lower [OPTIONS] --device=FILE.bc [--host=FILE.bc] -o FILE.o\n"
             "   or: cushim-lower [OPTIONS] FILE.ptx -o FILE.o\n"
             "   or: cushim-lower [OPTIONS] --link OBJECTS.o -o FILE.o\n"
             "   or: cushim-lower [OPTIONS] --run=PASS,FIRST..LAST,... FILE.ll");
    const char *extension = strrchr(options.device_path, '.');
    options.is_ptx = options.late || (extension && strcmp(extension, ".ptx") == 0);
    options.relocatable |= options.link;
    if (options.exact && !options.is_ptx && !options.passes)
        fail("--exact-math needs PTX");
    return options;
}

static bool print_after_passes(struct unit *file)
{
    if (!*LLVMGetTarget(file->device.module))
        retarget(&file->target, file->device.module);
    if (!run_named_passes(file, file->options.passes))
        return false;
    write_text(file->device.module, "-");
    return true;
}

int main(int argc, char **argv)
{
    (void)argc;
    struct options options = read_options(argv + 1);
    /* The runtime gives us a process group of our own, which no Ctrl-C reaches. */
    if (options.late)
        prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* Each of LLVM's passes frees what it took, and malloc would hand that back to the system every time. */
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    start_llvm(&options);
    struct unit file = load_file(&options);
    if (options.passes)
        return print_after_passes(&file) ? EXIT_SUCCESS : EXIT_FAILURE;
    catch_crashes();
    int status = lower_file(&file) ? EXIT_SUCCESS : EXIT_FAILURE;
    /* LLVM's destructors would only free memory. */
    fflush(NULL);
    quick_exit(status);
}

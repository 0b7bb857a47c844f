/* clang.c: compiles a program with cushim-cc's clang front end, in a folder that is removed again. */
#include "emu/abi/named.h"
#include "emu/core/os/child.h"
#include "emu/late/tool.h"
#include "emu/libs/rtc/program.h"
#include "emu/support/arithmetic.h"
#include "emu/support/cache.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_ARCHITECTURE "compute_75"
#define PATIENCE (60 * SECOND)

enum { MOST_OPEN_FOLDERS = 16 };

static bool is_architecture(const char *name)
{
    int numbers[RTC_ARCHITECTURE_COUNT];
    nvrtcGetSupportedArchs(numbers);
    if (strncmp(name, "compute_", strlen("compute_")) != 0)
        return false;
    char *suffix = NULL;
    long number = strtol(name + strlen("compute_"), &suffix, 10);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (number == numbers[i])
            return !*suffix || (strcmp(suffix, "a") == 0 && number >= 90) ||
                   (strcmp(suffix, "f") == 0 && number >= 100);
    return false;
}

static nvrtcResult check_options(nvrtcProgram program, const struct rtc_options *options)
{
    FOR_EACH (option, *options) {
        if (option.role == ROLE_UNKNOWN)
            return cushim_rtc_fail(program, NVRTC_ERROR_INVALID_OPTION, "there is no option", option.word);
        if (option.role == ROLE_LACKED)
            return cushim_rtc_fail(program, NVRTC_ERROR_INVALID_OPTION, "without NVIDIA's NVRTC, cushim lacks",
                                   option.word);
    }
    if (options->architecture && !is_architecture(options->architecture))
        return cushim_rtc_fail(program, NVRTC_ERROR_INVALID_OPTION, "there is no architecture", options->architecture);
    return NVRTC_SUCCESS;
}

/* The caller's folders, and last the toolkit's. */
static rtc_words searched_folders(nvrtcProgram program, const struct rtc_options *options, const char *tools)
{
    const char *slash = strrchr(program->name, '/');
    const char *beside = slash ? cushim_rtc_format(program, "%.*s/", (int)(slash - program->name), program->name) : ".";
    rtc_words folders = {0};
    FOR_EACH (option, *options)
        if (option.role == ROLE_NO_SOURCE_FOLDER)
            beside = "";
    if (access(beside, F_OK) == 0)
        RTC_APPEND(program, &folders, beside);
    FOR_EACH (option, *options)
        if (option.role == ROLE_FOLDER && access(option.value, F_OK) == 0)
            RTC_APPEND(program, &folders, option.value);
    RTC_APPEND(program, &folders, cushim_rtc_format(program, "%s/../include", tools));
    return folders;
}

static rtc_words command_for(nvrtcProgram program, const struct rtc_options *options, const char *tools,
                             const rtc_words *searched, const char *source, const char *image)
{
    const char *architecture = options->architecture ? options->architecture : DEFAULT_ARCHITECTURE;
    const char *const start[] = {cushim_rtc_format(program, "%s/../bin/nvcc", tools),
                                 "--backend=emu",
                                 "--frontend=clang",
                                 "-ptx",
                                 "-arch",
                                 architecture,
                                 source,
                                 "-o",
                                 image};
    rtc_words command = {0};
    program->lacks_memory |= !TRY_EXTEND(&command, start, COUNT_OF(start));
    FOR_EACH (option, *options)
        if (option.role == ROLE_SHARED || option.role == ROLE_PTXAS || option.role == ROLE_PTXAS_WORDS)
            RTC_APPEND(program, &command, option.word);
    for (size_t i = 0; i + 1 < searched->count; i++)
        RTC_APPEND(program, &command, cushim_rtc_format(program, "--include-path=%s", searched->items[i]));
    RTC_APPEND(program, &command, NULL);
    return command;
}

/* Not those that would add options, or folders of headers. */
static rtc_words environment_for(nvrtcProgram program)
{
    static const char *const names[] = {"PATH", "HOME", "TMPDIR", "XDG_CACHE_HOME", "CUSHIM_CACHE", "CUSHIM_VERIFY_IR"};
    rtc_words environment = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (secure_getenv(names[i]))
            RTC_APPEND(program, &environment, cushim_rtc_format(program, "%s=%s", names[i], secure_getenv(names[i])));
    RTC_APPEND(program, &environment, NULL);
    return environment;
}

static nvrtcResult take_products(nvrtcProgram program, const struct cushim_child *child, const char *image)
{
    const char *output = cushim_rtc_keep(program, child->output);
    cushim_rtc_set_text(program, RTC_LOG, cushim_rtc_keep(program, child->log));
    char *text = cushim_read_cached(image, &(size_t){0});
    if (!text)
        return NVRTC_ERROR_COMPILATION;
    cushim_rtc_set_text(program, RTC_PTX, cushim_rtc_keep(program, text));
    FOR_EACH (expression, program->expressions) {
        const char *label = cushim_rtc_format(program, CUSHIM_NAMED_PREFIX "%zu ", expression_index);
        const char *name = strstr(output, label);
        if (!name)
            return cushim_rtc_fail(program, NVRTC_ERROR_COMPILATION, "no kernel or variable has the address",
                                   expression);
        name += strlen(label);
        RTC_APPEND(program, &program->lowered_names,
                   cushim_rtc_format(program, "%.*s", (int)strcspn(name, "\n"), name));
    }
    return NVRTC_SUCCESS;
}

static nvrtcResult compile_in(nvrtcProgram program, const struct rtc_options *options, const char *tools,
                              const char *folder)
{
    rtc_words searched = searched_folders(program, options, tools);
    const char *source = cushim_rtc_write_sources(program, options, folder, &searched);
    int problem = source ? 0 : errno;
    const char *image = cushim_rtc_format(program, "%s/..image.ptx", folder);
    rtc_words command = command_for(program, options, tools, &searched, source, image);
    rtc_words environment = environment_for(program);
    struct cushim_child child = {.words = command.items,
                                 .environment = environment.items,
                                 .patience = PATIENCE,
                                 .excuse = cushim_rtc_format(program, "NVRTC is still compiling %s", program->name)};
    if (!problem)
        problem = program->lacks_memory ? ENOMEM : cushim_child_run(&child);
    CLEAR(&searched);
    CLEAR(&command);
    CLEAR(&environment);
    if (problem)
        return cushim_rtc_fail(program, NVRTC_ERROR_INTERNAL_ERROR, "cannot run cushim-cc:", strerror(problem));
    return take_products(program, &child, image);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

nvrtcResult cushim_rtc_compile_with_clang(nvrtcProgram program, const struct rtc_options *options)
{
    nvrtcResult result = check_options(program, options);
    if (result != NVRTC_SUCCESS)
        return result;
    if (program->cancels && program->cancels(program->payload, NULL))
        return NVRTC_ERROR_CANCELLED;
    const char *tools = cushim_late_tool_folder(), *parent = secure_getenv("TMPDIR");
    if (!tools)
        return cushim_rtc_fail(program, NVRTC_ERROR_INTERNAL_ERROR, "cannot find cushim-cc;",
                               "name cushim's lib/cushim in CUSHIM_TOOLKIT");
    /* The path goes into #include lines. */
    bool suits = parent && *parent == '/' && !strpbrk(parent, "\"\n");
    char *folder = (char *)cushim_rtc_format(program, "%s/cushim-nvrtc-XXXXXX", suits ? parent : P_tmpdir);
    if (!*folder || !mkdtemp(folder))
        return cushim_rtc_fail(program, NVRTC_ERROR_INTERNAL_ERROR, "cannot make a temporary folder:", strerror(errno));
    result = compile_in(program, options, tools, folder);
    nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
    return result;
}

/* nvidia.c: has NVIDIA's NVRTC make PTX, and never machine code. */
#include "config.h"

#include "emu/libs/host_library.h"
#include "emu/libs/rtc/program.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#define VARIABLE "CUSHIM_NVRTC"

static struct cushim_host_library library = {CUSHIM_FRONTEND_LIBDIR "/libnvrtc.so.13", VARIABLE,
                                             "compiling at run time needs NVIDIA's NVRTC", NULL};

bool cushim_rtc_uses_nvidia(void)
{
    const char *file = getenv(VARIABLE), *frontend = getenv("CUSHIM_FRONTEND");
    if (file && *file)
        return true;
    return *CUSHIM_FRONTEND_LIBDIR && !(frontend && strcmp(frontend, "clang") == 0) && access(library.file, R_OK) == 0;
}

void *cushim_rtc_nvidias(const char *function)
{
    return cushim_rtc_uses_nvidia() ? cushim_host_library_find_behind(&library, "nvrtcVersion", function) : NULL;
}

static void copy_product(nvrtcProgram program, enum rtc_product product, nvrtcProgram theirs,
                         nvrtcResult (*get_size)(nvrtcProgram, size_t *), nvrtcResult (*get)(nvrtcProgram, char *))
{
    size_t size = 0;
    if (!get_size || get_size(theirs, &size) != NVRTC_SUCCESS || !size)
        return;
    char *bytes = malloc(size);
    if (cushim_rtc_keep(program, bytes) == bytes && get(theirs, bytes) == NVRTC_SUCCESS) {
        program->products[product].bytes = bytes;
        program->products[product].size = size;
    }
}

static void copy_products(nvrtcProgram program, nvrtcProgram theirs)
{
    copy_product(program, RTC_LOG, theirs, THEIRS(nvrtcGetProgramLogSize), THEIRS(nvrtcGetProgramLog));
    copy_product(program, RTC_PTX, theirs, THEIRS(nvrtcGetPTXSize), THEIRS(nvrtcGetPTX));
    copy_product(program, RTC_LTOIR, theirs, THEIRS(nvrtcGetLTOIRSize), THEIRS(nvrtcGetLTOIR));
    copy_product(program, RTC_OPTIXIR, theirs, THEIRS(nvrtcGetOptiXIRSize), THEIRS(nvrtcGetOptiXIR));
    FOR_EACH (expression, program->expressions) {
        const char *name = NULL;
        if (THEIRS(nvrtcGetLoweredName)(theirs, expression, &name) == NVRTC_SUCCESS)
            RTC_APPEND(program, &program->lowered_names, cushim_rtc_keep(program, strdup(name)));
    }
    if (THEIRS(nvrtcGetPCHCreateStatus)) {
        program->pch_status = THEIRS(nvrtcGetPCHCreateStatus)(theirs);
        THEIRS(nvrtcGetPCHHeapSizeRequired)(theirs, &program->pch_size);
    }
}

/* tools/copy_headers.sh starts each of them so. */
static bool is_our_header(int folder, const char *name)
{
    static const char mark[] = "#ifndef CUSHIM_READ_";
    char start[sizeof mark] = "";
    int file = fnmatch("*.h", name, 0) == 0 ? openat(folder, name, O_RDONLY | O_NONBLOCK | O_CLOEXEC) : -1;
    if (file < 0)
        return false;
    bool is_ours = read(file, start, strlen(mark)) > 0 && strcmp(start, mark) == 0;
    close(file);
    return is_ours;
}

static bool holds_our_headers(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry;
    while ((entry = readdir(folder)) && !is_our_header(dirfd(folder), entry->d_name))
        continue;
    bool holds = entry;
    closedir(folder);
    return holds;
}

static rtc_words their_options(nvrtcProgram program, const struct rtc_options *options)
{
    rtc_words words = {0};
    FOR_EACH (option, *options) {
        /* A program that looks for the toolkit finds ours, and may copy from it. NVRTC cannot read those. */
        if (option.role == ROLE_FOLDER && *CUSHIM_FRONTEND_INCLUDEDIR && holds_our_headers(option.value)) {
            RTC_APPEND(program, &words, "--include-path=" CUSHIM_FRONTEND_INCLUDEDIR);
            RTC_APPEND(program, &words, "--include-path=" CUSHIM_FRONTEND_INCLUDEDIR "/cccl");
        }
        RTC_APPEND(program, &words, option.word);
    }
    return words;
}

nvrtcResult cushim_rtc_compile_with_nvidia(nvrtcProgram program, const struct rtc_options *options)
{
    if (!THEIRS(nvrtcCreateProgram))
        return cushim_rtc_fail(program, NVRTC_ERROR_INTERNAL_ERROR, "cannot load NVIDIA's NVRTC;",
                               "name its file in " VARIABLE);
    nvrtcProgram theirs = NULL;
    nvrtcResult result =
        THEIRS(nvrtcCreateProgram)(&theirs, program->source, program->name, (int)program->headers.count,
                                   program->headers.items, program->header_names.items);
    if (result != NVRTC_SUCCESS)
        return result;
    FOR_EACH (expression, program->expressions)
        THEIRS(nvrtcAddNameExpression)(theirs, expression);
    if (program->cancels && THEIRS(nvrtcSetFlowCallback))
        THEIRS(nvrtcSetFlowCallback)(theirs, program->cancels, program->payload);
    rtc_words words = their_options(program, options);
    result = THEIRS(nvrtcCompileProgram)(theirs, (int)words.count, words.items);
    CLEAR(&words);
    copy_products(program, theirs);
    THEIRS(nvrtcDestroyProgram)(&theirs);
    return result;
}

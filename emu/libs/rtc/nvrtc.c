/* nvrtc.c: NVRTC's functions. Whichever compiler makes the PTX, the "cubin" is our image of it. */
#include "emu/libs/rtc/program.h"
#include "emu/ptx/image.h"

#include <cuda_runtime_api.h>
#include <string.h>

const char *nvrtcGetErrorString(nvrtcResult result)
{
    static const char *const names[] = {
#define CUSHIM_RESULT(name) #name,
#include <cushim/nvrtc_results.def>
#undef CUSHIM_RESULT
    };
    return (unsigned)result < COUNT_OF(names) ? names[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    if (!major || !minor)
        return NVRTC_ERROR_INVALID_INPUT;
    *major = CUDART_VERSION / 1000;
    *minor = CUDART_VERSION % 1000 / 10;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    if (!count)
        return NVRTC_ERROR_INVALID_INPUT;
    *count = RTC_ARCHITECTURE_COUNT;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures)
{
    static const int numbers[RTC_ARCHITECTURE_COUNT] = {75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121};
    if (!architectures)
        return NVRTC_ERROR_INVALID_INPUT;
    memcpy(architectures, numbers, sizeof numbers);
    return NVRTC_SUCCESS;
}

/* Programs */

static bool are_texts(const char *const *texts, int count)
{
    for (int i = 0; i < count; i++)
        if (!texts || !texts[i])
            return false;
    return count >= 0;
}

static void forget_products(nvrtcProgram program)
{
    memset(program->products, 0, sizeof program->products);
    cushim_rtc_set_text(program, RTC_LOG, "");
    cushim_rtc_set_text(program, RTC_PTX, "");
    CLEAR(&program->lowered_names);
    program->pch_status = NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *created, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names)
{
    if (!created)
        return NVRTC_ERROR_INVALID_PROGRAM;
    if (!source || !are_texts(headers, header_count) || !are_texts(header_names, header_count))
        return NVRTC_ERROR_INVALID_INPUT;
    nvrtcProgram program = calloc(1, sizeof *program);
    if (!program)
        return NVRTC_ERROR_OUT_OF_MEMORY;
    program->source = cushim_rtc_keep(program, strdup(source));
    program->name = cushim_rtc_keep(program, strdup(name && *name ? name : "default_program"));
    for (int i = 0; i < header_count; i++) {
        RTC_APPEND(program, &program->headers, cushim_rtc_keep(program, strdup(headers[i])));
        RTC_APPEND(program, &program->header_names, cushim_rtc_keep(program, strdup(header_names[i])));
    }
    forget_products(program);
    if (program->lacks_memory) {
        nvrtcDestroyProgram(&program);
        return NVRTC_ERROR_OUT_OF_MEMORY;
    }
    *created = program;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *destroyed)
{
    if (!destroyed || !*destroyed)
        return NVRTC_ERROR_INVALID_PROGRAM;
    nvrtcProgram program = *destroyed;
    FOR_EACH (block, program->memory)
        free(block);
    CLEAR(&program->memory);
    CLEAR(&program->headers);
    CLEAR(&program->header_names);
    CLEAR(&program->expressions);
    CLEAR(&program->lowered_names);
    free(program);
    *destroyed = NULL;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char *expression)
{
    if (!program || !expression)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    if (program->was_compiled)
        return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
    RTC_APPEND(program, &program->expressions, cushim_rtc_keep(program, strdup(expression)));
    return program->lacks_memory ? NVRTC_ERROR_OUT_OF_MEMORY : NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetFlowCallback(nvrtcProgram program, int (*cancels)(void *, void *), void *payload)
{
    if (!program || !cancels)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    program->cancels = cancels;
    program->payload = payload;
    return NVRTC_SUCCESS;
}

static void make_cubin(nvrtcProgram program, const struct rtc_options *options)
{
    const char *ptx = program->products[RTC_PTX].bytes;
    if (options->wants_cubin && *ptx)
        cushim_rtc_set_text(program, RTC_CUBIN,
                            cushim_rtc_keep(program, cushim_ptx_image_of_text(ptx, options->for_ptxas, &(size_t){0})));
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *words)
{
    if (!program || !are_texts(words, option_count))
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    forget_products(program);
    struct rtc_options options = cushim_rtc_read_options(program, words, option_count);
    nvrtcResult result = cushim_rtc_uses_nvidia() ? cushim_rtc_compile_with_nvidia(program, &options)
                                                  : cushim_rtc_compile_with_clang(program, &options);
    if (result == NVRTC_SUCCESS)
        make_cubin(program, &options);
    CLEAR(&options);
    program->was_compiled |= result != NVRTC_ERROR_INVALID_OPTION;
    return program->result = program->lacks_memory ? NVRTC_ERROR_OUT_OF_MEMORY : result;
}

/* Results */

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char *expression, const char **name)
{
    if (!program || !expression || !name)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    *name = NULL;
    if (!program->was_compiled || program->result != NVRTC_SUCCESS)
        return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
    FOR_EACH (lowered, program->lowered_names)
        if (strcmp(program->expressions.items[lowered_index], expression) == 0) {
            *name = lowered;
            return NVRTC_SUCCESS;
        }
    return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
}

static nvrtcResult get_size(nvrtcProgram program, enum rtc_product product, size_t *size)
{
    if (!program || !size)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    *size = program->products[product].size;
    return NVRTC_SUCCESS;
}

static nvrtcResult get_bytes(nvrtcProgram program, enum rtc_product product, char *bytes)
{
    if (!program || !bytes)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    if (program->products[product].size)
        memcpy(bytes, program->products[product].bytes, program->products[product].size);
    return NVRTC_SUCCESS;
}

#define GETTERS(Name, product)                                                                                         \
    nvrtcResult nvrtcGet##Name##Size(nvrtcProgram program, size_t *size)                                               \
    {                                                                                                                  \
        return get_size(program, product, size);                                                                       \
    }                                                                                                                  \
    nvrtcResult nvrtcGet##Name(nvrtcProgram program, char *bytes)                                                      \
    {                                                                                                                  \
        return get_bytes(program, product, bytes);                                                                     \
    }

GETTERS(ProgramLog, RTC_LOG)
GETTERS(PTX, RTC_PTX)
GETTERS(CUBIN, RTC_CUBIN)
GETTERS(LTOIR, RTC_LTOIR)
GETTERS(OptiXIR, RTC_OPTIXIR)

/* Precompiled headers. Only NVIDIA's NVRTC makes any, so otherwise their heap is empty. */

nvrtcResult nvrtcGetPCHHeapSize(size_t *size)
{
    if (!size)
        return NVRTC_ERROR_INVALID_INPUT;
    *size = 0;
    return THEIRS(nvrtcGetPCHHeapSize) ? THEIRS(nvrtcGetPCHHeapSize)(size) : NVRTC_SUCCESS;
}

nvrtcResult nvrtcSetPCHHeapSize(size_t size)
{
    return THEIRS(nvrtcSetPCHHeapSize) ? THEIRS(nvrtcSetPCHHeapSize)(size) : NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetPCHCreateStatus(nvrtcProgram program)
{
    return program ? program->pch_status : NVRTC_ERROR_INVALID_PROGRAM;
}

nvrtcResult nvrtcGetPCHHeapSizeRequired(nvrtcProgram program, size_t *size)
{
    if (!program || !size)
        return program ? NVRTC_ERROR_INVALID_INPUT : NVRTC_ERROR_INVALID_PROGRAM;
    *size = program->pch_size;
    return NVRTC_SUCCESS;
}

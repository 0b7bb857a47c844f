/* jit.c: reads a compilation's options, and writes its logs. */
#include "emu/api/jit.h"

#include "emu/core/os/report.h"
#include "emu/support/arithmetic.h"

#include <string.h>
#include <sys/stat.h>

static bool read_option(struct cushim_api_jit *jit, CUjit_option option, void **value)
{
    /* Programs often store only the low half. */
    unsigned number = (unsigned)(uintptr_t)*value;
    struct cushim_api_log *log = option < CU_JIT_ERROR_LOG_BUFFER ? &jit->info : &jit->errors;
    switch (option) {
    case CU_JIT_INFO_LOG_BUFFER:
    case CU_JIT_ERROR_LOG_BUFFER:
        log->text = *value;
        break;
    case CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES:
    case CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES:
        log->room = number;
        log->length = value;
        break;
    case CU_JIT_WALL_TIME:
        jit->wall_time = value;
        break;
    case CU_JIT_MAX_REGISTERS:
        jit->most_registers = number;
        break;
    case CU_JIT_OPTIMIZATION_LEVEL:
        jit->is_unoptimized = number == 0;
        break;
    case CU_JIT_LOG_VERBOSE:
        jit->is_verbose = number;
        break;
    case CU_JIT_TARGET:
        jit->has_target = true;
        jit->target = number;
        break;
    case CU_JIT_FALLBACK_STRATEGY:
        jit->fallback = number;
        break;
    case CU_JIT_CACHE_MODE:
        return number <= CU_JIT_CACHE_OPTION_CA;
    default:
        break;
    }
    return (unsigned)option < CU_JIT_NUM_OPTIONS;
}

/* A GPU's driver tells the length of a log that fits, and the room of one that does not. */
static void write_log(const struct cushim_api_log *log, const char *text)
{
    if (!log->text || !log->room)
        return;
    snprintf(log->text, log->room, "%s", text);
    *log->length = (void *)(uintptr_t)smaller(strlen(text), log->room);
}

cudaError_t cushim_api_jit_read(struct cushim_api_jit *jit, unsigned count, const CUjit_option *options, void **values)
{
    if (count && (!options || !values))
        return cushim_api_result(cudaErrorInvalidValue);
    struct cushim_api_jit before = *jit;
    for (unsigned i = 0; i < count; i++)
        if (!read_option(jit, options[i], &values[i]))
            return cushim_api_result(cudaErrorInvalidValue);
    if (jit->info.text != before.info.text)
        write_log(&jit->info, "");
    if (jit->errors.text != before.errors.text)
        write_log(&jit->errors, "");
    if (!jit->started)
        jit->started = cushim_nanoseconds();
    return cudaSuccess;
}

bool cushim_api_jit_add(const struct cushim_api_jit *jit, struct ptx_module *module, const void *image, size_t size,
                        const char *name, struct ptx_error *error)
{
    char words[sizeof "-O0 --maxrregcount=4294967295"];
    int length = snprintf(words, sizeof words, "%s", jit->is_unoptimized ? "-O0 " : "");
    if (jit->most_registers)
        snprintf(words + length, sizeof words - length, "--maxrregcount=%u", jit->most_registers);
    return cushim_ptx_add(module, image, size, name, words, error);
}

void cushim_api_jit_describe(const struct cushim_api_jit *jit, const struct ptx_module *linked)
{
    char *text = NULL;
    size_t length;
    FILE *log = jit->is_verbose ? open_memstream(&text, &length) : NULL;
    if (!log)
        return;
    fprintf(log, "cushim linked %zu inputs", linked->inputs.count);
    FOR_EACH (kernel, linked->kernels)
        fprintf(log, "\nkernel '%s' will be lowered at its first launch", kernel->name);
    if (fclose(log) == 0)
        write_log(&jit->info, text);
    free(text);
}

cudaError_t cushim_api_jit_report(const struct cushim_api_jit *jit, const struct ptx_error *error)
{
    static const cudaError_t codes[] = {
        [PTX_INVALID] = cudaErrorInvalidPtx,
        [PTX_UNSUPPORTED_VERSION] = cudaErrorUnsupportedPtxVersion,
        [PTX_INVALID_IMAGE] = cudaErrorInvalidKernelImage,
        [PTX_ONLY_MACHINE_CODE] = cudaErrorNoKernelImageForDevice,
        [PTX_NONE_FOR_GPU] = cudaErrorNoKernelImageForDevice,
        [PTX_UNDEFINED_SYMBOL] = cudaErrorInvalidPtx,
        [PTX_CONFLICTING_SYMBOL] = cudaErrorInvalidPtx,
        [PTX_OUT_OF_MEMORY] = cudaErrorMemoryAllocation,
    };
    if (jit->wall_time) {
        float milliseconds = (float)(cushim_nanoseconds() - jit->started) / MILLISECOND;
        memcpy(jit->wall_time, &milliseconds, sizeof milliseconds);
    }
    if (!error->status)
        return cudaSuccess;
    write_log(&jit->errors, error->log);
    /* A GPU would have taken it, so the program is unlikely to explain. */
    if (error->status == PTX_ONLY_MACHINE_CODE)
        cushim_report_error(NULL, "%s", error->log);
    return cushim_api_result(codes[error->status]);
}

static cudaError_t read_all(FILE *file, char **image, size_t *size)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return cushim_api_result(cudaErrorFileNotFound);
    *image = calloc(1, (size_t)status.st_size + 1);
    if (*image)
        *size = fread(*image, 1, (size_t)status.st_size, file);
    return cushim_api_memory_result(*image);
}

cudaError_t cushim_api_read_image_file(const char *path, char **image, size_t *size)
{
    if (!path)
        return cushim_api_result(cudaErrorInvalidValue);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return cushim_api_result(cudaErrorFileNotFound);
    cudaError_t err = read_all(file, image, size);
    fclose(file);
    return err;
}

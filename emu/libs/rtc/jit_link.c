/* jit_link.c: nvJitLink's functions. NVIDIA's checks the options and makes PTX of the LTO-IR. We join that to the
 * inputs that are PTX already, and the "cubin" is our image of it all. */
#include "config.h"

#include "emu/api/jit.h"
#include "emu/libs/host_library.h"
#include "emu/ptx/image.h"

#include <nvJitLink.h>
#include <string.h>

#define VARIABLE "CUSHIM_NVJITLINK"

enum product { CUBIN, PTX, ERROR_LOG, INFO_LOG, PRODUCT_COUNT };

struct nvJitLink {
    nvJitLinkHandle theirs;
    bool wants_lto, has_lto_input, is_complete;
    LIST(char) for_ptxas; /* a string */
    struct ptx_module inputs;
    char *products[PRODUCT_COUNT]; /* strings, or null */
};

/* Not static, for the reason in emu/exports/shared.list. */
struct cushim_host_library cushim_jit_link_library = {
    sizeof CUSHIM_FRONTEND_LIBDIR > 1 ? CUSHIM_FRONTEND_LIBDIR "/libnvJitLink.so.13" : "", VARIABLE,
    "linking at run time needs NVIDIA's nvJitLink", NULL};

/* By its versioned name, since their plain one may call that, and get ours. */
#define THEIRS(function)                                                                                               \
    ((__typeof__(function) *)cushim_host_library_find_behind(&cushim_jit_link_library, "nvJitLinkVersion",             \
                                                             "__" #function "_13_0"))

nvJitLinkResult nvJitLinkVersion(unsigned *major, unsigned *minor)
{
    if (!major || !minor)
        return NVJITLINK_ERROR_NULL_INPUT;
    *major = CUDART_VERSION / 1000;
    *minor = CUDART_VERSION % 1000 / 10;
    return NVJITLINK_SUCCESS;
}

/* Products */

static nvJitLinkResult fail(nvJitLinkHandle link, nvJitLinkResult result, const char *log)
{
    free(link->products[ERROR_LOG]);
    link->products[ERROR_LOG] = strdup(log);
    return result;
}

static void copy_product(nvJitLinkHandle link, enum product product,
                         nvJitLinkResult (*get_size)(nvJitLinkHandle, size_t *),
                         nvJitLinkResult (*get)(nvJitLinkHandle, char *))
{
    size_t size = 0;
    char *text = get_size(link->theirs, &size) == NVJITLINK_SUCCESS && size ? calloc(size + 1, 1) : NULL;
    if (text && get(link->theirs, text) == NVJITLINK_SUCCESS) {
        free(link->products[product]);
        link->products[product] = text;
    } else {
        free(text);
    }
}

static nvJitLinkResult with_their_logs(nvJitLinkHandle link, nvJitLinkResult result)
{
    copy_product(link, ERROR_LOG, THEIRS(nvJitLinkGetErrorLogSize), THEIRS(nvJitLinkGetErrorLog));
    copy_product(link, INFO_LOG, THEIRS(nvJitLinkGetInfoLogSize), THEIRS(nvJitLinkGetInfoLog));
    return result;
}

/* Either `size` or `bytes` is asked for. A log may be empty. */
static nvJitLinkResult hand_out(nvJitLinkHandle link, enum product product, size_t *size, void *bytes)
{
    if (!link || (!size && !bytes))
        return NVJITLINK_ERROR_NULL_INPUT;
    const char *text = link->products[product];
    if (!text && product < ERROR_LOG)
        return NVJITLINK_ERROR_INVALID_INPUT;
    if (size)
        *size = text ? strlen(text) + 1 : 0;
    if (bytes && text)
        memcpy(bytes, text, strlen(text) + 1);
    return NVJITLINK_SUCCESS;
}

/* NVIDIA's header calls each function by this other name. */
#define VERSIONED(function) __typeof__(function) __##function##_13_0 __attribute__((alias(#function)));

#define GETTERS(Name, product, Bytes)                                                                                  \
    nvJitLinkResult nvJitLinkGet##Name##Size(nvJitLinkHandle link, size_t *size)                                       \
    {                                                                                                                  \
        return hand_out(link, product, size, NULL);                                                                    \
    }                                                                                                                  \
    nvJitLinkResult nvJitLinkGet##Name(nvJitLinkHandle link, Bytes bytes)                                              \
    {                                                                                                                  \
        return hand_out(link, product, NULL, bytes);                                                                   \
    }                                                                                                                  \
    VERSIONED(nvJitLinkGet##Name##Size) VERSIONED(nvJitLinkGet##Name)

GETTERS(LinkedCubin, CUBIN, void *)
GETTERS(LinkedPtx, PTX, char *)
GETTERS(ErrorLog, ERROR_LOG, char *)
GETTERS(InfoLog, INFO_LOG, char *)

/* Creating and destroying */

static bool starts_with(const char *word, const char *start)
{
    return strncmp(word, start, strlen(start)) == 0;
}

/* What NVIDIA's would pass on to ptxas, of all that bears on results; or null. */
static const char *word_for_ptxas(const char *word)
{
    if (starts_with(word, "-Xptxas="))
        return word + strlen("-Xptxas=");
    if (strcmp(word, "-fma=0") == 0 || strcmp(word, "-fma=false") == 0)
        return "--fmad=false";
    return strcmp(word, "-O0") == 0 || strcmp(word, "-g") == 0 || starts_with(word, "-maxrregcount=") ? word : NULL;
}

static nvJitLinkResult create_theirs(nvJitLinkHandle link, uint32_t option_count, const char **words)
{
    LIST(const char *) theirs = {0};
    bool has_room = true;
    for (uint32_t i = 0; i < option_count; i++) {
        const char *own = word_for_ptxas(words[i]);
        if (own)
            has_room &= TRY_EXTEND(&link->for_ptxas, own, strlen(own)) && TRY_APPEND(&link->for_ptxas, ' ');
        link->wants_lto |= strcmp(words[i], "-lto") == 0;
        if (strcmp(words[i], "-ptx") != 0)
            has_room &= TRY_APPEND(&theirs, words[i]);
    }
    has_room &= TRY_APPEND(&link->for_ptxas, '\0') && (!link->wants_lto || TRY_APPEND(&theirs, "-ptx"));
    nvJitLinkResult result = has_room ? THEIRS(nvJitLinkCreate)(&link->theirs, (uint32_t)theirs.count, theirs.items)
                                      : NVJITLINK_ERROR_INTERNAL;
    CLEAR(&theirs);
    return link->theirs ? with_their_logs(link, result) : result;
}

/* Programs ask for the log even if this fails, so there is a handle whenever there can be. */
nvJitLinkResult nvJitLinkCreate(nvJitLinkHandle *created, uint32_t option_count, const char **words)
{
    for (uint32_t i = 0; i < option_count; i++)
        if (!words || !words[i])
            return NVJITLINK_ERROR_NULL_INPUT;
    if (!created)
        return NVJITLINK_ERROR_NULL_INPUT;
    nvJitLinkHandle link = *created = calloc(1, sizeof *link);
    if (!link)
        return NVJITLINK_ERROR_INTERNAL;
    nvJitLinkResult result =
        THEIRS(nvJitLinkCreate)
            ? create_theirs(link, option_count, words)
            : fail(link, NVJITLINK_ERROR_INTERNAL, "cannot load NVIDIA's nvJitLink; name its file in " VARIABLE);
    link->is_complete = result != NVJITLINK_SUCCESS;
    return result;
}
VERSIONED(nvJitLinkCreate)

nvJitLinkResult nvJitLinkDestroy(nvJitLinkHandle *destroyed)
{
    if (!destroyed || !*destroyed)
        return NVJITLINK_ERROR_NULL_INPUT;
    nvJitLinkHandle link = *destroyed;
    if (link->theirs)
        THEIRS(nvJitLinkDestroy)(&link->theirs);
    for (enum product product = 0; product < PRODUCT_COUNT; product++)
        free(link->products[product]);
    cushim_ptx_free_module(&link->inputs);
    CLEAR(&link->for_ptxas);
    free(link);
    *destroyed = NULL;
    return NVJITLINK_SUCCESS;
}
VERSIONED(nvJitLinkDestroy)

/* Linking */

nvJitLinkResult nvJitLinkAddData(nvJitLinkHandle link, nvJitLinkInputType type, const void *data, size_t size,
                                 const char *name)
{
    if (!link || !data)
        return NVJITLINK_ERROR_NULL_INPUT;
    if (link->is_complete || !size || type == NVJITLINK_INPUT_NONE)
        return NVJITLINK_ERROR_INVALID_INPUT;
    /* What it holds is built in. */
    if (name && strcmp(basename(name), "libcudadevrt.a") == 0)
        return NVJITLINK_SUCCESS;
    bool is_image = type == NVJITLINK_INPUT_PTX || type == NVJITLINK_INPUT_CUBIN;
    struct ptx_error error = {.log = "cushim's nvJitLink takes host objects and archives only for their LTO-IR"};
    if ((is_image || type == NVJITLINK_INPUT_FATBIN || type == NVJITLINK_INPUT_ANY) &&
        cushim_ptx_add(&link->inputs, data, size, name, link->for_ptxas.items, &error))
        return NVJITLINK_SUCCESS;
    if (is_image || (!link->wants_lto && type != NVJITLINK_INPUT_LTOIR))
        return fail(link, type == NVJITLINK_INPUT_PTX ? NVJITLINK_ERROR_PTX_COMPILE : NVJITLINK_ERROR_INVALID_INPUT,
                    error.log);
    nvJitLinkResult result = THEIRS(nvJitLinkAddData)(link->theirs, type, data, size, name);
    link->has_lto_input |= result == NVJITLINK_SUCCESS;
    return with_their_logs(link, result);
}
VERSIONED(nvJitLinkAddData)

nvJitLinkResult nvJitLinkAddFile(nvJitLinkHandle link, nvJitLinkInputType type, const char *path)
{
    if (!link || !path)
        return NVJITLINK_ERROR_NULL_INPUT;
    char *contents;
    size_t size;
    cudaError_t last = cushim_api_last_error, err = cushim_api_read_image_file(path, &contents, &size);
    cushim_api_last_error = last;
    if (err)
        return fail(link, NVJITLINK_ERROR_INVALID_INPUT, "the file cannot be read");
    nvJitLinkResult result = nvJitLinkAddData(link, type, contents, size, path);
    free(contents);
    return result;
}
VERSIONED(nvJitLinkAddFile)

static nvJitLinkResult add_their_ptx(nvJitLinkHandle link)
{
    nvJitLinkResult result = with_their_logs(link, THEIRS(nvJitLinkComplete)(link->theirs));
    if (result != NVJITLINK_SUCCESS)
        return result;
    copy_product(link, PTX, THEIRS(nvJitLinkGetLinkedPtxSize), THEIRS(nvJitLinkGetLinkedPtx));
    struct ptx_error error = {.log = "NVIDIA's nvJitLink made no PTX"};
    const char *ptx = link->products[PTX];
    return ptx && cushim_ptx_add(&link->inputs, ptx, PTX_UNKNOWN_SIZE, "the linked PTX", link->for_ptxas.items, &error)
               ? NVJITLINK_SUCCESS
               : fail(link, NVJITLINK_ERROR_PTX_COMPILE, error.log);
}

nvJitLinkResult nvJitLinkComplete(nvJitLinkHandle link)
{
    if (!link || link->is_complete)
        return link ? NVJITLINK_ERROR_INVALID_INPUT : NVJITLINK_ERROR_NULL_INPUT;
    link->is_complete = true;
    nvJitLinkResult result = link->has_lto_input ? add_their_ptx(link) : NVJITLINK_SUCCESS;
    if (result != NVJITLINK_SUCCESS)
        return result;
    struct ptx_error error = {.log = "out of memory"};
    char *image = cushim_ptx_write_image(&link->inputs, &(size_t){0});
    if (!image || !cushim_ptx_link(&link->inputs, LINK_WHOLE, &error)) {
        free(image);
        return fail(link, NVJITLINK_ERROR_INTERNAL, error.log);
    }
    link->products[CUBIN] = image;
    return NVJITLINK_SUCCESS;
}
VERSIONED(nvJitLinkComplete)

/* image.c: tells the kinds of image apart, and reads and writes our own. */
#include "emu/ptx/image.h"

#include "emu/ptx/fatbin.h"
#include "emu/ptx/gpu.h"

#include <string.h>

#define IMAGE_MAGIC "//cushim-image "
#define WRAPPER_MAGIC "\xb1\x43\x62\x46"
#define ELF_MAGIC "\177ELF"

/* What nvcc's start-up code registers. */
struct wrapper {
    uint32_t magic, version;
    const void *fatbin;
    const void *const *parts; /* after a device link, the fatbins that went into it, and then null */
};

enum { WRAPPER_OF_LINK = 2 };

/* No magic holds a zero, so this never reads past the end of a text. */
static bool has_magic(const char *image, size_t size, const char *magic)
{
    return size >= strlen(magic) && strncmp(image, magic, strlen(magic)) == 0;
}

/* Takes the text over, whose parts are null if memory was short. */
static bool append(text_list *texts, struct ptx_text text, struct ptx_error *error)
{
    if (text.text && text.options && TRY_APPEND(texts, text))
        return true;
    free(text.text);
    free(text.options);
    return cushim_ptx_fail_for_memory(error);
}

static bool copy_text(const char *start, size_t size, const char *options, size_t options_size, text_list *texts,
                      struct ptx_error *error)
{
    if (size > LARGEST_TEXT)
        return cushim_ptx_fail(error, PTX_INVALID_IMAGE, NULL, 0, "the PTX is larger than 1 GiB");
    return append(texts, (struct ptx_text){strndup(start, size), size, strndup(options, options_size)}, error);
}

static bool read_our_image(const char *at, const char *end, text_list *texts, struct ptx_error *error)
{
    while (at < end) {
        const char *line_end = memchr(at, '\n', end - at);
        char *options = NULL;
        uint64_t size = UINT64_MAX;
        if (line_end && has_magic(at, end - at, IMAGE_MAGIC) && strchr("0123456789", at[strlen(IMAGE_MAGIC)]))
            size = strtoull(at + strlen(IMAGE_MAGIC), &options, 10);
        if (!options || size >= (uint64_t)(end - line_end))
            return cushim_ptx_fail(error, PTX_INVALID_IMAGE, NULL, 0, "the image is damaged or cut short");
        options += *options == ' ';
        if (!copy_text(line_end + 1, size, options, line_end - options, texts, error))
            return false;
        at = line_end + 1 + size;
    }
    return true;
}

static bool read_fatbin(const void *fatbin, size_t size, text_list *texts, struct ptx_error *error)
{
    struct ptx_text text = {0};
    if (cushim_ptx_read_fatbin(fatbin, size, &text, error))
        return append(texts, text, error);
    free(text.text);
    free(text.options);
    return false;
}

static bool read_wrapper(const struct wrapper *wrapper, text_list *texts, struct ptx_error *error)
{
    if (wrapper->version != WRAPPER_OF_LINK || !wrapper->parts || !*wrapper->parts)
        return read_fatbin(wrapper->fatbin, wrapper->fatbin ? PTX_UNKNOWN_SIZE : 0, texts, error);
    /* NVIDIA's device runtime is such a part, and has no PTX for our GPU. Linking tells if a part is missed. */
    size_t before = texts->count;
    for (const void *const *part = wrapper->parts; *part; part++)
        if (!read_fatbin(*part, PTX_UNKNOWN_SIZE, texts, error) && error->status != PTX_ONLY_MACHINE_CODE &&
            error->status != PTX_NONE_FOR_GPU)
            return false;
    return texts->count > before;
}

bool cushim_ptx_read_image(const void *image, size_t size, text_list *texts, struct ptx_error *error)
{
    /* A wrapper holds pointers, so bytes that were read from somewhere cannot be one. */
    if (size == PTX_UNKNOWN_SIZE && has_magic(image, size, WRAPPER_MAGIC))
        return read_wrapper(image, texts, error);
    if (has_magic(image, size, FATBIN_MAGIC))
        return read_fatbin(image, size, texts, error);
    if (has_magic(image, size, ELF_MAGIC))
        return cushim_ptx_fail(error, PTX_ONLY_MACHINE_CODE, NULL, 0, "the image is machine code, with no PTX");
    size_t length = strnlen(image, smaller(size, PTRDIFF_MAX));
    if (has_magic(image, length, IMAGE_MAGIC))
        return read_our_image(image, (const char *)image + length, texts, error);
    return copy_text(image, length, "", 0, texts, error);
}

void cushim_ptx_free_texts(text_list *texts)
{
    FOR_EACH (text, *texts) {
        free(text.text);
        free(text.options);
    }
    CLEAR(texts);
}

static char *write_inputs(struct ptx_input *const *inputs, size_t count, size_t *size)
{
    char *image = NULL;
    FILE *out = open_memstream(&image, size);
    if (!out)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const struct ptx_input *input = inputs[i];
        fprintf(out, IMAGE_MAGIC "%zu %.*s\n%s", input->size, (int)strcspn(input->options, "\n"), input->options,
                input->text);
    }
    bool is_whole = !ferror(out);
    if (fclose(out) != 0 || !is_whole) {
        free(image);
        return NULL;
    }
    ++*size;
    return image;
}

char *cushim_ptx_write_image(const struct ptx_module *module, size_t *size)
{
    if (!module->inputs.count)
        return cushim_ptx_image_of_text(".version 9.0\n.target sm_90\n.address_size 64\n", NULL, size);
    return write_inputs(module->inputs.items, module->inputs.count, size);
}

char *cushim_ptx_image_of_text(const char *text, const char *options, size_t *size)
{
    struct ptx_input input = {.text = text, .size = strlen(text), .options = options ? options : ""}, *inputs = &input;
    return write_inputs(&inputs, 1, size);
}

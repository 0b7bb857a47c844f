/* fuzz.c: all that can be done with an image, for libFuzzer and for mutations.c. A form feed parts inputs to be linked.
 */
#undef NDEBUG
#include "tests/ptx/fuzz.h"

#include "emu/ptx/image.h"
#include "emu/ptx/slice.h"

#include <assert.h>
#include <string.h>

enum { MOST_SLICES = 8, LARGEST_VALUE = 1 << 20 };

static void require(bool is_done, const struct ptx_error *error, const char *text)
{
    if (!is_done)
        fprintf(stderr, "%s\n%s\n", text, error->log);
    assert(is_done);
}

/* A slice loads, and can be sliced in turn. */
static void check_slice(const struct ptx_module *module, struct symbol *root)
{
    struct ptx_error error;
    struct ptx_slice slice, again;
    struct ptx_module loaded = {0};
    require(cushim_ptx_slice(module, &root, 1, &slice, &error), &error, root->name);
    require(cushim_ptx_add(&loaded, slice.text, slice.size, "slice", NULL, &error), &error, slice.text);
    require(cushim_ptx_link(&loaded, LINK_PARTIAL, &error), &error, slice.text);
    root = cushim_ptx_find(&loaded, root->name);
    require(cushim_ptx_slice(&loaded, &root, 1, &again, &error), &error, slice.text);
    assert(again.imports.count <= slice.imports.count);
    cushim_ptx_free_slice(&again);
    cushim_ptx_free_slice(&slice);
    cushim_ptx_free_module(&loaded);
}

static void check_value(const struct symbol *variable)
{
    struct ptx_error error;
    relocation_list relocations = {0};
    void *bytes = calloc(variable->size + !variable->size, 1);
    require(cushim_ptx_initial_value(variable, bytes, &relocations, &error), &error, variable->name);
    FOR_EACH (relocation, relocations)
        assert(relocation.offset + relocation.size <= variable->size && relocation.target->input);
    CLEAR(&relocations);
    free(bytes);
}

static void check_image(const struct ptx_module *module)
{
    struct ptx_error error;
    struct ptx_module loaded = {0};
    size_t size;
    char *image = cushim_ptx_write_image(module, &size);
    require(cushim_ptx_add(&loaded, image, size, "image", NULL, &error), &error, image);
    assert(loaded.inputs.count == module->inputs.count);
    cushim_ptx_free_module(&loaded);
    free(image);
}

static void check_module(const struct ptx_module *module)
{
    size_t slices = 0;
    FOR_EACH (symbol, module->symbols) {
        assert(cushim_ptx_find(module, symbol->name) == symbol);
        if (!symbol->function && symbol->size < LARGEST_VALUE)
            check_value(symbol);
        if (!symbol->function || !symbol->is_defined || slices++ >= MOST_SLICES)
            continue;
        struct ptx_error error;
        struct ptx_needs needs;
        require(cushim_ptx_find_needs(module, symbol, &needs, &error), &error, symbol->name);
        cushim_ptx_free_needs(&needs);
        check_slice(module, symbol);
    }
    check_image(module);
}

bool exercise_image(const char *data, size_t size)
{
    struct ptx_error error = {0};
    struct ptx_module module = {0};
    bool is_good = size, is_text = !memchr(data, '\0', size);
    for (const char *at = data, *end; is_good && at < data + size; at = end + (end < data + size)) {
        end = is_text ? memchr(at, '\f', data + size - at) : NULL;
        end = end ? end : data + size;
        is_good = cushim_ptx_add(&module, at, end - at, "input", NULL, &error);
    }
    is_good = is_good && cushim_ptx_link(&module, size % 2 ? LINK_WHOLE : LINK_PARTIAL, &error);
    if (is_good)
        check_module(&module);
    assert(is_good || !size || (error.status != PTX_OK && *error.log));
    cushim_ptx_free_module(&module);

    struct ptx_program program;
    char *text = strndup(data, size);
    if (cushim_ptx_parse_asm(text, &program, &error))
        cushim_ptx_free_program(&program);
    free(text);
    return is_good;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    exercise_image((const char *)data, size);
    return 0;
}

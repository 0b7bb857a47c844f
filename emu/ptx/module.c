/* module.c: a module's inputs, from the first to its end. */
#include "emu/ptx/image.h"
#include "emu/ptx/parser.h"

static bool add_text(struct ptx_module *module, struct ptx_text *text, const char *name, const char *options,
                     struct ptx_error *error)
{
    char *words = NULL;
    if (!RESERVE(&module->inputs, 1) || asprintf(&words, "%s%s%s", text->options, *options ? " " : "", options) < 0)
        return cushim_ptx_fail_for_memory(error);
    struct ptx_input *input = cushim_ptx_load(text->text, name, words, error);
    free(words);
    if (!input)
        return false;
    text->text = NULL;
    module->inputs.items[module->inputs.count++] = input;
    return true;
}

static void keep_inputs(struct ptx_module *module, size_t count)
{
    while (module->inputs.count > count)
        cushim_ptx_free_input(module->inputs.items[--module->inputs.count]);
    if (!count)
        CLEAR(&module->inputs);
}

bool cushim_ptx_add(struct ptx_module *module, const void *image, size_t size, const char *name, const char *options,
                    struct ptx_error *error)
{
    size_t before = module->inputs.count;
    text_list texts = {0};
    bool is_added = cushim_ptx_read_image(image, size, &texts, error);
    for (size_t i = 0; is_added && i < texts.count; i++)
        is_added = add_text(module, &texts.items[i], name && *name ? name : "PTX", options ? options : "", error);
    cushim_ptx_free_texts(&texts);
    if (!is_added)
        keep_inputs(module, before);
    return is_added;
}

struct symbol *cushim_ptx_find(const struct ptx_module *module, const char *name)
{
    const struct symbol *symbol = module->names ? cushim_ptx_value_of(module->names, name, strlen(name)) : NULL;
    return symbol ? symbol->definition : NULL;
}

void cushim_ptx_free_module(struct ptx_module *module)
{
    keep_inputs(module, 0);
    CLEAR(&module->symbols);
    CLEAR(&module->kernels);
    CLEAR(&module->variables);
    CLEAR(&module->address_taken);
    module->names = NULL;
}

/* modules.c: runs the unit tests of emu/ptx. */
#include "tests/ptx/checks.h"

#include <unistd.h>

bool load_texts(struct ptx_module *module, const char *const *texts, struct ptx_error *error)
{
    for (char name[] = "a"; *texts; texts++, name[0]++)
        if (!cushim_ptx_add(module, *texts, PTX_UNKNOWN_SIZE, name, NULL, error))
            return false;
    return cushim_ptx_link(module, LINK_WHOLE, error);
}

void check_error(bool is_done, const struct ptx_error *error, enum ptx_status status, const char *part_of_log)
{
    if (is_done ? status == PTX_OK : error->status == status && strstr(error->log, part_of_log))
        return;
    fprintf(stderr, "wanted status %d and '%s', but got %d and '%s'\n", status, part_of_log,
            is_done ? PTX_OK : error->status, is_done ? "" : error->log);
    abort();
}

struct ptx_module loaded(const char *const *texts)
{
    struct ptx_module module = {0};
    struct ptx_error error;
    check_error(load_texts(&module, texts, &error), &error, PTX_OK, "");
    return module;
}

void check_refused(const char *const *texts, enum ptx_status status, const char *part_of_log)
{
    struct ptx_module module = {0};
    struct ptx_error error;
    check_error(load_texts(&module, texts, &error), &error, status, part_of_log);
    cushim_ptx_free_module(&module);
}

char *slice_of(const struct ptx_module *module, const char *name)
{
    struct symbol *root = cushim_ptx_find(module, name);
    struct ptx_slice slice;
    struct ptx_error error;
    check_error(cushim_ptx_slice(module, &root, 1, &slice, &error), &error, PTX_OK, "");
    char *text = strdup(slice.text);
    cushim_ptx_free_slice(&slice);
    return text;
}

int main(void)
{
    char *sample = NULL;
    size_t size = 0;
    assert(!getenv("srcdir") || chdir(getenv("srcdir")) == 0);
    FILE *file = fopen("tests/ptx/sample.ptx", "r");
    assert(file && getdelim(&sample, &size, '\0', file) > 0);
    fclose(file);
    test_parser(sample);
    test_linker();
    test_slices(sample);
    test_images();
    test_mutations(sample);
    free(sample);
}

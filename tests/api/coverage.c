/* coverage.c: prints docs/reference/functions.md from the tables that declare the API. */
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum support { WORKS, HINT, REFUSED, SUPPORT_COUNT, FAMILY };

struct row {
    enum support support;
    const char *name;
};

static const struct row rows[] = {
#define CUSHIM_FAMILY(title) {FAMILY, title},
#define CUSHIM_CALL(support, name, parameters) {support, #name},
#define CUSHIM_STREAM_CALL(support, name, parameters, arguments) {support, #name},
#define CUSHIM_BLOCKING_CALL CUSHIM_STREAM_CALL
#define CUSHIM_QUERY(type, name, parameters) {WORKS, #name},
#define CUSHIM_REFUSED(name) {REFUSED, #name},
#include <cushim/runtime_api.def>
#undef CUSHIM_REFUSED
    {FAMILY, NULL},
};

/* A function's versions follow one another. */
static const struct row driver_rows[] = {
#define EARLY WORKS
#define LACKED REFUSED
#define CUSHIM_DRIVER_CALL(support, name, ...) {support, #name},
#define CUSHIM_DRIVER_STREAM_CALL CUSHIM_DRIVER_CALL
#define CUSHIM_DRIVER_SYMBOL(name, ...) {REFUSED, #name},
#include <cushim/driver_api.def>
    {FAMILY, NULL},
};

static const char *const kernel_functions[] = {
#define CUSHIM_IN_KERNEL(type, name, parameters, result) #name,
#include <cushim/device_runtime.def>
};

static const char *const math_functions[] = {
#define CUSHIM_UNARY(origin, result, name) #name,
#define CUSHIM_BINARY(origin, name) #name,
#define CUSHIM_OTHER(origin, result, name, parameters, arguments) #name,
#include <cushim/math_api.def>
};

static const char *const video_functions[] = {
#define CUSHIM_VIDEO_UNARY(name, is_signed, lane) "__" #name,
#define CUSHIM_VIDEO_BINARY(name, is_signed, lane) "__" #name,
#define CUSHIM_VIDEO_SUM(name, is_signed, lane) "__" #name,
#include <cushim/video.def>
};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const struct api {
    const char *title;
    const struct row *rows;
    const char *labels[SUPPORT_COUNT], *meanings[SUPPORT_COUNT];
} apis[] = {
    {"Runtime API",
     rows,
     {"Works", "Hint", "Refused"},
     {"Does what it does on an H100. [The runtime API](runtime-api.md) lists the differences.",
      "Checked, and remembered where a query reads it back, but it cannot matter on a CPU.",
      "A call that is compiled is an error, which names the line and says that cushim lacks the function."}},
    {"Driver API",
     driver_rows,
     {"Works", "Hint", "Lacked"},
     {"Likewise; see [The driver API](driver-api.md).", "Likewise.",
      "A call says that cushim lacks the function, and returns `CUDA_ERROR_NOT_SUPPORTED`."}},
};

/* A function counts once, by its latest version. */
static bool has(const struct row *row, enum support support)
{
    return row->support == support && (!row[1].name || strcmp(row->name, row[1].name) != 0);
}

static void print_summary(const struct api *api)
{
    printf("\n| %s | Functions | Meaning |\n|---|--:|---|\n", api->title);
    for (enum support support = WORKS; support < SUPPORT_COUNT; support++) {
        int count = 0;
        for (const struct row *row = api->rows; row->name; row++)
            count += has(row, support);
        printf("| %s | %d | %s |\n", api->labels[support], count, api->meanings[support]);
    }
}

static void print_paragraph(const char *label, const char *const *names, size_t count)
{
    enum { LINE_WIDTH = 120 };
    if (count == 0)
        return;
    size_t column = printf("\n**%s:**", label) - 1;
    for (size_t i = 0; i < count; i++) {
        size_t width = strlen(names[i]) + strlen(" ``,");
        column = column + width > LINE_WIDTH ? width : column + width;
        printf("%c`%s`%c", column == width ? '\n' : ' ', names[i], i + 1 < count ? ',' : '\n');
    }
}

static void print_family(const struct api *api, const struct row *family)
{
    printf("\n## %s%s\n", api == apis ? "" : "Driver: ", family->name);
    for (enum support support = WORKS; support < SUPPORT_COUNT; support++) {
        const char *names[COUNT_OF(rows) + COUNT_OF(driver_rows)];
        size_t count = 0;
        for (const struct row *row = family + 1; row->support != FAMILY; row++)
            if (has(row, support))
                names[count++] = row->name;
        print_paragraph(api->labels[support], names, count);
    }
}

int main(void)
{
    puts("# Functions\n\n"
         "What cushim has of CUDA 13.0. `make coverage-page` writes this page from the tables in\n"
         "`emu/include/cushim`, and `make check` fails if it is out of date.");
    for (const struct api *api = apis; api < apis + COUNT_OF(apis); api++)
        print_summary(api);
    for (const struct api *api = apis; api < apis + COUNT_OF(apis); api++)
        for (const struct row *row = api->rows; row->name; row++)
            if (row->support == FAMILY)
                print_family(api, row);
    puts("\n## The runtime API in kernels");
    print_paragraph("Besides launches", kernel_functions, COUNT_OF(kernel_functions));
    puts("\n## Device math");
    print_paragraph("For `double`, and with an `f` for `float`", math_functions, COUNT_OF(math_functions));
    print_paragraph("With a `2` for halves of a word, and a `4` for bytes", video_functions, COUNT_OF(video_functions));
    return 0;
}

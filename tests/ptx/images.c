/* images.c: fatbins, laid out as nvcc 13.0 lays them out, and our own images. */
#include "tests/ptx/checks.h"

static void put(FILE *out, uint64_t value, size_t size)
{
    fwrite(&value, size, 1, out);
}

/* Both formats can hold text as it is: zstd in one raw block, and LZ4 as one run of literals. */
static size_t pack(char *packed, const char *text, size_t size, enum packing packing)
{
    assert(size >= 15 && size < 256);
    const unsigned char zstd[] = {0x28, 0xb5, 0x2f, 0xfd, 0x20, size, size << 3 | 1, size >> 5, 0};
    const unsigned char lz4[] = {0xf0, size - 15};
    size_t header = packing == ZSTD ? sizeof zstd : packing == LZ4 ? sizeof lz4 : 0;
    memcpy(packed, packing == ZSTD ? zstd : lz4, header);
    memcpy(packed + header, text, size);
    return header + size;
}

static void put_entry(FILE *out, const struct fatbin_entry *entry)
{
    enum { HEADER = 64, SPAN = 8 };
    char packed[512];
    const char *options = entry->options ? entry->options : "";
    size_t size = strlen(entry->text) + 1, packed_size = pack(packed, entry->text, size, entry->packing);
    put(out, 0x01010001 + entry->is_cubin, 4);
    put(out, HEADER + SPAN + strlen(options), 4);
    put(out, packed_size, 8);
    put(out, entry->packing ? packed_size : 0, 4);
    put(out, HEADER, 4);
    put(out, entry->version % 10 | entry->version / 10 << 16, 4);
    put(out, entry->target, 4);
    put(out, 0, 8);
    put(out, 0x11 | entry->packing | entry->is_specific << 20, 8);
    put(out, 0, 8);
    put(out, entry->packing ? size : 0, 8);
    put(out, HEADER + SPAN, 4);
    put(out, strlen(options), 4);
    fputs(options, out);
    fwrite(packed, 1, packed_size, out);
}

char *make_fatbin(const struct fatbin_entry *entries, size_t *size)
{
    char *fatbin = NULL;
    FILE *out = open_memstream(&fatbin, size);
    put(out, UINT64_C(0x00100001ba55ed50), 8);
    put(out, 0, 8);
    for (; entries->text; entries++)
        put_entry(out, entries);
    fclose(out);
    memcpy(fatbin + 8, &(uint64_t){*size - 16}, 8);
    return fatbin;
}

#define ENTRIES(...) ((const struct fatbin_entry[]){__VA_ARGS__, {0}})
#define WANTED HEAD ".entry wanted() {}"
#define OTHER HEAD ".entry other() {}"

static void check_image(const void *image, size_t size, enum ptx_status status, const char *log_or_options)
{
    struct ptx_module module = {0};
    struct ptx_error error;
    bool is_loaded =
        cushim_ptx_add(&module, image, size, NULL, NULL, &error) && cushim_ptx_link(&module, LINK_WHOLE, &error);
    check_error(is_loaded, &error, status, log_or_options);
    assert(!is_loaded || strcmp(cushim_ptx_find(&module, "wanted")->input->options, log_or_options) == 0);
    cushim_ptx_free_module(&module);
}

static void check_fatbin(const struct fatbin_entry *entries, enum ptx_status status, const char *log_or_options)
{
    size_t size;
    char *fatbin = make_fatbin(entries, &size);
    check_image(fatbin, size, status, log_or_options);
    const void *wrapper[] = {(void *)0x1466243b1, fatbin, NULL};
    check_image(wrapper, PTX_UNKNOWN_SIZE, status, log_or_options);
    check_image(wrapper, sizeof wrapper, PTX_INVALID_IMAGE, "not PTX");
    check_image(fatbin, size - 1, PTX_INVALID_IMAGE, "damaged");
    free(fatbin);
}

static void test_fatbins(void)
{
    const struct fatbin_entry cubin = {.is_cubin = true, .target = 90, .text = OTHER},
                              later = {.target = 100, .text = OTHER};
    check_fatbin(ENTRIES({.target = 75, .text = OTHER}, {.target = 86, .text = WANTED}, cubin, later), PTX_OK, "");
    check_fatbin(ENTRIES({.target = 90, .text = OTHER}, {.target = 90, .is_specific = true, .text = WANTED}), PTX_OK,
                 "");
    check_fatbin(ENTRIES({.target = 90, .version = 99, .text = OTHER}, {.target = 75, .text = WANTED}), PTX_OK, "");
    check_fatbin(ENTRIES({.target = 90, .packing = ZSTD, .text = WANTED, .options = "-O0"}), PTX_OK, "-O0");
    check_fatbin(ENTRIES({.target = 90, .packing = LZ4, .text = WANTED}), PTX_OK, "");
    check_fatbin(ENTRIES(cubin), PTX_ONLY_MACHINE_CODE, "no PTX");
    check_fatbin(ENTRIES(cubin, later), PTX_NONE_FOR_GPU, "sm_100");
    check_image("\177ELF\2\1", PTX_UNKNOWN_SIZE, PTX_ONLY_MACHINE_CODE, "machine code");
}

static void test_device_link(void)
{
    size_t size;
    char *cubin = make_fatbin(ENTRIES({.is_cubin = true, .target = 90, .text = OTHER}), &size);
    char *user =
        make_fatbin(ENTRIES({.target = 90, .text = HEAD ".extern .func f(); .entry wanted() { call f; }"}), &size);
    char *library = make_fatbin(ENTRIES({.target = 90, .text = HEAD ".visible .func f() {}"}), &size);
    const void *parts[] = {library, user, cubin, NULL}, *wrapper[] = {(void *)0x2466243b1, cubin, parts};
    check_image(wrapper, PTX_UNKNOWN_SIZE, PTX_OK, "");
    wrapper[2] = parts + 1;
    check_image(wrapper, PTX_UNKNOWN_SIZE, PTX_UNDEFINED_SYMBOL, "f is not defined");
    wrapper[2] = parts + 2;
    check_image(wrapper, PTX_UNKNOWN_SIZE, PTX_ONLY_MACHINE_CODE, "no PTX");
    free(cubin);
    free(user);
    free(library);
}

static void test_our_images(void)
{
    struct ptx_module module = {0};
    struct ptx_error error;
    size_t size;
    assert(cushim_ptx_add(&module, OTHER " // and no newline", PTX_UNKNOWN_SIZE, NULL, NULL, &error));
    assert(cushim_ptx_add(&module, WANTED "past its size", strlen(WANTED), NULL, "--fmad=false\n-g", &error));
    char *image = cushim_ptx_write_image(&module, &size);
    cushim_ptx_free_module(&module);
    assert(size == strlen(image) + 1);
    check_image(image, PTX_UNKNOWN_SIZE, PTX_OK, "--fmad=false -g");
    check_image(image, size - 1, PTX_OK, "--fmad=false -g");
    check_image(image, size - 2, PTX_INVALID_IMAGE, "cut short");
    free(image);
}

void test_images(void)
{
    test_fatbins();
    test_device_link();
    test_our_images();
}

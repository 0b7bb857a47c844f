/* checks.h: what the unit tests of emu/ptx share. */
#ifndef CUSHIM_TESTS_PTX_CHECKS_H
#define CUSHIM_TESTS_PTX_CHECKS_H

#undef NDEBUG
#include "emu/ptx/image.h"
#include "emu/ptx/slice.h"

#include <assert.h>
#include <string.h>

/* It has no newline, so that a test's first line is line 1. */
#define HEAD ".version 8.0 .target sm_80 .address_size 64 "
#define TEXTS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Links the texts whole, as the inputs a, b, c, ... */
bool load_texts(struct ptx_module *module, const char *const *texts, struct ptx_error *error);
struct ptx_module loaded(const char *const *texts);
void check_error(bool is_done, const struct ptx_error *error, enum ptx_status status, const char *part_of_log);
void check_refused(const char *const *texts, enum ptx_status status, const char *part_of_log);
/* To be freed. */
char *slice_of(const struct ptx_module *module, const char *name);

void test_parser(const char *sample);
void test_linker(void);
void test_slices(const char *sample);
void test_images(void);
void test_mutations(const char *sample);

enum packing { UNPACKED = 0, LZ4 = 0x2000, ZSTD = 0x8000 };

struct fatbin_entry {
    bool is_cubin, is_specific;
    unsigned target, version;
    enum packing packing;
    const char *text, *options;
};

/* To be freed. A null text ends the entries. */
char *make_fatbin(const struct fatbin_entry *entries, size_t *size);

#endif

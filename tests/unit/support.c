/* support.c: JSON strings, symbols and the rule for the user's files. */
#undef NDEBUG
#include "emu/support/demangle.h"
#include "emu/support/json.h"
#include "emu/support/users_file.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Frees `text`. */
static bool is(char *text, const char *expected)
{
    bool same = strcmp(text, expected) == 0;
    free(text);
    return same;
}

static char *written(void (*write)(FILE *, const char *), const char *text)
{
    char *result;
    size_t length;
    FILE *stream = open_memstream(&result, &length);
    write(stream, text);
    fclose(stream);
    return result;
}

static void test_json(void)
{
    assert(is(written(cushim_write_json_string, "a\"\\\n\x01"), "\"a\\\"\\\\\\n\\u0001\""));
    assert(is(written(cushim_write_json_string, "é€😀"), "\"é€😀\""));
    /* Latin-1, a sequence cut short, an overlong one and a surrogate. */
    assert(is(written(cushim_write_json_string, "\xe9 \xe2\x82"), "\"\\u00e9 \\u00e2\\u0082\""));
    assert(is(written(cushim_write_json_string, "\xe0\x80\x80"), "\"\\u00e0\\u0080\\u0080\""));
    assert(is(written(cushim_write_json_string, "\xed\xa0\x80"), "\"\\u00ed\\u00a0\\u0080\""));
    assert(is(written(cushim_write_json_path, "\xe9\".cu"), "\"\xe9\\\".cu\""));
}

static void test_symbols(void)
{
    assert(is(cushim_demangle("f"), "f") && is(cushim_demangle("_Zbad"), "_Zbad"));
    assert(is(cushim_demangle("_ZL1kPi__intern__2bfd91809cacb1f1"), "k(int*)"));
    assert(is(cushim_unmarked_symbol("my__static__table"), "my__static__table"));
}

static void test_files(void)
{
    assert(cushim_is_users_file("main.cu") && cushim_is_users_file("/home/me/usr/include/a.h"));
    assert(cushim_is_users_file("/src/nes-emu/core/ppu.h") && cushim_is_users_file("/src/emu/core/ppu.cu"));
    assert(!cushim_is_users_file("/opt/lib/cushim/include/cccl/thrust/sort.h"));
    assert(!cushim_is_users_file("/lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/vector"));
    assert(!cushim_is_users_file("emu/core/report.c") && !cushim_is_users_file("../emu/device/printf.c"));
}

int main(void)
{
    test_json();
    test_symbols();
    test_files();
}

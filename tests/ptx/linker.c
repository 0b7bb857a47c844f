/* linker.c: which symbol each name of several inputs means. */
#include "tests/ptx/checks.h"

#define USER HEAD ".extern .func f(.param .b32 x); .entry k() { call f, (1); }"

static char input_of(const struct ptx_module *module, const char *name)
{
    return cushim_ptx_find(module, name)->input->name[0];
}

static void test_choices(void)
{
    struct ptx_module module =
        loaded(TEXTS(HEAD ".weak .func both() {} .weak .func loses() {} .common .global .align 16 .u32 c[2];"
                          ".func own() { .global .u32 inner; } .global .u32 inner;"
                          ".extern .shared .u32 s[]; .entry k() { call loses; call own; st.shared.u32 [s], 0; }",
                     HEAD ".weak .func both() {} .visible .func loses() {} .common .global .u32 c[8];"
                          ".visible .func own() {} .visible .shared .u32 s[5];"));
    assert(input_of(&module, "both") == 'a' && input_of(&module, "loses") == 'b');
    assert(cushim_ptx_find(&module, "c")->size == 32 && cushim_ptx_find(&module, "c")->alignment == 16);
    assert(input_of(&module, "own") == 'b' && input_of(&module, "own$1") == 'a');
    assert(!cushim_ptx_find(&module, "inner")->is_static && module.variables.count == 3);
    struct ptx_needs needs;
    assert(cushim_ptx_find_needs(&module, cushim_ptx_find(&module, "k"), &needs, &(struct ptx_error){0}));
    assert(needs.functions.items[1] == cushim_ptx_find(&module, "loses"));
    assert(needs.functions.items[2] == cushim_ptx_find(&module, "own$1") && needs.shared_bytes == 20);
    cushim_ptx_free_needs(&needs);
    cushim_ptx_free_module(&module);
}

static void test_faults(void)
{
    const char *library = HEAD "\n.visible .func f(.param .u32 x) {}";
    const char *reader = HEAD ".extern .global .u32 v; .entry k() { ld.u32 _, [v]; }";
    check_refused(TEXTS(USER, library), PTX_OK, "");
    check_refused(TEXTS(USER), PTX_UNDEFINED_SYMBOL, "f is not defined, and k uses it");
    check_refused(TEXTS(USER, HEAD ".func f(.param .b32 x) {}"), PTX_UNDEFINED_SYMBOL, "f is not defined");
    check_refused(TEXTS(USER, library, library), PTX_CONFLICTING_SYMBOL,
                  "c, line 2: f is defined already in b, line 2");
    check_refused(TEXTS(USER, HEAD ".visible .func f(.param .b64 x) {}"), PTX_CONFLICTING_SYMBOL, "other parameters");
    check_refused(TEXTS(USER, HEAD ".visible .global .u32 f;"), PTX_CONFLICTING_SYMBOL, "another kind");
    check_refused(TEXTS(reader, HEAD), PTX_UNDEFINED_SYMBOL, "v is not defined");
    check_refused(TEXTS(reader), PTX_OK, "");
    check_refused(TEXTS(HEAD ".extern .func f(); .global .u64 p = f;"), PTX_UNDEFINED_SYMBOL, "and p uses it");
    check_refused(TEXTS(HEAD ".extern .func f(); .visible .func dead() { call f; }"), PTX_OK, "");
    check_refused(TEXTS(HEAD ".extern .func free(.param .b64 p); .entry k() { call free, (0); }"), PTX_OK, "");
    check_refused(TEXTS(HEAD ".weak .func f(); .entry k() { call f; }"), PTX_UNDEFINED_SYMBOL, "f is not defined");
}

static void test_bad_input_is_dropped(void)
{
    struct ptx_module module = {0};
    struct ptx_error error;
    assert(!load_texts(&module, TEXTS(USER, HEAD ".visible .func f(.param .b32 x) {} nonsense"), &error));
    assert(load_texts(&module, TEXTS(HEAD ".visible .func f(.param .b32 x) {}"), &error) && module.inputs.count == 2);
    cushim_ptx_free_module(&module);
}

void test_linker(void)
{
    test_choices();
    test_faults();
    test_bad_input_is_dropped();
}

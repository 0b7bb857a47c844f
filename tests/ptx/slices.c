/* slices.c: what a slice keeps, and what leaves it unchanged. */
#include "tests/ptx/checks.h"

static void check_holds(const char *text, const char *const *parts)
{
    for (; *parts; parts++)
        if (!strstr(text, *parts)) {
            fprintf(stderr, "%s\nlacks '%s'\n", text, *parts);
            abort();
        }
}

static void test_sample(const char *sample)
{
    struct ptx_module module = loaded(TEXTS(sample));
    char *text = slice_of(&module, "work");
    check_holds(text, TEXTS(".maxntid 64, 2, 1 .reqnctapercluster 2, 1, 1 .minnctapersm 2 .explicitcluster\n",
                            ".extern .global .b8 $str[3];", ".extern .shared .align 16 .b8 dynamic[];",
                            "\n.shared .align 8 .b8 tile$1[20];", "mov.u64 %3, grid+4;", "st.shared.u8 [dynamic], 15U;",
                            "{%4.x, %4.y, _, _}|%9, [picture, {%6}];", "@!%9 bra %19;", "bra %15;\n%15:\n}",
                            "%16: .branchtargets %17, %19;", "setp.lt.u32 %18|%9, %6, 4U;", "mov.u64 %10, $str;",
                            "call (%12), %8, (%11), %13;", "call.uni (%12), twice, (%11);"));
    assert(!strstr(text, "reals") && !strstr(text, "stop"));
    struct ptx_module again = {0};
    struct ptx_error error;
    assert(cushim_ptx_add(&again, text, strlen(text), NULL, NULL, &error) &&
           cushim_ptx_link(&again, LINK_PARTIAL, &error));

    struct ptx_program program;
    assert(cushim_ptx_parse_body(again.kernels.items[0], &program, &error));
    const struct ptx_location *inner = program.statements.items[8].location, *middle = inner->inlined_at;
    assert(inner->line == 7 && strcmp(inner->file, "in\\ner.h") == 0 && strcmp(inner->function, "1fv") == 0);
    assert(middle->line == 3 && strcmp(middle->function, "_Z1fv") == 0);
    assert(middle->inlined_at->line == 10 && strcmp(middle->inlined_at->file, "work.cu") == 0);
    cushim_ptx_free_program(&program);
    free(text);
    cushim_ptx_free_module(&again);
    cushim_ptx_free_module(&module);
}

static void test_neighbours_leave_no_trace(void)
{
    struct ptx_module alone =
        loaded(TEXTS(HEAD ".global .b8 $str[2], __unnamed_1[2];"
                          ".visible .entry k() { .shared .u32 s; .local .b8 __local_depot0[4];"
                          " .loc 1 5 1 $L__BB0_1: st.u64 [s], $str; st.u64 [__local_depot0], __unnamed_1;"
                          " bra $L__BB0_1; } .file 1 \"k.cu\""));
    struct ptx_module among =
        loaded(TEXTS(HEAD ".global .b8 $str[9], $str$1[2], __unnamed_7[2];\n"
                          ".visible .entry other() { .shared .u32 s; .loc 1 1 1 st.u64 [s], $str; }\n"
                          ".visible .entry k() { .shared .u32 s; .local .b8 __local_depot1[4]; // 2\n"
                          " .loc 2 5 1 $L__BB1_1: st.u64 [s], $str$1; st.u64 [__local_depot1], __unnamed_7;"
                          " bra $L__BB1_1; } .file 1 \"other.h\" .file 2 \"k.cu\""));
    char *first = slice_of(&alone, "k"), *second = slice_of(&among, "k");
    assert(strcmp(first, second) == 0);
    free(first);
    free(second);
    cushim_ptx_free_module(&alone);
    cushim_ptx_free_module(&among);
}

static void test_options_stay_with_functions(void)
{
    struct ptx_module module = loaded(TEXTS(HEAD ".extern .func f(); .visible .entry k() { call f; }",
                                            HEAD ".pragma \"cushim options: --engine=fiber --fmad false -O0\";"
                                                 ".visible .func f() {}"));
    assert(strcmp(module.inputs.items[1]->options, "--engine=fiber --fmad false -O0") == 0);
    char *text = slice_of(&module, "k");
    struct ptx_module again = loaded(TEXTS(text));
    struct ptx_options of_kernel = cushim_ptx_find(&again, "k")->function->options;
    struct ptx_options of_callee = cushim_ptx_find(&again, "f")->function->options;
    assert(!of_kernel.no_fmad && !of_kernel.unoptimised && of_callee.no_fmad && of_callee.unoptimised);
    free(text);
    cushim_ptx_free_module(&again);
    cushim_ptx_free_module(&module);
}

void test_slices(const char *sample)
{
    test_sample(sample);
    test_neighbours_leave_no_trace();
    test_options_stay_with_functions();
}

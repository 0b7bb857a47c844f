/* rewriter.c: each rule makes the edit that it should and no other, and no input breaks the rules or moves a line. */
#include "tests/driver/rewriter_fuzz.h"
#include "tools/support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RANDOM_SOURCES = 20000, MOST_PIECES = 40 };

/* Compared without spaces. A null result means that nothing may change. */
static const struct example {
    const char *source, *result;
} examples[] = {
    {"{ __set_CUDAConfig(g, b);\nk<T, 2>(x); }", "{\nk<T, 2><<<g, b>>>(x); }"},
    {"if (a) __set_CUDAConfig(f(1,\n2), b, 0, s); ns::k(x);", "if (a)\nns::k<<<f(1, 2), b, 0, s>>>(x);"},
    {"__set_CUDAConfig(f(\"a\\\nb\"), 2); k();", "\\\n k<<<f(\"ab\"), 2>>>();"},
    {"__set_CUDAConfig(f(\"a\\\rb\"), 2); k();", "\\\n k<<<f(\"ab\"), 2>>>();"},
    {"__set_CUDAConfig(1, 2); (*table[i])(x);", "(*table[i])<<<1, 2>>>(x);"},
    {"#define GO(k) __set_CUDAConfig(1, 2); \\\n k()\n", "#define GO(k) \\\n k<<<1, 2>>>()\n"},
    {"__set_CUDAConfig(1, 2); CHECK(cushim_launch(d, \"k\", a));", NULL},
    {"__set_CUDAConfig(1, 2); status = cushim_launch(d, \"k\", a);", NULL},
    {"void __set_CUDAConfig(dim3, dim3); int f(int);", NULL},
    {"\"__set_CUDAConfig(1, 2); k();\" /* __set_CUDAConfig(1, 2); k(); */", NULL},
    {"// \\\n__set_CUDAConfig(1, 2); k();", NULL},
    {"R\"x( )\" __set_CUDAConfig(1, 2); k(); \xc2\xa0 )x\"", NULL},
    {"int n = 1'000; char c = '\"'; __set_CUDAConfig(1, 2); k();", "int n = 1'000; char c = '\"'; k<<<1, 2>>>();"},
    {"friend S &operator<< <A<B<C> > >(S &, T);", NULL},
    {"static texture<float, 2> a, b;",
     "static __device__ cushim_texture<float, 2> a, b; CUSHIM_REFERENCE(a) CUSHIM_REFERENCE(b)"},
    {"if (texture < limit && other > size) {}", NULL},
    {"extern __shared__ float a[8][4], *b;", "__shared__ float a[8][4], *b;"},
    {"extern __shared__ float a[1], b[][4];", "extern __shared__ float a[], b[][4];"},
    {"extern __shared__ char a[] __align__(16);", NULL},
    {"__device__ __shared__ alignas(8) int a[2];", "alignas(8) __shared__ int a[2];"},
    {"#pragma unroll 2\nx++;\n#pragma unroll\n#if A\nfor (;;);", "\nx++;\n#pragma unroll\n#if A\nfor (;;);"},
    {"asm(\"mov %0, %tid.x; %%laneid %k1\" : \"=r\"(x));", "asm(\"mov %0, %%tid.x; %%laneid %k1\" : \"=r\"(x));"},
    {"asm(\"mov.u32 %r, %laneid;\");", NULL},
    {"__global__ void a() { if (x) b<1><<<1, 1>>>(); }",
     "__global__ void a() { if (x) ::cushim::device_launch([&] { b<1><<<1, 1>>>(); }); }"},
    {"__device__ int x; void host() { b<<<1, 1>>>(); }", NULL},
};

static const char pieces[] =
    "__set_CUDAConfig(1,2); __set_CUDAConfig k k() ( ) { } [ ] < > << >> <<< >>> >>>() ; , : :: * = "
    "__global__ __device__ __shared__ extern static alignas(8) texture<a> asm( template # "
    "#define #if #else #endif #include #pragma unroll for R\\\"( )\\\" \\\" \\' /* */ // \\\\ "
    "%laneid 1 \n \n \r \xc2\xa0 \xa0 \xff\xfe \xef\xbb\xbf";

static bool example_holds(const struct example *example)
{
    struct source source = rewritten(example->source, strlen(example->source));
    const char *result = edited_text(&source.tokens).bytes;
    if (example->result ? equal(replace_all(result, " ", ""), replace_all(example->result, " ", ""))
                        : equal(result, example->source))
        return true;
    printf("%s\nbecame\n%s\n\n", example->source, result);
    return false;
}

static void try_random_source(const struct words *choices)
{
    struct text text = {0};
    for (long count = 1 + random() % MOST_PIECES; count > 0; count--) {
        append(&text, choices->items[(size_t)random() % choices->count]);
        append(&text, random() % 4 ? " " : "");
    }
    LLVMFuzzerTestOneInput((const uint8_t *)text.bytes, text.length);
}

int main(int argc, char **argv)
{
    /* Warnings about the sources are expected. */
    bool passed = freopen("/dev/null", "w", stderr);
    for (size_t i = 0; i < COUNT_OF(examples); i++)
        passed &= example_holds(&examples[i]);
    struct words choices = split(pieces, " ");
    srandom(argc > 1 ? (unsigned)strtoul(argv[1], NULL, 10) : 1);
    for (int i = 0; i < RANDOM_SOURCES; i++)
        try_random_source(&choices);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

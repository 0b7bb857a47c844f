// Casts, the types that operators give, and arithmetic on reals, in the constant expressions of PTX.
// engines: simd fiber
#include <cstdio>

#define WIDE(text) do { \
        unsigned long long value; \
        asm("mov.b64 %0, " text ";" : "=l"(value)); \
        printf("%-28s %016llx\n", text, value); \
    } while (0)
#define WORD(text) do { \
        unsigned value; \
        asm(text ";" : "=r"(value)); \
        printf("%-44s %08x\n", text, value); \
    } while (0)

__global__ void evaluate() {
    WIDE("(.s64)~0 >> 60");
    WIDE("(.u64)-1 >> 60");
    WIDE("(.u64)-8 / 2");
    WIDE("(-8 %% 5) - 4 >> 60");
    WIDE("-8 %% 5");
    WIDE("(8U %% 5) - 4 >> 60");
    WIDE("(-1 | 0U) >> 60");
    WIDE("(-1 ^ 0) >> 60");
    WIDE("(0U - 1) >> 60");
    WIDE("(-1 * 1U) >> 60");
    WIDE("-8 >> 1U");
    WIDE("(-1 << 1U) >> 60");
    WIDE("-(1U < 2) >> 60");
    WIDE("-!0U >> 60");
    WIDE("-(1U && 1) >> 60");
    WIDE("(0 ? 0U : -1) >> 60");
    WIDE("(1 ? ~0 : 0) >> 60");
    WIDE("9223372036854775808 >> 63");
    WIDE("-9223372036854775808 >> 63");
    WIDE("1 << 64");
    WIDE("-1 >> 64");
    WIDE("~0 >> 65");
    WIDE("-1 >= 0U");
    WIDE("1.5 < 2.0");
    WIDE("1.5 == 1.5");
    WORD("mov.f32 %0, 1.0 / 3.0");
    WORD("mov.f32 %0, 1.5 * 2.0 - 0.25");
    WORD("mov.f32 %0, -(0.5 + 0d3ff0000000000000)");
}

int main() {
    evaluate<<<1, 1>>>();
    cudaDeviceSynchronize();
}

/* mutations.c: damages good images in a fixed series of ways. The sanitizers and fuzz.c judge what happens. */
#include "emu/support/arithmetic.h"
#include "tests/ptx/checks.h"
#include "tests/ptx/fuzz.h"

enum { ROUNDS = 2000, LONGEST_PIECE = 24 };

static uint64_t next_below(uint64_t *state, uint64_t limit)
{
    return scramble(++*state) % limit;
}

/* Returns the new size, which is at most LONGEST_PIECE more. */
static size_t mutate(char *data, size_t size, uint64_t *state)
{
    static const char telling[] = "{}()[]<>,;:|@!-+%._\"\n 09\0\x7f\xff";
    size_t at = next_below(state, size), from = next_below(state, size);
    size_t length = smaller(1 + next_below(state, LONGEST_PIECE), size - larger(at, from));
    switch (next_below(state, 4)) {
    case 0:
        data[at] = telling[next_below(state, sizeof telling - 1)];
        return size;
    case 1:
        memmove(data + at, data + at + length, size - at - length);
        return size - length;
    case 2:
        memmove(data + at + length, data + at, size - at);
        memmove(data + at, data + from, length);
        return size + length;
    default:
        data[at] ^= 1 << next_below(state, 8);
        return size;
    }
}

static void check_mutants(const char *image, size_t size)
{
    uint64_t state = 0;
    unsigned survivors = 0;
    char *scratch = malloc(size + LONGEST_PIECE);
    assert(exercise_image(image, size));
    for (unsigned round = 0; round < ROUNDS; round++) {
        size_t mutant_size = mutate(memcpy(scratch, image, size), size, &state);
        /* A block of its own, so that reading past its end shows. */
        char *mutant = memcpy(malloc(mutant_size), scratch, mutant_size);
        survivors += exercise_image(mutant, mutant_size);
        free(mutant);
    }
    assert(survivors && survivors < ROUNDS);
    free(scratch);
}

void test_mutations(const char *sample)
{
    static const char pair[] =
        HEAD ".extern .func f(); .common .global .u32 c; .func g() {} .entry k() { call f; call g; }"
             "\f" HEAD ".func g() {} .common .global .u64 c; .weak .func f() { call g; }";
    check_mutants(sample, strlen(sample));
    check_mutants(pair, strlen(pair));
    const enum packing packings[] = {UNPACKED, LZ4, ZSTD};
    for (size_t i = 0; i < COUNT_OF(packings); i++) {
        size_t size;
        const struct fatbin_entry entries[] = {{.is_cubin = true, .text = HEAD},
                                               {.target = 80, .packing = packings[i], .text = HEAD, .options = "-g"},
                                               {0}};
        char *fatbin = make_fatbin(entries, &size);
        check_mutants(fatbin, size);
        free(fatbin);
    }
}

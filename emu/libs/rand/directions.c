/* directions.c: expands Joe and Kuo's polynomials and initial numbers into direction vectors, on first use.
 * joe_kuo.md gives their source, licence and packing. */
#include "emu/libs/rand/sequence.h"

#include <pthread.h>

__asm__(".pushsection .rodata\n"
        "cushim_joe_kuo: .incbin \"emu/libs/rand/joe_kuo.bin\"\n"
        ".popsection");
extern const unsigned char cushim_joe_kuo[] __attribute__((visibility("hidden")));

enum { DEGREE_BITS = 5 };

static curandDirectionVectors64_t wide[CUSHIM_SOBOL_DIMENSIONS];
static curandDirectionVectors32_t narrow[CUSHIM_SOBOL_DIMENSIONS];

static unsigned long long read_bits(size_t *position, int count)
{
    unsigned long long value = 0;
    for (int i = 0; i < count; i++, ++*position)
        value = value << 1 | (cushim_joe_kuo[*position / 8] >> (7 - *position % 8) & 1);
    return value;
}

/* Bratley and Fox's recurrence. */
static void expand_dimension(unsigned long long *v, size_t *position)
{
    int degree = read_bits(position, DEGREE_BITS);
    unsigned long long inner = read_bits(position, degree - 1);
    for (int i = 0; i < degree; i++)
        v[i] = (read_bits(position, i) << 1 | 1) << (63 - i);
    for (int i = degree; i < 64; i++) {
        v[i] = v[i - degree] ^ v[i - degree] >> degree;
        for (int back = 1; back < degree; back++)
            v[i] ^= (inner >> (degree - 1 - back) & 1) * v[i - back];
    }
}

static void expand_all(void)
{
    size_t position = 0;
    for (int i = 0; i < 64; i++)
        wide[0][i] = 1ULL << (63 - i);
    for (int dimension = 1; dimension < CUSHIM_SOBOL_DIMENSIONS; dimension++)
        expand_dimension(wide[dimension], &position);
    for (int dimension = 0; dimension < CUSHIM_SOBOL_DIMENSIONS; dimension++)
        for (int i = 0; i < 32; i++)
            narrow[dimension][i] = wide[dimension][i] >> 32;
}

static void expand_once(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, expand_all);
}

const unsigned long long *cushim_sobol_directions(unsigned dimension)
{
    expand_once();
    return wide[dimension];
}

const unsigned *cushim_sobol_narrow_directions(unsigned dimension)
{
    expand_once();
    return narrow[dimension];
}

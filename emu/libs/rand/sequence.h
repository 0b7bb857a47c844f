/* sequence.h: the values of cuRAND's host API, in the order that a GPU gives them. */
#ifndef CUSHIM_LIBS_RAND_SEQUENCE_H
#define CUSHIM_LIBS_RAND_SEQUENCE_H

#include "emu/libs/rand/mtgp32.h"

#include <curand.h>
#include <cushim/curand_engines.h>
#include <stdbool.h>

enum cushim_distribution { CUSHIM_BITS, CUSHIM_UNIFORM, CUSHIM_NORMAL, CUSHIM_LOG_NORMAL };

enum { CUSHIM_XORWOW_LANES = 4096, CUSHIM_PHILOX_LANES = 65536, CUSHIM_MRG_LANES = 81920 };

enum { CUSHIM_SOBOL_DIMENSIONS = 20000 };

/* A dimension's direction vectors. The 32-bit ones are the upper halves of the first 32. */
const unsigned long long *cushim_sobol_directions(unsigned dimension);
const unsigned *cushim_sobol_narrow_directions(unsigned dimension);

/* What carries over from one draw to the next. Sobol needs only an offset. */
union cushim_lanes {
    struct curandStateXORWOW states[CUSHIM_XORWOW_LANES];
    uint64_t blocks[CUSHIM_PHILOX_LANES];
    struct cushim_mrg recurrences[CUSHIM_MRG_LANES];
    struct cushim_mtgp32 twisters[CUSHIM_MTGP32_SETS];
};

struct cushim_draw {
    curandRngType_t type; /* never one of the defaults */
    uint64_t seed, offset;
    unsigned dimensions;
    union cushim_lanes *lanes;
    bool seeds_lanes;
    bool has_legacy_order; /* with fewer lanes, for MRG32k3a and MTGP32 */

    enum cushim_distribution distribution;
    double mean, deviation;
    bool is_wide; /* each value has 8 bytes, not 4 */
    void *out;
    size_t count;
};

/* A cushim_library_work, whose argument is a draw. */
void cushim_draw_run(const void *data);

#endif

/* directions.h: the direction vectors of the Sobol sequence. */
#ifndef CUSHIM_LIBS_RAND_DIRECTIONS_H
#define CUSHIM_LIBS_RAND_DIRECTIONS_H

#include <curand.h>

enum { CUSHIM_SOBOL_DIMENSIONS = 20000 };

/* The 32-bit ones are the upper halves of the first 32. */
const unsigned long long *cushim_sobol_directions(unsigned dimension);

#endif

/* gpu.h: the PTX that the emulated GPU takes. */
#ifndef CUSHIM_PTX_GPU_H
#define CUSHIM_PTX_GPU_H

#include "emu/support/arithmetic.h"

enum {
    NEWEST_VERSION = 92,            /* ISA 9.2 */
    OUR_TARGET = 90,                /* sm_90 */
    MOST_CONSTANT_BYTES = 64 * KIB, /* of one text */
    LARGEST_TEXT = GIB,
};

/* PTX for sm_N runs on any later GPU, but that for sm_Na only on its own. */
static inline bool runs_here(unsigned target, bool is_specific)
{
    return is_specific ? target == OUR_TARGET : target <= OUR_TARGET;
}

#endif

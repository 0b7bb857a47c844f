/* pipeline.h: running the passes. These return false once they have reported an error in the user's code. */
#ifndef CUSHIM_LOWER_PIPELINE_H
#define CUSHIM_LOWER_PIPELINE_H

#include "emu/lower/ir/unit.h"

enum phase {
    FRONT,   /* on a file's device code as a whole; these take little time */
    LINK,    /* instead, on the code that objects have kept */
    HOST,    /* on its host code */
    KERNELS, /* on the kernels of a unit */
    UNIT,    /* on a unit that has left its file, for an object of its own */
    OBJECT,  /* on the file again, which leaves one module for both sides */
};

bool run_phase(struct unit *unit, enum phase phase);

/* For --run. `names` is like "align_casts,plan_versions..find_shapes". Says of each pass whether it changed the IR. */
bool run_named_passes(struct unit *unit, const char *names);

#endif

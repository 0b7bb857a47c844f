/* unit.h: one lowering of a kernel, loaded and bound to its module. */
#ifndef CUSHIM_LATE_UNIT_H
#define CUSHIM_LATE_UNIT_H

#include "emu/abi/unit.h"
#include "emu/late/state.h"

struct late_mode {
    bool is_simd, is_twin;
    struct cushim_xyz block; /* zeros for any */
};

struct late_unit {
    struct cushim_unit *table;
    void *library;
    int file; /* the file in memory that it was loaded from, or -1 */
};

/* Lowers it unless the cache has it. Says why if it fails. */
bool cushim_late_open_unit(const struct late_kernel *kernel, struct late_mode mode, struct late_unit *unit);
void cushim_late_close_unit(const struct late_unit *unit);

/* The listed kernel with the unit's code. */
struct cushim_kernel cushim_late_with_code(const struct cushim_kernel *listed, const struct late_unit *unit);

#endif

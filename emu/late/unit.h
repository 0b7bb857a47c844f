/* unit.h: one lowering of a kernel, loaded and bound to its module. */
#ifndef CUSHIM_LATE_UNIT_H
#define CUSHIM_LATE_UNIT_H

#include "emu/abi/unit.h"
#include "emu/late/tool.h"

struct late_mode {
    struct cushim_xyz block; /* zeros for any; first, so that each launch passes it on in the registers it came in */
    bool is_simd, is_twin;
};

struct late_unit {
    struct cushim_unit *table;
    void *library;
    int file; /* the file in memory that it was loaded from, or -1 */
};

/* What a unit is loaded from. */
struct late_object {
    struct ptx_slice slice;
    struct late_product product;
};

/* Lowers it unless the cache has it. This and opening say why if they fail. */
bool cushim_late_make_object(const struct late_kernel *kernel, struct late_mode mode, const char *tool_folder,
                             struct late_object *object);
void cushim_late_free_object(struct late_object *object);

/* These take the dynamic loader's lock. */
bool cushim_late_open_unit(const struct late_kernel *kernel, const struct late_object *object, struct late_unit *unit);
void cushim_late_close_unit(const struct late_unit *unit);

/* The listed kernel with the unit's code. */
struct cushim_kernel cushim_late_with_code(const struct cushim_kernel *listed, const struct late_unit *unit);

#endif

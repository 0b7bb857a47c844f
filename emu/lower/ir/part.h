/* part.h: a kernel that has left its file's module, to be lowered as a unit of its own. */
#ifndef CUSHIM_LOWER_PART_H
#define CUSHIM_LOWER_PART_H

#include "emu/lower/ir/stand_in_lines.h"
#include "emu/lower/ir/unit.h"

/* The unit's object calls the nth thing that it takes from the file by this prefix and n. */
#define IMPORT_PREFIX "cushim.import."

/* An import is spelled as one of these letters and a text. */
enum import_kind {
    IMPORT_VARIABLE = 'v',      /* by its name in the unit */
    IMPORT_COMMON_OFFSET = 'o', /* of the __shared__ variable of this name */
    IMPORT_TEXT = 't',          /* this string, with its lines filled in */
};

struct renaming {
    const char *in_unit, *in_file;
};

struct part {
    struct kernel *kernel;
    const char *entry_name; /* of its run_thread */

    /* What its unit is not told. */
    struct true_lines lines;
    LIST(struct renaming) renamings;

    /* What comes of the unit. The object is null after errors. */
    const char *messages;
    const char *object;
    size_t object_bytes;
    name_list imports;

    name_list import_symbols; /* what the file's object calls each import */
};

#endif

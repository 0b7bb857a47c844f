/* file.h: from a source file's bitcode to its object. */
#ifndef CUSHIM_LOWER_FILE_H
#define CUSHIM_LOWER_FILE_H

#include "emu/lower/ir/unit.h"

struct unit load_file(const struct options *options);
/* Returns false once it has reported errors. */
bool lower_file(struct unit *file);

#endif

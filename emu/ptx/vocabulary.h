/* vocabulary.h: the names that mean something with no declaration. */
#ifndef CUSHIM_PTX_VOCABULARY_H
#define CUSHIM_PTX_VOCABULARY_H

#include <stdbool.h>

/* A row of opcodes.def. A family has only its name. */
struct ptx_opcode {
    const char *name, *operands, *words;
};

/* In these two, only what stands before the first dot counts. The first returns null if there is none. */
const struct ptx_opcode *cushim_ptx_find_opcode(const char *mnemonic);
bool cushim_ptx_is_special_register(const char *name);
/* Whether the driver defines a function of this name. */
bool cushim_ptx_is_provided(const char *name);

#endif

/* vocabulary.h: the names that mean something with no declaration. */
#ifndef CUSHIM_PTX_VOCABULARY_H
#define CUSHIM_PTX_VOCABULARY_H

#include <stdbool.h>

/* Only what stands before the first dot counts. */
bool cushim_ptx_is_opcode(const char *mnemonic);
bool cushim_ptx_is_special_register(const char *name);
/* Whether the driver defines a function of this name. */
bool cushim_ptx_is_provided(const char *name);

#endif

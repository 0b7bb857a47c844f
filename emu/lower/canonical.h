/* canonical.h: a module's text, without what the rest of its file has decided. */
#ifndef CUSHIM_LOWER_CANONICAL_H
#define CUSHIM_LOWER_CANONICAL_H

#include "emu/lower/ir/part.h"

/* Notes in `part` what it has replaced. The module's values must have no names. The text is to be freed. */
char *canonical_text(LLVMModuleRef module, struct part *part);

#endif

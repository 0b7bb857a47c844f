/* imitation.h: where clang would take a source, but read it otherwise than nvcc does. */
#ifndef TOOLS_CC_REWRITE_IMITATION_H
#define TOOLS_CC_REWRITE_IMITATION_H

#include "tools/cc/rewrite/sources.h"

/* compiler_facts.c. These look at the program's own files alone: a library mostly knows clang, and needs the truth. */

/* Whether they ask which compiler they have. */
bool tells_compilers_apart(const struct source *sources);
/* Gives them the answers of the host compiler, from what its -dM printed. */
void disguise_clang(struct source *sources, const char *host_macros);
/* Takes that back. Returns whether there was anything to. */
bool drop_disguise(struct source *sources);
bool uses_long_double(const struct source *sources);

/* lambdas.c: has each of nvcc's __nv_is_extended_* traits tell the lambdas for which it holds. */
void answer_lambda_traits(struct source *sources);

#endif

/* repairs.h: rewrites that need a compiler's knowledge of types and calls, and so wait for clang to object. */
#ifndef TOOLS_CC_REWRITE_REPAIRS_H
#define TOOLS_CC_REWRITE_REPAIRS_H

#include "tools/cc/rewrite/sources.h"

/* diagnostics.c: clang's errors as records, each at a token of the user's sources. */

/* An error, or one of its notes. */
struct diagnostic {
    const struct diagnostic *error; /* itself, unless it is a note */
    const char *text, *category;
    bool has_file;
    const struct source *source; /* null outside the user's files */
    struct token *token;         /* a TOKEN_END there */
};

/* Each error is followed by its notes. */
struct diagnostics {
    LIST(const struct diagnostic *);
};

/* Appends what clang's --serialize-diagnostics wrote, less the warnings. The sources must be as clang read them. A
 * clang that crashed leaves nothing to read. */
void read_diagnostics(struct diagnostics *list, const char *path, struct source *sources);
bool objects_to_unknown_name(const struct diagnostic *error);

/* repairs.c */

/* Repairs use these two macros. Each must be `inline` in the pass that it names, and empty in the other. */
#define INLINE_ON_DEVICE "CUSHIM_INLINE_ON_DEVICE"
#define INLINE_ON_HOST "CUSHIM_INLINE_ON_HOST"

/* Edits the code that clang refused and nvcc would take. Returns whether there was any that had not been edited yet. */
bool repair_sources(const struct diagnostics *diagnostics);

/* templates.c */

/* Whether a pass should write a time trace. Mostly the first side's will do for both. */
bool wants_trace(const struct source *sources, bool is_second_side);
/* Whether any of a pass's errors might go if clang read each function template only when it is instantiated. */
bool delay_may_cure(struct source *sources, const struct diagnostics *diagnostics, const char *trace);

#endif

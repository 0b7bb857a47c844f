/* diagnostics.h: clang's errors as records, each at a token of the user's sources. */
#ifndef TOOLS_CC_REWRITE_DIAGNOSTICS_H
#define TOOLS_CC_REWRITE_DIAGNOSTICS_H

#include "tools/cc/rewrite/sources.h"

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

#endif

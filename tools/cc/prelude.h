/* prelude.h: the headers that stand ahead of every CUDA source, precompiled. Parsing them is most of a small compile.
 */
#ifndef TOOLS_CC_PRELUDE_H
#define TOOLS_CC_PRELUDE_H

#include "tools/support/support.h"

#include <sys/types.h>

struct prelude {
    struct words command; /* clang's, with no input */
    const char *path;     /* of the precompiled header; null if there is no cache */
    const char *index;    /* the cached list of the files that it was made of */
    /* While it is being made. */
    pid_t process;
    const char *listing;
};

/* Its place in the cache, whether or not it has been made. */
struct prelude find_prelude(struct words command);
/* The options that use it. None if it is missing or stale, or if one of the user's `folders` would replace a header. */
struct words prelude_options(const struct prelude *prelude, const struct words *folders);
/* Notes that its command has been used, and makes it if it is missing or stale and this is not the first time. */
void start_prelude(struct prelude *prelude);
void finish_prelude(struct prelude *prelude);
/* Drops one that clang could not read. */
void discard_prelude(struct prelude *prelude);

#endif

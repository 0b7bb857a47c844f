/* sources.h: a translation unit's own files, rewritten, and two ways to make a compiler read them under their true
 * names. */
#ifndef TOOLS_CC_REWRITE_SOURCES_H
#define TOOLS_CC_REWRITE_SOURCES_H

#include "tools/cc/rewrite/token.h"

#include <sys/types.h>

/* Each dialect has the rewrites of the one before, and more. */
enum dialect {
    DIALECT_HOST,     /* C or C++: encodings and odd spaces only */
    DIALECT_CUDA,     /* for nvcc and hipcc */
    DIALECT_PORTABLE, /* for the portable engine */
    DIALECT_CLANG,    /* for clang's CUDA mode */
};

struct inclusion {
    struct token *name; /* the header's, or the macro's that stands for it */
    struct source *source;
    bool beside_includer; /* found in the including file's folder, not on the search path */
};

struct source {
    const char *path; /* as the compiler would name it */
    dev_t device;
    ino_t inode;
    struct tokens tokens;
    bool recoded;
    bool is_own; /* the main file, or one that lies beside an own file that includes it */
    LIST(struct inclusion) inclusions;
    const char *copy; /* set by stage_copies */
    struct source *next;
};

#define FOR_EACH_MENTION(token, sources, word)                                                                         \
    for (const struct source *source = (sources); source; source = source->next)                                       \
        FOR_EACH_TOKEN (token, &source->tokens)                                                                        \
            if (token_is(token, word))

struct search_path {
    const struct words *folders;
    const struct words *macros;      /* -DNAME=VALUE, for `#include NAME` */
    const struct words *preincludes; /* files that come ahead of the main one */
};

/* sources.c */
struct source *read_source(const char *path);
/* Reads `path`, and all that it may include from the user's folders. Returns the list, main file first. */
struct source *read_sources(const char *path, const struct search_path *search);
void rewrite_sources(struct source *sources, enum dialect dialect);
/* The file that a compiler's message names, or null. */
struct source *find_source(struct source *sources, const char *path);
bool is_rewritten(const struct source *source);

/* staging.c. For clang: the file to give -ivfsoverlay, or null if nothing was rewritten. */
const char *stage_overlay(const struct source *sources);
/* For any compiler: copies each rewritten file, and each that includes one. */
void stage_copies(struct source *sources);
/* The path to use for a file that may have been copied. */
const char *staged_path(struct source *sources, const char *path);

/* With its quotes, for JSON and for C alike. */
const char *string_literal(const char *text);

/* encoding.c: drops a byte-order mark, and turns the encoding that it names into UTF-8. Text that cannot be read
 * becomes an #error that says why. Returns whether the text changed. */
bool normalize_encoding(struct text *text);

#endif

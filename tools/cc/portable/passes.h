/* passes.h: the portable engine's rewriting of preprocessed CUDA, a pass to a file. */
#ifndef TOOLS_CC_PORTABLE_PASSES_H
#define TOOLS_CC_PORTABLE_PASSES_H

#include "tools/cc/portable/declaration.h"

/* A declaration that bears one of CUDA's qualifiers. */
struct entity {
    struct declaration declaration;
    /* It has a body that may run on the device, and lies neither in our headers nor in another such body. */
    bool is_device_code;
    struct entity *next;
};

struct unit {
    struct tokens tokens;
    struct entity *entities;
    bool warns;  /* there was no -w */
    bool polls;  /* a loop is likely to wait for another thread */
    bool failed; /* an error has been reported */
};

#define FOR_EACH_ENTITY(entity, unit) for (struct entity *entity = (unit)->entities; entity; entity = entity->next)

/* rewrite.c: runs all the passes. If the source needs what this engine lacks, it says so and returns no bytes. */
struct text rewrite_for_portable_engine(struct text preprocessed, bool warns);

void rewrite_device_functions(struct unit *unit);
void rewrite_waiting(struct unit *unit);
void rewrite_variables(struct unit *unit);
void rewrite_kernels(struct unit *unit);
void rewrite_launches(struct unit *unit);

/* place.c: where a token of preprocessed text stands. */

struct place {
    const char *quoted_path; /* as a string literal */
    unsigned line;
    bool in_system_header;
};

struct place place_of(const struct tokens *tokens, const struct token *token);
bool is_in_our_header(const struct tokens *tokens, const struct token *token);
/* Prints "file:line: SEVERITY: message". */
void report_at(const struct tokens *tokens, const struct token *token, const char *severity, const char *message);

/* Whether a token lies in no class, function or initialiser. */
bool is_at_namespace_scope(const struct token *token);
/* The named namespaces around it, as "::a::b::" or mangled as "1a1b". */
const char *namespace_prefix(const struct token *token, bool mangled);

#endif

/* rules.h: the rewrites that turn CUDA as people write it into what today's compilers take. Each edits one file. */
#ifndef TOOLS_CC_REWRITE_RULES_H
#define TOOLS_CC_REWRITE_RULES_H

#include "tools/cc/rewrite/token.h"

/* For every compiler */
void rewrite_chevrons(struct tokens *tokens);
void rewrite_configured_launches(struct tokens *tokens);
void rewrite_texture_references(struct tokens *tokens);

/* For the emulator */
void rewrite_shared_variables(struct tokens *tokens);
void rewrite_alignment(struct tokens *tokens);

/* For clang, which is stricter than nvcc */
void rewrite_unroll_pragmas(struct tokens *tokens);
void rewrite_assembly(struct tokens *tokens);
void rewrite_device_launches(struct tokens *tokens);

/* Single edits, for repairs.c. Each returns false if it has been made already, or does not fit the token. */

/* Hides from clang the launch whose chevrons open at `token`. */
bool hide_launch(struct token *token);
/* Keeps constructors from running for the variables that this __shared__ declares, as nvcc does. */
bool leave_unconstructed(struct token *shared);
/* Drops the `#pragma unroll` that holds `token`. */
bool drop_unroll_pragma(struct token *token);

/* loose_cxx.c. Each takes the token that clang points at. */
bool mark_member_template(struct token *name);
bool mark_called_template(struct token *start);
bool count_in_bytes(struct token *sign);
bool widen_pointer_cast(struct token *parenthesis);
bool compare_with_null(struct token *comparison);
bool assign_after_declaring(struct token *name);

/* A launch's configuration lies between these tokens: the first < and the first >. */
struct chevrons {
    struct token *opening, *closing;
};

/* Whether the chevrons of a launch open at `token`, however they are spaced. */
bool find_chevrons(struct token *token, struct chevrons *chevrons);
/* The start of the expression that ends before a launch's first chevron, such as `ns::k<T>` or `(*table[i])`. */
struct token *start_of_kernel(struct token *chevron);

/* Whether the file launches or defines a kernel, in a way that no C or C++ compiler would take. */
bool looks_like_cuda(const struct tokens *tokens);

/* declaration.c: the rough shape of declarations, as far as tokens show it. */

/* The first specifier of the declaration that holds `token`: past any label, template header and linkage. */
struct token *declaration_start(struct token *token);
/* The start of the outermost function whose body holds `token`, or a TOKEN_END. */
struct token *enclosing_function(struct token *token);
/* The `template` of the outermost template that holds `token`, or a TOKEN_END. */
struct token *enclosing_template(struct token *token);
/* One of `choices` among the tokens from `start` to the end of the declaration or the start of its body. */
struct token *find_in_declaration(struct token *start, const char *choices);
/* The , or ; that ends the declarator at or after `token`. */
struct token *declarator_end(struct token *token);

#endif

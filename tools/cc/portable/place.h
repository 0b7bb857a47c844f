/* place.h: where a token of preprocessed text came from, by the line markers before it. */
#ifndef TOOLS_CC_PORTABLE_PLACE_H
#define TOOLS_CC_PORTABLE_PLACE_H

#include "tools/cc/rewrite/token.h"

struct place {
    const char *quoted_path; /* as a string literal */
    unsigned line;
    bool in_system_header;
};

struct place place_of(const struct tokens *tokens, const struct token *token);
bool is_in_our_header(const struct tokens *tokens, const struct token *token);
/* Prints "file:line: SEVERITY: message". */
void report_at(const struct tokens *tokens, const struct token *token, const char *severity, const char *message);

#endif

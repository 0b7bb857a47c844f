/* declaration.h: the rough shape of declarations, as far as tokens show it. */
#ifndef TOOLS_CC_REWRITE_DECLARATION_H
#define TOOLS_CC_REWRITE_DECLARATION_H

#include "tools/cc/rewrite/token.h"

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

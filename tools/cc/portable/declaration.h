/* declaration.h: reads C++ declarations from tokens alone, without knowing which names are types. */
#ifndef TOOLS_CC_PORTABLE_DECLARATION_H
#define TOOLS_CC_PORTABLE_DECLARATION_H

#include "tools/cc/rewrite/token.h"

/* The tokens from `first` up to, and without, `end`. With no_token for its end, it runs as far as it can. */
struct span {
    struct token *first, *end;
};

bool is_before(const struct token *token, const struct token *end);
bool is_empty(struct span span);
/* What a bracket encloses. */
struct span inside(struct token *opening);
/* The first of `choices` outside all brackets, or the span's end. */
struct token *find_in(struct span span, const char *choices);
/* On one line, and without any edits. */
char *span_spelling(struct span span);
/* The item of a comma-separated list that starts at `first`. */
struct span list_item(struct token *first, struct token *end);

#define FOR_EACH_IN(each, span) for (struct token *each = (span).first; is_before(each, (span).end); each = each->next)

#define FOR_EACH_ITEM(item, list)                                                                                      \
    for (struct span item = list_item((list).first, (list).end); is_before((item).first, (list).end);                  \
         (item) = list_item((item).end->next, (list).end))

/* What is declared. Where the name is left out, as a parameter's may be, the span is empty and marks its place. */
struct span declared_name(struct span declarator, bool type_is_given);
struct span template_parameter_name(struct span parameter);
/* The token after any attributes that start at `token`. */
struct token *after_attributes(struct token *token);

struct declaration {
    struct span template_parameters;
    struct span text; /* from its specifiers to its `;` or its body */
    struct span name; /* the first that it declares, with qualifiers and template arguments */
    struct span parameters, body;
    bool is_template, is_function, has_body;
};

/* The declaration, or the lambda, that `specifier` is part of. */
struct declaration declaration_around(struct token *specifier);
bool declaration_has(const struct declaration *declaration, const char *specifiers);

#endif

/* token.h: a source file as tokens that can be edited in place.
 *
 * Nothing is preprocessed: macros are not expanded, and every branch of a conditional is seen. Edits hold no newline
 * and all that lies between tokens is kept, so each line keeps its number. */
#ifndef TOOLS_CC_REWRITE_TOKEN_H
#define TOOLS_CC_REWRITE_TOKEN_H

#include "tools/support/support.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING,     /* also a character literal */
    TOKEN_HEADER,     /* what follows #include, with its quotes or angle brackets */
    TOKEN_PUNCTUATOR, /* one character, or :: or -> */
    TOKEN_ODD_SPACE,  /* a no-break space or the like; it has no neighbours */
};

struct token {
    enum token_kind kind;
    const char *start;
    unsigned length, line;
    struct token *directive; /* the # of the directive that holds it, or null */
    /* These links stay within a directive, and otherwise skip directives. Where there is no such token they lead to
     * no_token. */
    struct token *next, *previous;
    struct token *parent;  /* the innermost (, [ or { that is open here */
    struct token *partner; /* the other bracket of a pair */
    const char *before, *replacement, *after;
};

/* A TOKEN_END whose links lead to itself, so that a chain of them needs no checks. */
extern struct token no_token;

struct tokens {
    struct text text;
    LIST(struct token); /* in the file's order, followed by a TOKEN_END */
};

#define FOR_EACH_TOKEN(token, tokens) for (struct token *token = (tokens)->items; token->kind != TOKEN_END; token++)

/* lexer.c. Any bytes will do. */
struct tokens tokenize(struct text text);

/* token.c. `choices` holds spellings with a space between them. All of these see the text as it was before any edit. */
bool token_is(const struct token *token, const char *spelling);
bool token_is_any(const struct token *token, const char *choices);
bool token_ends(const struct token *token);
bool token_touches_next(const struct token *token);
char *token_spelling(const struct token *token);
/* The next or previous token, passing over all that a bracket encloses. */
struct token *token_after(const struct token *token);
struct token *token_before(const struct token *token);
/* The first of `choices` from `token` on, inside the same brackets; or a TOKEN_END. */
struct token *token_find(struct token *token, const char *choices);
/* The other one of a template's < and >, or a TOKEN_END. */
struct token *token_closing_angle(struct token *opening);
struct token *token_opening_angle(struct token *closing);

void insert_before(struct token *token, const char *text);
void insert_after(struct token *token, const char *text);
void replace_token(struct token *token, const char *text);
/* Removes the tokens from `first` up to but not including `end`, and returns them as edited, on one line. */
char *cut_tokens(struct token *first, const struct token *end);

bool has_edits(const struct tokens *tokens);
struct text edited_text(const struct tokens *tokens);
/* The token that covers a byte of that text, or a TOKEN_END. */
struct token *token_at_offset(const struct tokens *tokens, size_t offset);

#endif

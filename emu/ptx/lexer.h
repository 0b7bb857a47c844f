/* lexer.h: PTX text as tokens, and the way out of text that is wrong. */
#ifndef CUSHIM_PTX_LEXER_H
#define CUSHIM_PTX_LEXER_H

#include "emu/ptx/syntax.h"

#include <setjmp.h>
#include <string.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,      /* with its dots and double colons: ld.shared::cta.b32, %tid.x */
    TOKEN_DIRECTIVE, /* up to the next dot, so .reg.b32 is two */
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its quotes */
    TOKEN_PUNCTUATION,
};

struct token {
    enum token_kind kind;
    unsigned line;
    const char *text;
    size_t length;
};

/* The arguments for "%.*s". */
#define SPELLING(token) (int)(token).length, (token).text

struct lexer {
    struct token token; /* the current one */
    const char *input;  /* its name; null for an asm statement */
    unsigned nesting;
    struct ptx_error *error;
    jmp_buf escape; /* taken once the error is filled in */
};

/* The text ends in a zero. */
void cushim_ptx_start(struct lexer *lexer, const char *text, unsigned line);
/* Returns the token that it leaves. */
struct token cushim_ptx_advance(struct lexer *lexer);
struct token cushim_ptx_peek(struct lexer *lexer);

/* These blame the current token's line, unless they are given one. */
_Noreturn void cushim_ptx_refuse_at(struct lexer *lexer, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define REFUSE(lexer, ...) cushim_ptx_refuse_at(lexer, (lexer)->token.line, __VA_ARGS__)
_Noreturn void cushim_ptx_refuse_token(struct lexer *lexer, const char *wanted);

void cushim_ptx_expect(struct lexer *lexer, const char *text);
struct token cushim_ptx_expect_kind(struct lexer *lexer, enum token_kind kind, const char *wanted);

static inline bool token_is(struct token token, const char *text)
{
    return token.length == strlen(text) && memcmp(token.text, text, strlen(text)) == 0;
}

static inline bool is_name(struct token token)
{
    return token.kind == TOKEN_WORD && !token_is(token, "WARP_SZ");
}

static inline bool at_token(const struct lexer *lexer, const char *text)
{
    return token_is(lexer->token, text);
}

static inline bool accept_token(struct lexer *lexer, const char *text)
{
    if (!at_token(lexer, text))
        return false;
    cushim_ptx_advance(lexer);
    return true;
}

/* Whatever recurses does so between these two, which bounds the stack. */
static inline void descend(struct lexer *lexer)
{
    enum { DEEPEST = 64 };
    if (++lexer->nesting > DEEPEST)
        REFUSE(lexer, "this is nested more than %d deep", DEEPEST);
}

static inline void ascend(struct lexer *lexer)
{
    lexer->nesting--;
}

/* constants.c */

/* These evaluate a constant expression. */
struct term cushim_ptx_constant(struct lexer *lexer);
uint64_t cushim_ptx_integer(struct lexer *lexer);
/* One integer literal, of at most 32 bits. */
unsigned cushim_ptx_count(struct lexer *lexer, const char *wanted);

#endif

/* lexer.h: PTX text as tokens, and the way out of an asm statement that cannot be translated. */
#ifndef CUSHIM_LOWER_PTX_LEXER_H
#define CUSHIM_LOWER_PTX_LEXER_H

#include "emu/lower/ir/support.h"
#include "emu/ptx/syntax.h"

#include <setjmp.h>
#include <stdbool.h>

struct asm_site {
    struct ptx_error *error;
    jmp_buf escape;
};

/* Reports an error at the user's line, and jumps to `escape`. */
_Noreturn void refuse(struct asm_site *site, const char *format, ...) __attribute__((format(printf, 2, 3)));

enum token_kind {
    TOKEN_END,
    TOKEN_WORD, /* with its dots and double colons: ld.shared::cta.b32, %tid.x, .reg */
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_PUNCTUATION,
};

struct lexer {
    struct asm_site *site;
    const char *rest;
    enum token_kind kind; /* of the current token */
    char *text;
};

struct lexer start_lexer(struct asm_site *site, const char *text);
/* Returns the text of the token that it leaves. */
char *next_token(struct lexer *lexer);
bool at_token(const struct lexer *lexer, const char *text);
bool accept_token(struct lexer *lexer, const char *text);
void expect_token(struct lexer *lexer, const char *text);
_Noreturn void reject_token(const struct lexer *lexer, const char *wanted);
struct term parse_constant(struct lexer *lexer);
uint64_t parse_integer(struct lexer *lexer);

#endif

/* lexer.c: PTX text as tokens. It avoids <ctype.h>, since the locale is the user's program's. */
#include "emu/ptx/lexer.h"

#include <stdarg.h>
#include <stdio.h>

enum { DIGIT = 1, LETTER = 2, DOT = 4, BLANK = 8 };

static const unsigned char classes[256] = {
    ['0' ... '9'] = DIGIT, ['a' ... 'z'] = LETTER,  ['A' ... 'Z'] = LETTER, ['_'] = LETTER, ['$'] = LETTER,
    ['.'] = DOT,           ['\t' ... '\r'] = BLANK, [' '] = BLANK,
};

static bool is_in(char character, unsigned wanted)
{
    return classes[(unsigned char)character] & wanted;
}

void cushim_ptx_refuse_at(struct lexer *lexer, unsigned line, const char *format, ...)
{
    char message[sizeof lexer->error->log];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    cushim_ptx_fail(lexer->error, PTX_INVALID, lexer->input, line, "%s", message);
    longjmp(lexer->escape, 1);
}

void cushim_ptx_refuse_token(struct lexer *lexer, const char *wanted)
{
    if (lexer->token.kind == TOKEN_END)
        REFUSE(lexer, "expected %s before the end of the %s", wanted, lexer->input ? "text" : "asm statement");
    REFUSE(lexer, "expected %s before '%.*s'", wanted, SPELLING(lexer->token));
}

static const char *skip_blanks(struct lexer *lexer, const char *at)
{
    for (;;) {
        if (is_in(*at, BLANK)) {
            lexer->token.line += *at++ == '\n';
        } else if (at[0] == '/' && at[1] == '/') {
            at = strchrnul(at, '\n');
        } else if (at[0] == '/' && at[1] == '*') {
            unsigned first_line = lexer->token.line;
            for (at += 2; at[0] != '*' || at[1] != '/'; lexer->token.line += *at++ == '\n')
                if (!*at)
                    cushim_ptx_refuse_at(lexer, first_line, "a comment does not end");
            at += 2;
        } else {
            return at;
        }
    }
}

static const char *end_of_word(const char *at, unsigned wanted)
{
    for (;; at += 2) {
        while (is_in(*at, wanted))
            at++;
        if (at[0] != ':' || at[1] != ':')
            return at;
    }
}

static const char *end_of_number(const char *at)
{
    while (is_in(*at, DIGIT | DOT))
        at++;
    if ((at[0] == 'e' || at[0] == 'E') && (at[1] == '+' || at[1] == '-'))
        at += 2;
    return end_of_word(at, DIGIT | LETTER | DOT);
}

static const char *end_of_string(struct lexer *lexer, const char *at)
{
    for (at++; *at != '"'; at++) {
        at += *at == '\\';
        if (!*at || *at == '\n')
            REFUSE(lexer, "a string does not end");
    }
    return at + 1;
}

static const char *end_of_punctuation(const char *at)
{
    bool is_pair = (at[1] == '=' && strchr("<>=!", at[0])) || (at[1] == at[0] && strchr("<>&|", at[0]));
    return at + 1 + is_pair;
}

struct token cushim_ptx_advance(struct lexer *lexer)
{
    struct token left = lexer->token, *token = &lexer->token;
    const char *start = skip_blanks(lexer, left.text + left.length), *end = start;
    if (!*start) {
        token->kind = TOKEN_END;
    } else if (is_in(start[*start == '.'], DIGIT)) {
        token->kind = TOKEN_NUMBER;
        end = end_of_number(start);
    } else if (is_in(start[*start == '%'], DIGIT | LETTER)) {
        token->kind = TOKEN_WORD;
        end = end_of_word(start + 1, DIGIT | LETTER | DOT);
    } else if (*start == '.') {
        token->kind = TOKEN_DIRECTIVE;
        end = end_of_word(start + 1, DIGIT | LETTER);
    } else if (*start == '"') {
        token->kind = TOKEN_STRING;
        end = end_of_string(lexer, start);
    } else {
        token->kind = TOKEN_PUNCTUATION;
        end = end_of_punctuation(start);
    }
    token->text = start;
    token->length = end - start;
    return left;
}

void cushim_ptx_start(struct lexer *lexer, const char *text, unsigned line)
{
    lexer->token = (struct token){.text = text, .line = line};
    cushim_ptx_advance(lexer);
}

struct token cushim_ptx_peek(struct lexer *lexer)
{
    struct token current = cushim_ptx_advance(lexer), next = lexer->token;
    lexer->token = current;
    return next;
}

void cushim_ptx_expect(struct lexer *lexer, const char *text)
{
    if (accept_token(lexer, text))
        return;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", text);
    cushim_ptx_refuse_token(lexer, quoted);
}

struct token cushim_ptx_expect_kind(struct lexer *lexer, enum token_kind kind, const char *wanted)
{
    if (lexer->token.kind != kind)
        cushim_ptx_refuse_token(lexer, wanted);
    return cushim_ptx_advance(lexer);
}

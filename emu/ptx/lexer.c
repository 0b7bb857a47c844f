/* lexer.c: PTX text as tokens, and giving up on an asm statement. */
#include "emu/ptx/lexer.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void refuse(struct asm_site *site, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(site->error->log, sizeof site->error->log, format, arguments);
    va_end(arguments);
    longjmp(site->escape, 1);
}

static const char *skip_blanks(const struct lexer *lexer, const char *at)
{
    for (;;) {
        if (isspace((unsigned char)*at)) {
            at++;
        } else if (starts_with(at, "//")) {
            at += strcspn(at, "\n");
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            if (!end)
                refuse(lexer->site, "a comment does not end");
            at = end + 2;
        } else {
            return at;
        }
    }
}

static bool is_word_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '$' || character == '.';
}

static const char *end_of_word(const char *at)
{
    while (is_word_character(*at) || starts_with(at, "::"))
        at += *at == ':' ? 2 : 1;
    return at;
}

static const char *end_of_number(const char *start)
{
    const char *end = end_of_word(start);
    bool is_decimal = strspn(start, "0123456789.") + 1 == (size_t)(end - start);
    return is_decimal && tolower(end[-1]) == 'e' && (*end == '+' || *end == '-') ? end_of_word(end + 1) : end;
}

static const char *end_of_punctuation(const char *at)
{
    static const char *const pairs[] = {"<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (starts_with(at, pairs[i]))
            return at + 2;
    return at + 1;
}

char *next_token(struct lexer *lexer)
{
    const char *start = skip_blanks(lexer, lexer->rest), *end = start;
    if (!*start) {
        lexer->kind = TOKEN_END;
    } else if (isdigit((unsigned char)start[*start == '.'])) {
        lexer->kind = TOKEN_NUMBER;
        end = end_of_number(start);
    } else if (is_word_character(start[*start == '%'])) {
        lexer->kind = TOKEN_WORD;
        end = end_of_word(start + 1);
    } else if (*start == '"' && strchr(start + 1, '"')) {
        lexer->kind = TOKEN_STRING;
        end = strchr(start + 1, '"') + 1;
    } else {
        lexer->kind = TOKEN_PUNCTUATION;
        end = end_of_punctuation(start);
    }
    char *left = lexer->text;
    lexer->text = format_string("%.*s", (int)(end - start), start);
    lexer->rest = end;
    return left;
}

struct lexer start_lexer(struct asm_site *site, const char *text)
{
    struct lexer lexer = {.site = site, .rest = text};
    next_token(&lexer);
    return lexer;
}

bool at_token(const struct lexer *lexer, const char *text)
{
    return strcmp(lexer->text, text) == 0;
}

bool accept_token(struct lexer *lexer, const char *text)
{
    return at_token(lexer, text) && next_token(lexer);
}

void expect_token(struct lexer *lexer, const char *text)
{
    if (!accept_token(lexer, text))
        reject_token(lexer, format_string("'%s'", text));
}

void reject_token(const struct lexer *lexer, const char *wanted)
{
    if (lexer->kind == TOKEN_END)
        refuse(lexer->site, "expected %s before the end of the asm statement", wanted);
    refuse(lexer->site, "expected %s before '%s'", wanted, lexer->text);
}

/* token.c: walking and editing tokens. */
#include "tools/cc/rewrite/token.h"

#include <stdint.h>
#include <string.h>

struct token no_token = {.kind = TOKEN_END,
                         .start = "",
                         .next = &no_token,
                         .previous = &no_token,
                         .parent = &no_token,
                         .partner = &no_token};

bool token_is(const struct token *token, const char *spelling)
{
    return strlen(spelling) == token->length && memcmp(token->start, spelling, token->length) == 0;
}

bool token_is_any(const struct token *token, const char *choices)
{
    for (const char *choice = choices; *choice;) {
        const char *end = strchrnul(choice, ' ');
        if ((size_t)(end - choice) == token->length && memcmp(token->start, choice, token->length) == 0)
            return true;
        choice = *end ? end + 1 : end;
    }
    return false;
}

bool token_ends(const struct token *token)
{
    return token->kind == TOKEN_END;
}

bool token_touches_next(const struct token *token)
{
    return token->start + token->length == token->next->start;
}

char *token_spelling(const struct token *token)
{
    return format("%.*s", (int)token->length, token->start);
}

struct token *token_after(const struct token *token)
{
    return token_is_any(token, "( [ {") ? token->partner->next : token->next;
}

struct token *token_before(const struct token *token)
{
    return token_is_any(token, ") ] }") ? token->partner->previous : token->previous;
}

struct token *token_find(struct token *token, const char *choices)
{
    for (; !token_ends(token) && !token_is_any(token, choices); token = token_after(token))
        if (token_is_any(token, ") ] }"))
            return &no_token;
    return token;
}

struct token *token_closing_angle(struct token *opening)
{
    struct token *token = opening;
    for (int depth = 1; depth > 0 && !token_ends(token);) {
        token = token_find(token->next, "< > ;");
        if (token_is(token, ";"))
            return &no_token;
        depth += token_is(token, "<") ? 1 : -1;
    }
    return token;
}

struct token *token_opening_angle(struct token *closing)
{
    struct token *token = closing;
    for (int depth = 1; depth > 0 && !token_ends(token);) {
        token = token_before(token);
        depth += token_is(token, ">") - token_is(token, "<");
    }
    return token;
}

void insert_before(struct token *token, const char *text)
{
    if (!token_ends(token))
        token->before = token->before ? format("%s%s", token->before, text) : text;
}

void insert_after(struct token *token, const char *text)
{
    if (!token_ends(token))
        token->after = token->after ? format("%s%s", token->after, text) : text;
}

void replace_token(struct token *token, const char *text)
{
    if (!token_ends(token))
        token->replacement = text;
}

static void append_token(struct text *text, const struct token *token)
{
    if (token->before)
        append(text, token->before);
    if (token->replacement)
        append(text, token->replacement);
    else
        append_bytes(text, token->start, token->length);
    if (token->after)
        append(text, token->after);
}

/* A literal may span lines, and these stay behind. */
static const char *splices_for(const struct token *token)
{
    struct text splices = {0};
    for (unsigned i = 0; i < token->length; i++)
        if (token->start[i] == '\n' || (token->start[i] == '\r' && token->start[i + 1] != '\n'))
            append(&splices, "\\\n");
    return string_of(&splices);
}

char *cut_tokens(struct token *first, const struct token *end)
{
    struct text cut = {0};
    for (struct token *token = first; token != end && !token_ends(token); token = token->next) {
        append_token(&cut, token);
        if (token->next != end && !token_touches_next(token))
            append(&cut, " ");
        token->before = token->after = NULL;
        token->replacement = splices_for(token);
    }
    const char *lines = replace_all(replace_all(string_of(&cut), "\r\n", "\n"), "\r", "\n");
    return replace_all(replace_all(lines, "\\\n", ""), "\n", " ");
}

bool has_edits(const struct tokens *tokens)
{
    FOR_EACH_TOKEN (token, tokens)
        if (token->before || token->replacement || token->after)
            return true;
    return false;
}

/* Appends the edited text, up to the token that takes it past `offset`, and returns that token. */
static struct token *append_edited(struct text *text, const struct tokens *tokens, size_t offset)
{
    const char *copied = tokens->text.bytes;
    for (struct token *token = tokens->items;; token++) {
        append_bytes(text, copied, (size_t)(token->start - copied));
        append_token(text, token);
        /* A lone CR must not meet the LF of a line that has been emptied. */
        if (token->replacement && text->length && text->bytes[text->length - 1] == '\r')
            append(text, " ");
        if (token_ends(token))
            return &no_token;
        if (text->length > offset)
            return token;
        copied = token->start + token->length;
    }
}

struct token *token_at_offset(const struct tokens *tokens, size_t offset)
{
    struct text text = {0};
    struct token *token = append_edited(&text, tokens, offset);
    free(text.bytes);
    return token;
}

struct text edited_text(const struct tokens *tokens)
{
    struct text text = {0};
    append_edited(&text, tokens, SIZE_MAX);
    return text;
}

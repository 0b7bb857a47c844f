/* lexer.c: cut C++ source into tokens, and link them by directive and by bracket. */
#include "tools/cc/rewrite/token.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16 };

/* What word processors and web pages leave in code: UTF-8's no-break, fixed-width and invisible spaces, a stray
 * byte-order mark, and Latin-1's no-break space. */
static const char *const odd_spaces[] = {"\xc2\xa0",     "\xe2\x80\x82", "\xe2\x80\x83", "\xe2\x80\x89", "\xe2\x80\x8b",
                                         "\xe2\x80\xaf", "\xe3\x80\x80", "\xef\xbb\xbf", "\xa0"};

/* Each of these scanners returns the end of what it names, or `c` itself if that is not there. The text ends in a zero,
 * so looking ahead is safe. */

static const char *skip_newline(const char *c)
{
    if (c[0] == '\r' && c[1] == '\n')
        return c + 2;
    return *c == '\n' || *c == '\r' ? c + 1 : c;
}

static const char *skip_splice(const char *c)
{
    if (*c != '\\')
        return c;
    const char *end = c + 1 + strspn(c + 1, " \t");
    return skip_newline(end) > end ? skip_newline(end) : c;
}

static const char *skip_odd_space(const char *c)
{
    for (size_t i = 0; (*c & 0x80) && i < COUNT_OF(odd_spaces); i++)
        if (starts_with(c, odd_spaces[i]))
            return c + strlen(odd_spaces[i]);
    return c;
}

static const char *skip_comment(const char *c, const char *end)
{
    if (c[0] == '/' && c[1] == '*') {
        const char *closing = memmem(c + 2, (size_t)(end - c - 2), "*/", 2);
        return closing ? closing + 2 : end;
    }
    if (c[0] == '/' && c[1] == '/')
        while (c < end && skip_newline(c) == c)
            c = skip_splice(c) > c ? skip_splice(c) : c + 1;
    return c;
}

/* A literal that is never closed, such as an apostrophe under #if 0, ends with its line. */
static const char *skip_quoted(const char *c, const char *end, char closing, bool escapes)
{
    for (c++; c < end && skip_newline(c) == c;) {
        if (*c == closing)
            return c + 1;
        if (skip_splice(c) > c)
            c = skip_splice(c);
        else
            c += escapes && *c == '\\' && c + 1 < end ? 2 : 1;
    }
    return c;
}

static const char *skip_raw_string(const char *quote, const char *end)
{
    size_t length = strcspn(quote + 1, "()\\ \t\r\n");
    if (length > LONGEST_RAW_DELIMITER || quote[1 + length] != '(')
        return skip_quoted(quote, end, '"', true);
    const char *closing = format(")%.*s\"", (int)length, quote + 1);
    const char *found = memmem(quote, (size_t)(end - quote), closing, length + 2);
    return found ? found + length + 2 : end;
}

static const char *skip_name(const char *c)
{
    for (;;) {
        if (isalnum((unsigned char)*c) || *c == '_' || *c == '$') {
            c++;
        } else if ((*c & 0xc0) == 0xc0 && skip_odd_space(c) == c) {
            for (c++; (*c & 0xc0) == 0x80;)
                c++;
        } else {
            return c;
        }
    }
}

static const char *skip_number(const char *c)
{
    for (c++; isalnum((unsigned char)*c) || *c == '.' || *c == '_' || (*c == '\'' && isalnum((unsigned char)c[1])) ||
              ((*c == '+' || *c == '-') && strchr("eEpP", c[-1]));)
        c++;
    return c;
}

static struct token make_token(enum token_kind kind, const char *start, const char *end)
{
    return (struct token){.kind = kind, .start = start, .length = (unsigned)(end - start)};
}

static struct token scan_token(const char *c, const char *end, bool header_expected)
{
    if (header_expected && (*c == '"' || *c == '<'))
        return make_token(TOKEN_HEADER, c, skip_quoted(c, end, *c == '<' ? '>' : '"', false));
    if (*c == '"' || *c == '\'')
        return make_token(TOKEN_STRING, c, skip_quoted(c, end, *c, true));
    if (isdigit((unsigned char)*c))
        return make_token(TOKEN_NUMBER, c, skip_number(c));
    if (skip_odd_space(c) > c)
        return make_token(TOKEN_ODD_SPACE, c, skip_odd_space(c));
    struct token name = make_token(TOKEN_NAME, c, skip_name(c));
    if (c[name.length] == '"' && token_is_any(&name, "R LR uR UR u8R"))
        return make_token(TOKEN_STRING, c, skip_raw_string(c + name.length, end));
    if (name.length)
        return name;
    return make_token(TOKEN_PUNCTUATOR, c, c + (starts_with(c, "::") || starts_with(c, "->") ? 2 : 1));
}

struct scanner {
    const char *at, *end;
    const char *counted; /* newlines before this are in `line` */
    unsigned line;
    bool line_is_empty;
};

static void skip_blanks(struct scanner *scanner)
{
    while (scanner->at < scanner->end) {
        const char *c = scanner->at;
        if (skip_splice(c) > c) {
            scanner->at = skip_splice(c);
        } else if (*c == '/' && (c[1] == '/' || c[1] == '*')) {
            scanner->at = skip_comment(c, scanner->end);
        } else if (isspace((unsigned char)*c)) {
            scanner->line_is_empty |= skip_newline(c) > c;
            scanner->at++;
        } else {
            break;
        }
    }
    for (; scanner->counted < scanner->at; scanner->counted++)
        scanner->line += skip_newline(scanner->counted) == scanner->counted + 1;
}

/* Until the array has stopped moving, `directive` only tells whether the token is in one, and `parent` whether it is
 * the directive's #. Both then point here. */
static struct token marker;

static void scan(struct tokens *tokens)
{
    const char *start = tokens->text.bytes;
    struct scanner scanner = {start, start + tokens->text.length, start, 1, true};
    size_t place_in_directive = 0;
    for (bool header_expected = false;; tokens->count++) {
        require_memory(RESERVE(tokens, 1));
        struct token *token = &tokens->items[tokens->count];
        skip_blanks(&scanner);
        if (scanner.at >= scanner.end) {
            *token = make_token(TOKEN_END, scanner.end, scanner.end);
            return;
        }
        *token = scan_token(scanner.at, scanner.end, header_expected && !scanner.line_is_empty);
        token->line = scanner.line;
        scanner.at += token->length;
        if (token->kind == TOKEN_ODD_SPACE)
            continue;
        if (scanner.line_is_empty)
            place_in_directive = token_is(token, "#");
        else if (place_in_directive)
            place_in_directive++;
        scanner.line_is_empty = false;
        header_expected = place_in_directive == 2 && token_is_any(token, "include include_next import");
        token->directive = place_in_directive ? &marker : NULL;
        token->parent = place_in_directive == 1 ? &marker : NULL;
    }
}

/* The state of linking the code, or one directive. */
struct chain {
    struct token *last, *open;
};

static bool closes(const struct token *token, const struct token *opening)
{
    return (token_is(opening, "(") && token_is(token, ")")) || (token_is(opening, "[") && token_is(token, "]")) ||
           (token_is(opening, "{") && token_is(token, "}"));
}

static void link_token(struct chain *chain, struct token *token)
{
    token->previous = chain->last;
    if (!token_ends(chain->last))
        chain->last->next = token;
    chain->last = token;
    if (closes(token, chain->open)) {
        token->partner = chain->open;
        chain->open->partner = token;
        chain->open = chain->open->parent;
    }
    token->parent = chain->open;
    if (token->kind == TOKEN_PUNCTUATOR && token_is_any(token, "( [ {"))
        chain->open = token;
}

struct conditional {
    struct token *open;
    struct conditional *outer;
};

/* The branches of a conditional are alternatives, so each starts with the same brackets open. */
static struct conditional *follow_conditional(struct conditional *inner, const struct token *name, struct chain *code)
{
    if (token_is_any(name, "if ifdef ifndef")) {
        struct conditional *opened = allocate(sizeof *opened);
        *opened = (struct conditional){code->open, inner};
        return opened;
    }
    if (inner && token_is_any(name, "else elif"))
        code->open = inner->open;
    return inner && token_is(name, "endif") ? inner->outer : inner;
}

static void link_tokens(struct tokens *tokens)
{
    struct token *end = &no_token, *hash = NULL;
    struct chain code = {end, end}, directive = code;
    struct conditional *conditional = NULL;
    FOR_EACH_TOKEN (token, tokens) {
        if (token->parent == &marker) {
            hash = token;
            directive = (struct chain){end, end};
        }
        token->next = token->previous = token->parent = token->partner = end;
        if (token->directive)
            token->directive = hash;
        if (token->kind != TOKEN_ODD_SPACE)
            link_token(token->directive ? &directive : &code, token);
        if (token->directive && token->previous == hash)
            conditional = follow_conditional(conditional, token, &code);
    }
}

struct tokens tokenize(struct text text)
{
    string_of(&text);
    struct tokens tokens = {.text = text};
    scan(&tokens);
    link_tokens(&tokens);
    return tokens;
}

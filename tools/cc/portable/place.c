/* place.c: where a token stands: in which file, by line markers such as `# 12 "file" 1 3`, and in which namespaces. */
#include "tools/cc/portable/passes.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static bool is_line_marker(const struct token *token)
{
    return token->directive == token && token->next->kind == TOKEN_NUMBER && token->next->next->kind == TOKEN_STRING;
}

struct place place_of(const struct tokens *tokens, const struct token *token)
{
    const struct token *marker = token;
    while (marker > tokens->items && !is_line_marker(marker))
        marker--;
    if (!is_line_marker(marker))
        return (struct place){"\"\"", token->line, false};
    unsigned line = (unsigned)strtoul(marker->next->start, NULL, 10) + token->line - marker->line - 1;
    struct token *path = marker->next->next;
    return (struct place){token_spelling(path), line, !token_ends(token_find(path, "3"))};
}

static char *unquoted(const char *literal)
{
    struct text path = {0};
    for (const char *c = literal + 1; c[0] && c[1]; c++) {
        c += *c == '\\';
        append_bytes(&path, c, 1);
    }
    return string_of(&path);
}

/* In the build tree the toolkit's folders are links, which g++ may resolve. */
static bool is_under(const char *path, const char *folder)
{
    char real[PATH_MAX];
    return starts_with(path, format("%s/", folder)) ||
           (realpath(folder, real) && starts_with(path, format("%s/", real)));
}

bool is_in_our_header(const struct tokens *tokens, const struct token *token)
{
    static const char *last_path = "";
    static bool last_answer;
    const char *quoted = place_of(tokens, token).quoted_path;
    if (!equal(quoted, last_path)) {
        last_path = quoted;
        last_answer = is_under(unquoted(quoted), toolkit_path("include"));
    }
    return last_answer;
}

void report_at(const struct tokens *tokens, const struct token *token, const char *severity, const char *message)
{
    struct place place = place_of(tokens, token);
    fprintf(stderr, "%s:%u: %s: %s\n", unquoted(place.quoted_path), place.line, severity, message);
}

/* Namespaces */

/* What lies between `namespace` and this brace. Its first token is a TOKEN_END if the brace opens something else. */
static struct span namespace_head(struct token *brace)
{
    struct token *token = brace->previous;
    while (!token_is(token, "namespace") && (token->kind == TOKEN_NAME || token_is_any(token, ":: ) ]")))
        token = token_before(token);
    return (struct span){token_is(token, "namespace") ? token->next : &no_token, brace};
}

bool is_at_namespace_scope(const struct token *token)
{
    struct token *brace = token->parent;
    return token_ends(brace) || brace->previous->kind == TOKEN_STRING || !token_ends(namespace_head(brace).first);
}

const char *namespace_prefix(const struct token *token, bool mangled)
{
    if (token_ends(token->parent))
        return mangled ? "" : "::";
    const char *prefix = namespace_prefix(token->parent, mangled);
    struct span head = namespace_head(token->parent);
    for (struct token *name = head.first; is_before(name = after_attributes(name), head.end); name = name->next) {
        if (token_is_any(name, ":: inline"))
            continue;
        prefix = mangled ? format("%s%u%s", prefix, name->length, token_spelling(name))
                         : format("%s%s::", prefix, token_spelling(name));
    }
    return prefix;
}

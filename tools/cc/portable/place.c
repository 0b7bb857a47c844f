/* place.c: reads the preprocessor's line markers, which look like `# 12 "file" 1 3`. */
#include "tools/cc/portable/place.h"

#include "tools/support/layout.h"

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

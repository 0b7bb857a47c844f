/* words.c: lists of strings. */
#include "emu/support/spelling.h"
#include "tools/support/support.h"

#include <string.h>

void add_array(struct words *list, const char *const *items)
{
    for (; items && *items; items++) {
        require_memory(RESERVE(list, 2));
        list->items[list->count++] = *items;
        list->items[list->count] = NULL;
    }
}

struct words words_of_array(const char *const *items)
{
    struct words list = {0};
    add_array(&list, items);
    return list;
}

void add_all(struct words *list, const struct words *more)
{
    add_array(list, more->items);
}

void add_each(struct words *list, const char *option, const struct words *more)
{
    FOR_EACH (word, *more)
        add(list, option, word);
}

bool has_word(const struct words *list, const char *word)
{
    FOR_EACH (item, *list)
        if (equal(item, word))
            return true;
    return false;
}

struct words split(const char *string, const char *separators)
{
    struct words pieces = {0};
    for (const char *c = string + strspn(string, separators); *c; c += strspn(c, separators)) {
        struct text piece = {0};
        for (char quote = 0; *c && (quote || !strchr(separators, *c)); c++) {
            if (*c == '\\' && c[1] && quote != '\'')
                append_bytes(&piece, ++c, 1);
            else if (*c == quote)
                quote = 0;
            else if (!quote && strchr("\"'", *c) && strchr(c + 1, *c))
                quote = *c;
            else
                append_bytes(&piece, c, 1);
        }
        add(&pieces, string_of(&piece));
    }
    return pieces;
}

const char *shell_quoted(const char *word)
{
    if (*word && !strpbrk(word, " \t\n\"'\\$`!*?[](){}<>|&;#~"))
        return word;
    return format("'%s'", replace_all(word, "'", "'\\''"));
}

const char *command_line(const struct words *command)
{
    struct text line = {0};
    FOR_EACH (word, *command) {
        append(&line, line.length ? " " : "");
        append(&line, shell_quoted(word));
    }
    return string_of(&line);
}

const char *suggestion(const char *word, const struct words *candidates)
{
    const char *nearest = cushim_nearest_word(word, candidates->items, candidates->count);
    return nearest ? format("; did you mean '%s'?", nearest) : "";
}

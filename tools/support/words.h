/* words.h: lists of strings, such as a command and its arguments. */
#ifndef TOOLS_SUPPORT_WORDS_H
#define TOOLS_SUPPORT_WORDS_H

#include "emu/support/list.h"

/* It starts as {0}, and keeps a null after its last item. The strings are not copied. */
struct words {
    LIST(const char *);
};

/* add(&list, "a", "b") appends each argument. */
#define add(list, ...) add_array(list, (const char *const[]){__VA_ARGS__, NULL})
/* `items` ends in a null. */
void add_array(struct words *list, const char *const *items);
void add_all(struct words *list, const struct words *more);
/* Appends each of `more` after a word of its own: "-I" "a" "-I" "b". */
void add_each(struct words *list, const char *option, const struct words *more);
bool has_word(const struct words *list, const char *word);

/* Cuts `string` at each of `separators`. Quotes group and a backslash escapes, as in nvcc's lists and option files. */
struct words split(const char *string, const char *separators);
/* The word as a shell would need it. For showing only: no tool runs a shell. */
const char *shell_quoted(const char *word);
const char *command_line(const struct words *command);

/* "; did you mean 'CANDIDATE'?" for the candidate nearest to `word`, or "" if none is near. */
const char *suggestion(const char *word, const struct words *candidates);

#endif

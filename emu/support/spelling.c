/* spelling.c: compares words by Levenshtein's distance. */
#include "emu/support/spelling.h"
#include "emu/support/arithmetic.h"

#include <string.h>

enum { LONGEST_COMPARED = 64 };

/* Keeps one row of the table. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strnlen(b, LONGEST_COMPARED), row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t best = smaller(diagonal + (*a != b[j - 1]), smaller(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[length];
}

const char *cushim_nearest_word(const char *word, const char *const *candidates, size_t count)
{
    const char *nearest = NULL;
    size_t limit = 3 + strlen(word) / 6;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < limit) {
            nearest = candidates[i];
            limit = distance;
        }
    }
    return nearest;
}

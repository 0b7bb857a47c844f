/* options.c: ptxas's options, from words and back. */
#include "emu/ptx/options.h"

#include <string.h>

struct words {
    const char *at, *end;
    char current[32]; /* cut short, and without its dashes */
};

/* A value follows its option after blanks or an equals sign. */
static bool next_word(struct words *words)
{
    static const char separators[] = " \t\r\n=";
    while (words->at < words->end && (strchr(separators, *words->at) || *words->at == '-'))
        words->at++;
    size_t length = 0;
    for (; words->at < words->end && !strchr(separators, *words->at); words->at++)
        if (length + 1 < sizeof words->current)
            words->current[length++] = *words->at;
    words->current[length] = '\0';
    return length;
}

static bool word_is(const struct words *words, const char *text)
{
    return strcmp(words->current, text) == 0;
}

void cushim_ptx_read_options(struct ptx_options *options, const char *text, size_t length)
{
    for (struct words words = {.at = text, .end = text + length}; next_word(&words);) {
        if (word_is(&words, "fmad") && next_word(&words))
            options->no_fmad = word_is(&words, "false");
        else if (word_is(&words, "maxrregcount") && next_word(&words))
            options->max_registers = (unsigned)strtoul(words.current, NULL, 10);
        else if ((word_is(&words, "O") || word_is(&words, "opt-level")) && next_word(&words))
            options->unoptimised |= word_is(&words, "0");
        else if (word_is(&words, "O0") || word_is(&words, "g") || word_is(&words, "device-debug"))
            options->unoptimised = true;
        else if (word_is(&words, "c") || word_is(&words, "compile-only"))
            options->relocatable = true;
    }
}

void cushim_ptx_print_options(FILE *out, const struct ptx_options *options)
{
    if (options->no_fmad || options->unoptimised || options->max_registers)
        fprintf(out, ".pragma " FUNCTION_PRAGMA "--fmad=%s -O%d --maxrregcount=%u\";\n",
                options->no_fmad ? "false" : "true", options->unoptimised ? 0 : 3, options->max_registers);
}

/* ptxas.c: what the options of -Xptxas mean to the emulator. Most only tune machine code. */
#include "tools/cc/request.h"

#include <string.h>

/* The value of the last use of an option, which is "" if nothing follows it; or null. */
static const char *find_value(const struct request *request, const char *long_name, const char *short_name)
{
    const char *value = NULL;
    for (size_t i = 0; i < request->ptxas_options.count; i++) {
        const char *word = request->ptxas_options.items[i], *next = request->ptxas_options.items[i + 1];
        const char *name = format("%.*s", (int)strcspn(word, "="), word);
        if (equal(name, format("--%s", long_name)) || equal(name, format("-%s", short_name)))
            value = strchr(word, '=') ? strchr(word, '=') + 1 : next ? next : "";
        else if (!short_name[1] && starts_with(word, format("-%s", short_name)) && strchr("0123456789", word[2]))
            value = word + 2;
    }
    return value;
}

bool ptxas_fuses(const struct request *request)
{
    const char *fmad = find_value(request, "fmad", "fmad"), *level = find_value(request, "opt-level", "O");
    return !(fmad && equal(fmad, "false")) && !(level && equal(level, "0")) &&
           !find_value(request, "device-debug", "g");
}

struct words ptxas_words(const struct request *request)
{
    struct words words = {0};
    if (!request->fuse)
        add(&words, "--fmad=false");
    if (request->device_debug)
        add(&words, "-g");
    if (!equal(request->fast_compile, "0"))
        add(&words, format("--Ofast-compile=%s", request->fast_compile));
    if (request->max_registers)
        add(&words, format("-maxrregcount=%s", request->max_registers));
    add_all(&words, &request->ptxas_options);
    return words;
}

void check_ptxas_options(const struct request *request)
{
    static const char *const lacked[][2] = {
        {"entry", "e"}, {"gpu-name", "arch"}, {"maxntid", "maxntid"}, {"options-file", "optf"}};
    for (size_t i = 0; i < COUNT_OF(lacked); i++)
        if (find_value(request, lacked[i][0], lacked[i][1]))
            fail("the emulator lacks -Xptxas --%s", lacked[i][0]);
}

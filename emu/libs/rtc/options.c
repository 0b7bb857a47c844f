/* options.c: gives each option one spelling. A value may follow an equals sign, a single letter, or in the next word.
 */
#include "emu/libs/rtc/program.h"

#include <string.h>

static const struct row {
    const char *long_name, *short_name;
    bool takes_value;
    enum rtc_role role;
} rows[] = {
#define OPTION(long_name, short_name, takes_value, role) {"--" long_name, "-" short_name, takes_value, ROLE_##role},
#include "emu/libs/rtc/options.def"
#undef OPTION
};

/* What follows the name, or null if the word is another option. */
static const char *after_name(const char *word, const char *name, bool takes_value)
{
    size_t length = strlen(name);
    if (strncmp(word, name, length) != 0)
        return NULL;
    return !word[length] || (takes_value && (word[length] == '=' || length == strlen("-D"))) ? word + length : NULL;
}

static struct rtc_option read_option(nvrtcProgram program, const char *const **next, const char *const *end)
{
    const char *given = *(*next)++, *word = given + strspn(given, " ");
    for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
        const char *rest =
            after_name(word, word[0] && word[1] == '-' ? row->long_name : row->short_name, row->takes_value);
        if (!rest || (row->takes_value && !*rest && *next == end))
            continue;
        if (!row->takes_value)
            return (struct rtc_option){row->role, row->long_name, NULL};
        const char *value = *rest ? rest + (*rest == '=') : *(*next)++;
        value += strspn(value, " ");
        return (struct rtc_option){row->role, cushim_rtc_format(program, "%s=%s", row->long_name, value), value};
    }
    return (struct rtc_option){ROLE_UNKNOWN, given, NULL};
}

struct rtc_options cushim_rtc_read_options(nvrtcProgram program, const char *const *words, size_t count)
{
    struct rtc_options options = {.for_ptxas = ""};
    for (const char *const *next = words; count && next < words + count;) {
        struct rtc_option option = read_option(program, &next, words + count);
        if (option.role == ROLE_ARCHITECTURE) {
            options.wants_cubin = strncmp(option.value, "sm_", strlen("sm_")) == 0;
            options.architecture =
                options.wants_cubin ? cushim_rtc_format(program, "compute%s", strchr(option.value, '_')) : option.value;
            option.word = cushim_rtc_format(program, "--gpu-architecture=%s", options.architecture);
        } else if (option.role == ROLE_PTXAS || option.role == ROLE_PTXAS_WORDS) {
            options.for_ptxas = cushim_rtc_format(program, "%s %s", options.for_ptxas,
                                                  option.role == ROLE_PTXAS ? option.word : option.value);
        }
        RTC_APPEND(program, &options, option);
    }
    return options;
}

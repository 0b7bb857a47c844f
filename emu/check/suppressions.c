/* suppressions.c: the file that CUSHIM_SUPPRESSIONS names, with a line KIND:PATTERN for each finding that is meant.
 *
 * The pattern is a shell's, and may match a function, a file or a file:line of any frame of the call stack. */
#include "emu/check/places.h"
#include "emu/check/report.h"
#include "emu/core/os/report.h"
#include "emu/support/list.h"

#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct suppression {
    enum cushim_kind kind;
    const char *pattern;
};

static LIST(struct suppression) suppressions;

static char *trimmed(char *text)
{
    static const char space[] = " \t\r\n";
    text += strspn(text, space);
    for (size_t end = strlen(text); end && strchr(space, text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

static bool add(char *line)
{
    char *colon = strchr(line, ':');
    if (!colon)
        return false;
    *colon = '\0';
    const char *pattern = trimmed(colon + 1);
    for (int kind = 0; *pattern && kind < CUSHIM_KIND_COUNT; kind++) {
        if (strcmp(trimmed(line), cushim_kind_name(kind)) != 0)
            continue;
        APPEND(&suppressions, (struct suppression){kind, cushim_text_keep(pattern)});
        return true;
    }
    return false;
}

void cushim_suppressions_load(void)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *path = getenv("CUSHIM_SUPPRESSIONS");
    if (!path || !*path)
        return;
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0;
    for (unsigned number = 1; file && getline(&line, &capacity, file) > 0; number++) {
        line[strcspn(line, "#")] = '\0';
        char *text = trimmed(line + (number == 1 ? strspn(line, byte_order_mark) : 0));
        if (*text && !add(text)) {
            cushim_report_error(&(struct cushim_place){.file = path, .line = number},
                                "a suppression is KIND:PATTERN, such as race:reduce.cu:12 or leak:main");
            _exit(2);
        }
    }
    if (!file || ferror(file)) {
        cushim_report_error(NULL, "cannot read %s, which CUSHIM_SUPPRESSIONS names: %s", path, strerror(errno));
        _exit(2);
    }
    free(line);
    fclose(file);
}

/* A pattern with no folder matches a file in any. */
static bool matches_tail(const char *pattern, const char *path)
{
    for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL)
        if (fnmatch(pattern, tail, 0) == 0)
            return true;
    return false;
}

static bool matches(const char *pattern, const struct cushim_place *place)
{
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s:%u", place->path, place->line);
    return fnmatch(pattern, place->function, 0) == 0 || matches_tail(pattern, place->path) ||
           matches_tail(pattern, line);
}

bool cushim_is_suppressed(enum cushim_kind kind, const struct cushim_place *place)
{
    FOR_EACH (each, suppressions)
        for (const struct cushim_place *frame = place; frame && each.kind == kind; frame = frame->caller)
            if (matches(each.pattern, frame))
                return true;
    return false;
}

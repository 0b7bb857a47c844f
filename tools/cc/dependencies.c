/* dependencies.c: one rule for make, from those that each pass over a source writes. */
#include "tools/cc/compile.h"

#include <string.h>

const char *add_dependency_options(struct words *command, const struct job *job)
{
    const struct request *request = job->request;
    if (!job->prerequisites)
        return NULL;
    const char *path = scratch_path("rule.d");
    if (request->goal == GOAL_DEPENDENCIES)
        add(command, request->skip_system_dependencies ? "-MM" : "-M", "-o", path);
    else
        add(command, request->skip_system_dependencies ? "-MMD" : "-MD", "-MF", path);
    add(command, "-MT", "target");
    return path;
}

static const char *escaped_for_make(const char *path)
{
    return replace_all(replace_all(replace_all(path, " ", "\\ "), "#", "\\#"), "$", "$$");
}

/* A precompiled prelude lists the empty source that it was made of. */
static void add_once(const struct job *job, const char *word)
{
    if (!equal(word, "/dev/null") && !has_word(job->prerequisites, word))
        add(job->prerequisites, word);
}

void add_prerequisite(const struct job *job, const char *path)
{
    add_once(job, escaped_for_make(path));
}

void read_rule(const struct job *job, const char *path, const struct source *sources)
{
    if (!path || job->request->dry_run)
        return;
    const char *rule = replace_all(read_file(path).bytes, "\\\n", " ");
    for (const struct source *source = sources; source; source = source->next)
        if (source->copy)
            rule = replace_all(rule, escaped_for_make(source->copy), escaped_for_make(source->path));
    for (const char *start = rule + strcspn(rule, ":"), *end = start + (*start == ':');;) {
        start = end = end + strspn(end, " \t");
        while (*end && !strchr(" \t\n", *end))
            end += starts_with(end, "\\ ") ? 2 : 1;
        if (end == start)
            return;
        add_once(job, format("%.*s", (int)(end - start), start));
    }
}

const char *rule_for(const struct job *job, const char *target)
{
    struct text rule = {0};
    append(&rule, format("%s:", target));
    for (size_t i = 0; i < job->prerequisites->count; i++)
        append(&rule, format("%s %s", i ? " \\\n " : "", job->prerequisites->items[i]));
    append(&rule, "\n");
    /* The first is the source itself. */
    for (size_t i = 1; job->request->phony_dependencies && i < job->prerequisites->count; i++)
        append(&rule, format("%s:\n", job->prerequisites->items[i]));
    return string_of(&rule);
}

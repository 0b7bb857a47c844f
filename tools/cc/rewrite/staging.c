/* staging.c: put rewritten files where a compiler will read them in place of the user's, which are never touched. */
#include "emu/support/json.h"
#include "tools/cc/rewrite/sources.h"

#include <stdlib.h>

const char *string_literal(const char *text)
{
    char *literal;
    FILE *stream = open_memstream(&literal, &(size_t){0});
    require_memory(stream);
    cushim_write_json_path(stream, text);
    fclose(stream);
    return literal;
}

static void append_overlay_entry(struct text *overlay, const char *path, const char *contents)
{
    append(overlay, format("{\"type\": \"file\", \"name\": %s, \"external-contents\": %s},\n", string_literal(path),
                           string_literal(contents)));
}

const char *stage_overlay(const struct source *sources)
{
    struct text entries = {0};
    for (const struct source *source = sources; source; source = source->next) {
        if (!is_rewritten(source))
            continue;
        const char *contents = scratch_path(name_of(source->path)), *real = realpath(source->path, NULL);
        struct text text = edited_text(&source->tokens);
        write_file(contents, text.bytes, text.length);
        append_overlay_entry(&entries, absolute_path(source->path), contents);
        if (real)
            append_overlay_entry(&entries, real, contents);
    }
    if (!entries.length)
        return NULL;
    struct text overlay = {0};
    append(&overlay, format("{\"version\": 0, \"use-external-names\": false, \"roots\": [\n%s]}\n", entries.bytes));
    const char *path = scratch_path("overlay.yaml");
    write_file(path, overlay.bytes, overlay.length);
    return path;
}

static bool includes_copy(const struct source *source)
{
    FOR_EACH (inclusion, source->inclusions)
        if (inclusion.source->copy)
            return true;
    return false;
}

static void choose_copies(struct source *sources)
{
    for (struct source *source = sources; source; source = source->next)
        if (is_rewritten(source))
            source->copy = scratch_path(name_of(source->path));
    for (bool grew = true; grew;) {
        grew = false;
        for (struct source *source = sources; source; source = source->next)
            if (!source->copy && includes_copy(source)) {
                source->copy = scratch_path(name_of(source->path));
                grew = true;
            }
    }
}

/* A copy has left its folder, so it names its neighbours in full. #line gives it its own name back. */
static void write_copy(struct source *source)
{
    FOR_EACH (inclusion, source->inclusions) {
        const struct source *included = inclusion.source;
        if (included->copy || inclusion.beside_includer)
            replace_token(inclusion.name,
                          format("\"%s\"", included->copy ? included->copy : absolute_path(included->path)));
    }
    struct text copy = {0}, text = edited_text(&source->tokens);
    append(&copy, format("#line 1 %s\n", string_literal(source->path)));
    append_bytes(&copy, text.bytes, text.length);
    write_file(source->copy, copy.bytes, copy.length);
}

void stage_copies(struct source *sources)
{
    choose_copies(sources);
    for (struct source *source = sources; source; source = source->next)
        if (source->copy)
            write_copy(source);
}

const char *staged_path(struct source *sources, const char *path)
{
    const struct source *source = find_source(sources, path);
    return source && source->copy ? source->copy : path;
}

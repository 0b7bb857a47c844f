/* sources.c: find the user's files in a translation unit, and run the rewriting rules over them.
 *
 * Every #include is followed, whatever conditional it is under: a file that is rewritten but never read does no harm.
 */
#include "tools/cc/rewrite/sources.h"
#include "tools/cc/rewrite/rules.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct rule {
    enum dialect dialect;
    void (*rewrite)(struct tokens *tokens);
} rules[] = {
    {DIALECT_CUDA, rewrite_chevrons},
    {DIALECT_CUDA, rewrite_configured_launches},
    {DIALECT_CUDA, rewrite_texture_references},
    {DIALECT_PORTABLE, rewrite_alignment},
    {DIALECT_PORTABLE, rewrite_shared_variables},
    {DIALECT_CLANG, rewrite_unroll_pragmas},
    {DIALECT_CLANG, rewrite_assembly},
    {DIALECT_CLANG, rewrite_device_launches},
};

struct source *find_source(struct source *sources, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return NULL;
    while (sources && (sources->device != status.st_dev || sources->inode != status.st_ino))
        sources = sources->next;
    return sources;
}

struct source *read_source(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        fail("cannot read %s: %s", path, strerror(errno));
    struct source *source = allocate(sizeof *source);
    struct text text = read_file(path);
    /* A pipe can be read only once, so the compiler needs a copy of that too. */
    bool recoded = normalize_encoding(&text) || !S_ISREG(status.st_mode);
    *source = (struct source){
        .path = path, .device = status.st_dev, .inode = status.st_ino, .tokens = tokenize(text), .recoded = recoded};
    return source;
}

static struct source *add_source(struct source *sources, const char *path)
{
    struct source *known = find_source(sources, path);
    if (known)
        return known;
    while (sources->next)
        sources = sources->next;
    return sources->next = read_source(path);
}

static bool is_readable(const char *path)
{
    return is_file(path) && access(path, R_OK) == 0;
}

static const char *search_folders(const char *name, const struct words *folders)
{
    FOR_EACH (folder, *folders) {
        const char *path = format("%s/%s", folder, name);
        if (is_readable(path))
            return path;
    }
    return NULL;
}

/* `header` is "name" or <name>, with its delimiters. */
static void follow(struct source *sources, struct source *includer, struct token *token, const char *header,
                   const struct search_path *search)
{
    if (strlen(header) < 3 || !strchr("\"<", header[0]))
        return;
    const char *name = format("%.*s", (int)strlen(header) - 2, header + 1);
    const char *path = name[0] == '/' ? name : format("%s/%s", folder_of(includer->path), name);
    bool beside = (header[0] == '"' || name[0] == '/') && is_readable(path);
    if (!beside && !(path = search_folders(name, search->folders)))
        return;
    APPEND(&includer->inclusions, (struct inclusion){token, add_source(sources, path), beside});
}

/* For `#include MACRO`: each header that the macro is defined as, on the command line or in a file. */
static struct words headers_of_macro(const struct source *sources, const char *macro, const struct search_path *search)
{
    struct words headers = {0};
    const char *definition = format("-D%s=", macro);
    FOR_EACH (option, *search->macros)
        if (starts_with(option, definition))
            add(&headers, option + strlen(definition));
    for (const struct source *source = sources; source; source = source->next)
        FOR_EACH_TOKEN (token, &source->tokens)
            if (token->kind == TOKEN_STRING && token_is(token->previous, macro) &&
                token_is(token->previous->previous, "define"))
                add(&headers, token_spelling(token));
    return headers;
}

static void follow_inclusions(struct source *sources, struct source *includer, const struct search_path *search)
{
    FOR_EACH_TOKEN (token, &includer->tokens) {
        if (!token->directive || token->directive->next != token->previous || !token_is(token->previous, "include"))
            continue;
        if (token->kind == TOKEN_HEADER) {
            follow(sources, includer, token, token_spelling(token), search);
        } else if (token->kind == TOKEN_NAME && token_ends(token->next)) {
            struct words headers = headers_of_macro(sources, token_spelling(token), search);
            FOR_EACH (header, headers)
                follow(sources, includer, headers.count == 1 ? token : token->next, header, search);
        }
    }
}

static void mark_own(struct source *source)
{
    source->is_own = true;
    FOR_EACH (inclusion, source->inclusions)
        if (inclusion.beside_includer && !inclusion.source->is_own)
            mark_own(inclusion.source);
}

struct source *read_sources(const char *path, const struct search_path *search)
{
    struct source *sources = read_source(path);
    FOR_EACH (name, *search->preincludes) {
        const char *found = is_readable(name) ? name : search_folders(name, search->folders);
        if (found)
            add_source(sources, found);
    }
    for (struct source *source = sources; source; source = source->next)
        follow_inclusions(sources, source, search);
    mark_own(sources);
    return sources;
}

static void rewrite_odd_spaces(struct source *source)
{
    static struct words warned_files;
    FOR_EACH_TOKEN (token, &source->tokens) {
        if (token->kind != TOKEN_ODD_SPACE)
            continue;
        replace_token(token, " ");
        if (has_word(&warned_files, source->path))
            continue;
        add(&warned_files, source->path);
        fprintf(stderr, "%s:%u: warning: no-break or invisible spaces in this file are read as plain ones\n",
                source->path, token->line);
    }
}

void rewrite_sources(struct source *sources, enum dialect dialect)
{
    for (struct source *source = sources; source; source = source->next) {
        rewrite_odd_spaces(source);
        for (size_t i = 0; i < COUNT_OF(rules); i++)
            if (rules[i].dialect <= dialect)
                rules[i].rewrite(&source->tokens);
    }
}

bool is_rewritten(const struct source *source)
{
    return source->recoded || has_edits(&source->tokens);
}

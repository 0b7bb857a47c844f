/* compiler_facts.c: find where a program's own files depend on their compiler, and give them nvcc's answers.
 *
 *     #if defined(__clang__) || __GNUC__ < 5
 *     #if defined(__cushim_hides__clang__) || 12 < 5
 *
 * The macros themselves must stay as they are, for the system's headers. */
#include "tools/cc/rewrite/imitation.h"

#include <string.h>

#define FOR_EACH_OWN_TOKEN(token, sources)                                                                             \
    for (const struct source *source = (sources); source; source = source->next)                                       \
        if (source->is_own)                                                                                            \
            FOR_EACH_TOKEN (token, &source->tokens)

static bool is_tested(const struct token *name)
{
    const struct token *previous = token_is(name->previous, "(") ? name->previous->previous : name->previous;
    return token_is_any(previous, "defined ifdef ifndef elifdef elifndef");
}

static bool depends_on_compiler(const struct token *token)
{
    if (token->kind != TOKEN_NAME || token->start[0] != '_' || token_is_any(token->previous, "define undef"))
        return false;
    if (token_is_any(token, "__GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __GNUG__ __VERSION__"))
        return !is_tested(token);
    return token_is_any(token, "__clang__ __clang_major__ __clang_minor__ __clang_patchlevel__ __clang_version__ "
                               "__llvm__ __CUDA__ __NVPTX__ __PTX__");
}

bool tells_compilers_apart(const struct source *sources)
{
    FOR_EACH_OWN_TOKEN (token, sources)
        if (depends_on_compiler(token))
            return true;
    return false;
}

void disguise_clang(struct source *sources, const char *host_macros)
{
    FOR_EACH_OWN_TOKEN (token, sources) {
        if (!depends_on_compiler(token))
            continue;
        const char *start = format("#define %s ", token_spelling(token)), *line = strstr(host_macros, start);
        if (!line)
            replace_token(token, format("__cushim_hides%s", token_spelling(token)));
        else if (!is_tested(token))
            replace_token(token, format("%.*s", (int)strcspn(line + strlen(start), "\n"), line + strlen(start)));
    }
}

bool drop_disguise(struct source *sources)
{
    bool was_disguised = false;
    FOR_EACH_OWN_TOKEN (token, sources)
        /* One that another rule has cut stays cut. */
        if (depends_on_compiler(token) && token->replacement && *token->replacement) {
            token->replacement = NULL;
            was_disguised = true;
        }
    return was_disguised;
}

static bool is_long_double_literal(const struct token *token)
{
    if (token->kind != TOKEN_NUMBER || !strchr("lL", token->start[token->length - 1]))
        return false;
    const char *text = token_spelling(token);
    return strpbrk(text, strpbrk(text, "xX") ? "pP" : ".eE");
}

bool uses_long_double(const struct source *sources)
{
    FOR_EACH_OWN_TOKEN (token, sources)
        if ((token_is(token, "double") && (token_is(token->previous, "long") || token_is(token->next, "long"))) ||
            is_long_double_literal(token))
            return true;
    return false;
}

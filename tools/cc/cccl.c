/* cccl.c: find an #include of Thrust, CUB or libcu++ that nothing will satisfy. */
#include "tools/cc/compile.h"

#include <stdio.h>

static bool names_cccl(const struct token *token)
{
    return token->kind == TOKEN_HEADER && starts_with_any(token_spelling(token) + 1, "cub/ cuda/ nv/ thrust/");
}

static bool is_users_header(const struct source *source, const struct token *token)
{
    FOR_EACH (inclusion, source->inclusions)
        if (inclusion.name == token)
            return true;
    return false;
}

static void explain_failure(int status, void *place)
{
    if (status)
        fprintf(stderr,
                "%s is part of CCCL (Thrust, CUB and libcu++), which this cushim was built without; run bootstrap "
                "again, or install conda-forge's cccl and configure --with-cccl=DIR\n",
                (const char *)place);
}

void watch_for_missing_cccl(const struct job *job)
{
    static bool watching;
    if (watching || is_folder(toolkit_path("include/thrust")))
        return;
    for (const struct source *source = job_sources(job, DIALECT_HOST); source; source = source->next) {
        FOR_EACH_TOKEN (token, &source->tokens) {
            if (names_cccl(token) && !is_users_header(source, token)) {
                on_exit(explain_failure, format("%s:%u: note: %s", source->path, token->line, token_spelling(token)));
                watching = true;
                return;
            }
        }
    }
}

/* alignment.c: nvcc takes alignas anywhere among a declaration's specifiers, and clang only ahead of them all.
 *
 *     __shared__ alignas(16) int tile[64];
 *     alignas(16) __shared__ int tile[64];
 */
#include "tools/cc/rewrite/rules.h"

static const char specifiers[] =
    "__shared__ __device__ __constant__ __managed__ static extern const volatile constexpr";

void rewrite_alignment(struct tokens *tokens)
{
    FOR_EACH_TOKEN (token, tokens) {
        if (!token_is(token, "alignas") || !token_is(token->next, "(") || token_ends(token->next->partner))
            continue;
        struct token *first = token;
        while (token_is_any(first->previous, specifiers))
            first = first->previous;
        if (first != token)
            insert_before(first, format("%s ", cut_tokens(token, token_after(token->next))));
    }
}

/* device_launches.c: clang refuses a launch in device code, so hide each in a call that <cushim/device_runtime.h> has.
 *
 *     child<<<1, n>>>(data);
 *     ::cushim::device_launch([&] { child<<<1, n>>>(data); });
 */
#include "tools/cc/rewrite/declaration.h"
#include "tools/cc/rewrite/rules.h"

#include <string.h>

static const char wrapper[] = " ::cushim::device_launch([&] { ";

static struct token *opening_angle(struct token *closing)
{
    struct token *token = closing;
    for (int depth = 1; depth > 0 && !token_ends(token);) {
        token = token_before(token);
        depth += token_is(token, ">") - token_is(token, "<");
    }
    return token;
}

/* The first token of the expression that names the kernel, given its last. */
static struct token *kernel_start(struct token *token)
{
    for (;;) {
        while (token_is(token, "]"))
            token = token_before(token);
        if (token_is(token, ")"))
            return token->partner;
        if (token_is(token, ">"))
            token = opening_angle(token)->previous;
        if (token_is(token->previous, "template"))
            token = token->previous;
        struct token *joint = token->previous;
        if (!token_is_any(joint, ":: . ->"))
            return token;
        if (!token_is_any(joint->previous, "> ]") &&
            (joint->previous->kind != TOKEN_NAME || token_is_any(joint->previous, "else do return")))
            return joint;
        token = joint->previous;
    }
}

bool hide_launch(struct token *token)
{
    struct chevrons chevrons;
    if (!find_chevrons(token, &chevrons))
        return false;
    struct token *first = kernel_start(token->previous), *arguments = chevrons.closing->next->next->next;
    if (token_ends(first) || !token_is(arguments, "(") || (first->before && strstr(first->before, wrapper)))
        return false;
    insert_before(first, wrapper);
    insert_after(arguments->partner, "; })");
    return true;
}

void rewrite_device_launches(struct tokens *tokens)
{
    struct chevrons chevrons;
    FOR_EACH_TOKEN (token, tokens)
        if (find_chevrons(token, &chevrons) &&
            !token_ends(find_in_declaration(enclosing_function(token), "__global__ __device__")))
            hide_launch(token);
}

/* launches.c: give every way of writing a launch the form kernel<<<grid, block>>>(arguments), and hide those in
 * device code from clang. */
#include "tools/cc/rewrite/rules.h"

#include <string.h>

static bool starts_triple(const struct token *token, const char *angle)
{
    return token_is(token, angle) && token_is(token->next, angle) && token_is(token->next->next, angle);
}

bool find_chevrons(struct token *token, struct chevrons *chevrons)
{
    if (!starts_triple(token, "<") || token_is_any(token->previous, "operator <"))
        return false;
    /* Template arguments may close just ahead of the chevrons, so these are the last three of a run. */
    struct token *closing = token;
    do
        closing = token_find(closing->next, "> ;");
    while (token_is(closing, ">") && (!starts_triple(closing, ">") || starts_triple(closing->next, ">")));
    *chevrons = (struct chevrons){token, closing};
    return token_is(closing, ">");
}

static bool ends_operand(const struct token *token)
{
    if (token_is(token, ")"))
        return !token_is_any(token_before(token), "if for while switch constexpr") &&
               !token_is(token->previous, "void");
    return token_is_any(token, "> ]") || (token->kind == TOKEN_NAME && !token_is_any(token, "return else do"));
}

struct token *start_of_kernel(struct token *chevron)
{
    struct token *token = chevron;
    while (ends_operand(token->previous)) {
        token = token->previous;
        if (token->kind != TOKEN_NAME) {
            token = token_is(token, ">") ? token_opening_angle(token) : token->partner;
            continue;
        }
        if (token_is(token->previous, "template"))
            token = token->previous;
        if (!token_is_any(token->previous, ":: . ->"))
            break;
        token = token->previous;
    }
    return token;
}

static void join_chevrons(struct token *first, const char *triple)
{
    if (token_touches_next(first) && token_touches_next(first->next))
        return;
    cut_tokens(first, first->next->next->next);
    replace_token(first, triple);
}

/* Visual Studio formats a launch as kernel << <grid, block >> > (arguments). */
void rewrite_chevrons(struct tokens *tokens)
{
    struct chevrons chevrons;
    FOR_EACH_TOKEN (token, tokens)
        if (find_chevrons(token, &chevrons)) {
            join_chevrons(chevrons.opening, "<<<");
            join_chevrons(chevrons.closing, ">>>");
        }
}

/* The ( of the arguments, if the statement at `token` is one call of a kernel; or null. */
static struct token *arguments_of_call(struct token *token)
{
    if (token_is_any(token, "if for while do switch return"))
        return NULL;
    struct token *arguments = NULL;
    for (struct token *first = token; !token_ends(token) && !token_is_any(token, "; }"); token = token_after(token)) {
        if (token_is_any(token, "= {") || starts_triple(token, "<"))
            return NULL;
        if (token_is(token, "<"))
            token = token_closing_angle(token);
        arguments = token_is(token, "(") && token != first ? token : NULL;
    }
    return arguments;
}

static bool calls_launch_layer(const struct token *token)
{
    while (!token_ends(token) && !token_is_any(token, "cushim_launch ;"))
        token = token->next;
    return token_is(token, "cushim_launch");
}

/* The ( of the kernel's arguments, if `token` starts `__set_CUDAConfig(grid, block); kernel(arguments)`. When
 * cushim_launch follows instead, the name is the launch layer's own macro. */
static struct token *configured_call(struct token *token)
{
    if (!token_is(token, "__set_CUDAConfig") || !token_is(token->next, "(") ||
        token_is_any(token->previous, "void define"))
        return NULL;
    struct token *semicolon = token_after(token->next);
    return token_is(semicolon, ";") && !calls_launch_layer(semicolon->next) ? arguments_of_call(semicolon->next) : NULL;
}

void rewrite_configured_launches(struct tokens *tokens)
{
    FOR_EACH_TOKEN (token, tokens) {
        struct token *arguments = configured_call(token);
        if (!arguments)
            continue;
        struct token *opening = token->next, *closing = opening->partner;
        insert_before(arguments, format("<<<%s >>>", cut_tokens(opening->next, closing)));
        cut_tokens(token, closing->next->next);
    }
}

bool looks_like_cuda(const struct tokens *tokens)
{
    bool kernel = false, index = false, launch = false;
    struct chevrons chevrons;
    FOR_EACH_TOKEN (token, tokens) {
        /* A file that asks which compiler it has, or defines the keywords away, is meant for both. */
        if (token_is_any(token, "__CUDACC__ __NVCC__") ||
            (token_is(token, "__global__") && token_is(token->previous, "define")))
            return false;
        if (token->directive)
            continue;
        kernel |= token_is(token, "__global__");
        index |= token_is_any(token, "threadIdx blockIdx");
        launch |= find_chevrons(token, &chevrons) && token_is(chevrons.closing->next->next->next, "(");
    }
    return launch || (kernel && index);
}

/* clang refuses a launch in device code, so hide each in a call that <cushim/device_runtime.h> has.
 *
 *     child<<<1, n>>>(data);
 *     ::cushim::device_launch([&] { child<<<1, n>>>(data); });
 */

static const char wrapper[] = " ::cushim::device_launch([&] { ";

bool hide_launch(struct token *token)
{
    struct chevrons chevrons;
    if (!find_chevrons(token, &chevrons))
        return false;
    struct token *first = start_of_kernel(token), *arguments = chevrons.closing->next->next->next;
    if (first == token || token_ends(first) || !token_is(arguments, "(") ||
        (first->before && strstr(first->before, wrapper)))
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

/* target.c: building for another machine, with the runtime that configure's --with-cross made for it. */
#include "config.h"

#include "tools/cc/request.h"

#include <dirent.h>
#include <string.h>

static bool is_same_cpu(const char *triple, const char *other)
{
    return strncmp(triple, other, strcspn(other, "-") + 1) == 0;
}

/* As it was given to configure: aarch64-linux-gnu serves --target=aarch64-unknown-linux-gnu too. */
static const char *built_triple(const struct request *request)
{
    struct dirent **entries;
    int count = request->target ? scandir(toolkit_path("cross"), &entries, NULL, alphasort) : 0;
    for (int i = 0; i < count; i++)
        if (is_same_cpu(entries[i]->d_name, request->target))
            return entries[i]->d_name;
    return NULL;
}

const char *path_for_target(const struct request *request, const char *native_path)
{
    const char *triple = built_triple(request);
    return triple ? toolkit_path(format("cross/%s/%s", triple, name_of(native_path))) : native_path;
}

void prepare_for_target(struct request *request)
{
    const char *target = request->target, *triple = built_triple(request);
    if (!target || is_same_cpu(target, CUSHIM_HOST_TRIPLE))
        return;
    if (!starts_with(target, "aarch64-") && !starts_with(target, "x86_64-"))
        fail("--target takes aarch64-linux-gnu or x86_64-linux-gnu, not '%s'", target);
    if (triple && !request->host_compiler)
        request->host_compiler = format("%s-g++", triple);
    if (request->goal != GOAL_LINK)
        return;
    if (!request->host_compiler)
        fail("to link for %s, configure cushim --with-cross=%s", target, target);
    if (triple && (request->shared || equal(request->cudart, "shared")))
        fail("cushim lacks a shared runtime for %s; build cushim on that machine", target);
}

/* shell.c: cushim runs no shell, but nvcc and hipcc hand their steps to one. What it would act on is refused. */
#include "tools/cc/compile.h"

#include <stdlib.h>
#include <string.h>

#define ACTIVE_IN_QUOTES "$`"
#define ACTIVE "$`;&|<>\n"

static void refuse_any(const char *compiler, const struct words *words, const char *characters)
{
    FOR_EACH (word, *words)
        for (const char *c = word; *c; c++)
            if (*c == '\\' && c[1])
                c++;
            else if (strchr(characters, *c))
                fail("%s would pass %s through a shell; write it without %c", compiler, shell_quoted(word), *c);
}

static struct words paths_of(const struct request *request)
{
    struct words paths = {0};
    FOR_EACH (input, request->inputs)
        add(&paths, input[0] == '-' ? input : absolute_path(input));
    const char *singles[] = {request->output, request->output_folder, request->host_compiler, getenv("TMPDIR")};
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        add(&paths, singles[i]);
    add_all(&paths, &request->include_folders);
    add_all(&paths, &request->system_folders);
    add_all(&paths, &request->preincludes);
    add_all(&paths, &request->library_folders);
    return paths;
}

void refuse_shell_syntax(const struct request *request)
{
    enum backend backend = host_backend(request);
    struct words paths = paths_of(request);
    /* nvcc puts paths and macros in double quotes. We quote the host compiler's and linker's options for it. */
    if (backend == BACKEND_CUDA) {
        refuse_any("nvcc", &paths, ACTIVE_IN_QUOTES "\"");
        refuse_any("nvcc", &request->macros, ACTIVE_IN_QUOTES);
        refuse_any("nvcc", &request->libraries, ACTIVE);
        refuse_any("nvcc", &request->nvcc_options, ACTIVE);
    } else if (backend == BACKEND_HIP) {
        refuse_any("hipcc", &paths, ACTIVE);
        refuse_any("hipcc", &request->libraries, ACTIVE);
        refuse_any("hipcc", &request->macros, ACTIVE);
        refuse_any("hipcc", &request->host_options, ACTIVE);
    }
}

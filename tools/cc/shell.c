/* shell.c: cushim runs no shell, but nvcc and hipcc hand their steps to one. What it would act on is refused. */
#include "tools/cc/compile.h"

#include <stdlib.h>
#include <string.h>

#define ACTIVE_IN_QUOTES "$`"
#define ACTIVE "$`;&|<>\n"

static void refuse_any(const char *compiler, const struct words *words, const char *characters, const char *advice)
{
    FOR_EACH (word, *words)
        for (const char *c = word; *c; c++)
            if (*c == '\\' && c[1])
                c++;
            else if (strchr(characters, *c))
                fail("%s would pass %s through a shell; write it without %c%s", compiler, shell_quoted(word), *c,
                     advice);
}

static struct words compiler_paths(const struct request *request, const char *output)
{
    struct words paths = words_of(toolkit_folder());
    const char *singles[] = {output, request->output_folder, request->keep_folder, request->host_compiler,
                             getenv("TMPDIR")};
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        add(&paths, singles[i]);
    add_all(&paths, &request->include_folders);
    add_all(&paths, &request->system_folders);
    add_all(&paths, &request->preincludes);
    return paths;
}

/* nvcc puts paths and macros in double quotes. We quote the host compiler's and linker's options for it. */
static void refuse_for_nvcc(const struct request *request, const struct words *paths, const char *advice)
{
    refuse_any("nvcc", paths, ACTIVE_IN_QUOTES "\"", advice);
    refuse_any("nvcc", &request->macros, ACTIVE_IN_QUOTES, advice);
    refuse_any("nvcc", &request->nvcc_options, ACTIVE, advice);
}

void refuse_shell_syntax_in_job(const struct job *job)
{
    struct words paths = compiler_paths(job->request, job->output);
    add(&paths, absolute_path(job->input));
    refuse_for_nvcc(job->request, &paths, ", or use --frontend=clang");
}

void refuse_shell_syntax(const struct request *request)
{
    enum backend backend = host_backend(request);
    struct words paths = compiler_paths(request, request->output);
    FOR_EACH (input, request->inputs)
        add(&paths, input[0] == '-' ? input : absolute_path(input));
    add_all(&paths, &request->library_folders);
    if (backend == BACKEND_CUDA) {
        refuse_for_nvcc(request, &paths, "");
        refuse_any("nvcc", &request->libraries, ACTIVE, "");
    } else if (backend == BACKEND_HIP) {
        refuse_any("hipcc", &paths, ACTIVE, "");
        refuse_any("hipcc", &request->libraries, ACTIVE, "");
        refuse_any("hipcc", &request->macros, ACTIVE, "");
        refuse_any("hipcc", &request->host_options, ACTIVE, "");
    }
}

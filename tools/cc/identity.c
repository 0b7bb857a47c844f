/* identity.c: digests of what a compiler cache cannot see for itself. */
#include "config.h"

#include "emu/support/cache.h"
#include "tools/cc/request.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char *digest_of_file(const char *path)
{
    struct text text = is_file(path) && access(path, R_OK) == 0 ? read_file(path) : (struct text){0};
    return format("%016" PRIx64, cushim_digest_bytes(0, text.bytes, text.length));
}

/* By contents, so that a cache outlives building the same cushim again. The compilers are too large for that. */
static void describe_tools(struct words *facts)
{
    add(facts, digest_of_file("/proc/self/exe"), digest_of_file(toolkit_path("libexec/cushim-lower")),
        digest_of_file(toolkit_path("libexec/device.bc")));
    struct words compilers = words_of(CUSHIM_CLANG, CUSHIM_FRONTEND_NVCC);
    FOR_EACH (compiler, compilers) {
        struct stat status = {0};
        stat(compiler, &status);
        add(facts, format("%jd %jd", (intmax_t)status.st_size, (intmax_t)status.st_mtime));
    }
}

/* The first processor's instruction sets, as x86 and Arm name them. */
static void describe_cpu(struct words *facts)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, file) > 1)
        if (starts_with(line, "flags") || starts_with(line, "Features"))
            add(facts, format("%s", line));
    free(line);
    fclose(file);
}

const char *identity_of(const struct request *request)
{
    struct words facts = {0};
    add_all(&facts, &request->environment);
    /* A cache that cannot see this option would not keep gcov's notes, so it is made to miss. */
    if (strstr(command_line(&request->environment), "--coverage"))
        add(&facts, format("%jd %jd", (intmax_t)getpid(), (intmax_t)time(NULL)));
    add(&facts, format("%u", request->frontend));
    describe_tools(&facts);
    if (!request->cpu || equal(request->cpu, "native"))
        describe_cpu(&facts);
    return format("cushim %016" PRIx64, cushim_digest(0, command_line(&facts)));
}

/* ccache sets the first of these for the compilers that it runs. */
const char *ccache_guard(void)
{
    const char *check = getenv("CCACHE_COMPILERCHECK");
    if (!getenv("CCACHE_DISABLE") || (check && strstr(check, " --identify ")))
        return NULL;
    return toolkit_path("libexec/timely.h");
}

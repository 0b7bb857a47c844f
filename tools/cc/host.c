/* host.c: compile a C or C++ source, which may call the runtime, with the host's compiler. */
#include "tools/cc/compile.h"

void compile_host(const struct job *job)
{
    const struct request *request = job->request;
    struct source *sources = job_sources(job, DIALECT_HOST);
    stage_copies(sources);

    struct words command = words_of(host_compiler(request), "-x", job->language == LANGUAGE_C ? "c" : "c++", "-fPIC");
    if (host_backend(request) == BACKEND_EMU) {
        add(&command, "-fsigned-char");
        add_identity_macros(&command, job);
    }
    add_preprocessor_options(&command, request, host_backend(request), sources);
    add_code_options(&command, job, "-g1");
    if (job->coverage_stem)
        add(&command, "--coverage", "-fprofile-update=atomic", "-dumpbase", job->coverage_stem);
    add_all(&command, &request->host_options);
    run_on_copies(&command, job, sources);
}

/* hipcc.c: hand a rewritten source to AMD's hipcc. */
#include "config.h"

#include "tools/cc/compile.h"

#include <stdlib.h>

void compile_with_hipcc(const struct job *job)
{
    const struct request *request = job->request;
    if (request->relocatable)
        fail("cushim lacks -rdc=true on the hip back end");
    struct source *sources = job_sources(job, DIALECT_CUDA);
    stage_copies(sources);
    /* Where hipcc sees nvcc and no AMD GPU, it would compile for NVIDIA's. */
    setenv("HIP_PLATFORM", "amd", true);

    struct words command = words_of(CUSHIM_HIPCC, "-x", "hip", "-fPIC", "-std=c++17", "-include", "hip/hip_runtime.h");
    if (request->architecture && starts_with(request->architecture, "gfx"))
        add(&command, format("--offload-arch=%s", request->architecture));
    else /* one GPU with wavefronts of 64 lanes, and one with 32 */
        add(&command, "--offload-arch=gfx90a", "--offload-arch=gfx1030");
    if (!request->fuse)
        add(&command, "-ffp-contract=off");
    if (request->flush)
        add(&command, "-fgpu-flush-denormals-to-zero");
    add_preprocessor_options(&command, request, BACKEND_HIP, sources);
    add_code_options(&command, job, NULL);
    add_all(&command, &request->host_options);
    run_on_copies(&command, job, sources);
}
